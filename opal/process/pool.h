/* A pool of per-thread records. A record outlives its thread and is reused by a later one, so
 * memory grows only with the number of threads alive at once. Any thread or signal handler may walk
 * the list. */
#ifndef OPAL_PROCESS_POOL_H
#define OPAL_PROCESS_POOL_H

#include <stdatomic.h>
#include <stddef.h>

/* The first member of each record. */
struct opal_pooled {
    struct opal_pooled *next;
    _Atomic bool in_use;
};

typedef struct opal_pooled *_Atomic opal_pool;

/* A record for the calling thread: one that an ended thread left, or a new zeroed one. Null without
 * memory. Keeps errno. One pool per library. */
void *opal_pool_take(opal_pool *pool, size_t size);

#endif
