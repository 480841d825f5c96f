/* Handles: one lasting copy of each name, in lists that are only ever pushed onto. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "opal/base/hash.h"
#include "opal/wtime.h"

enum {
    BUCKETS = 4096
};

struct copy {
    struct copy *next;
    char name[];
};

int wtime_region_handle(const char *name, const wtime_region **region)
{
    static struct copy *_Atomic buckets[BUCKETS];
    if (name == nullptr || region == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    const size_t size = strlen(name) + 1;
    struct copy *_Atomic *bucket = &buckets[opal_hash_bytes(name, size) % BUCKETS];
    struct copy *copy = atomic_load(bucket);
    while (copy != nullptr && strcmp(copy->name, name) != 0) {
        copy = copy->next;
    }
    if (copy == nullptr) {
        const int saved_errno = errno;
        copy = malloc(sizeof *copy + size);
        errno = saved_errno;
        if (copy == nullptr) {
            return WTIME_ERR_MEMORY;
        }
        /* Racing threads may each add the name. Both handles work. */
        memcpy(copy->name, name, size);
        copy->next = atomic_load(bucket);
        while (!atomic_compare_exchange_weak(bucket, &copy->next, copy)) {
        }
    }
    *region = (const wtime_region *)copy->name;
    return WTIME_SUCCESS;
}
