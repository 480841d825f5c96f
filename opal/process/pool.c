#include "opal/process/pool.h"

#include <errno.h>
#include <stdlib.h>

#include "opal/process/hooks.h"

enum {
    CACHE_LINE = 64
};

static struct opal_pooled *take(opal_pool *pool, size_t size)
{
    for (struct opal_pooled *left = atomic_load(pool); left != nullptr; left = left->next) {
        if (!atomic_load(&left->in_use) && !atomic_exchange(&left->in_use, true)) {
            return left;
        }
    }
    /* Padded, so that two threads' records share no line. */
    struct opal_pooled *record = calloc(1, size + CACHE_LINE);
    if (record != nullptr) {
        atomic_store(&record->in_use, true);
        record->next = atomic_load(pool);
        while (!atomic_compare_exchange_weak(pool, &record->next, record)) {
        }
    }
    return record;
}

void *opal_pool_take(opal_pool *pool, size_t size)
{
    const int saved_errno = errno;
    struct opal_pooled *record = take(pool, size);
    if (record != nullptr) {
        opal_clear_at_thread_exit(&record->in_use);
    }
    errno = saved_errno;
    return record;
}
