#include "mpi/profile/blame.h"

#include <pthread.h>

void profile_charge(struct profile_site *site, int rank, int64_t wait_ns)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct opal_map blames;
    pthread_mutex_lock(&lock);
    struct profile_blame *blame = opal_map_find(&blames, (uintptr_t)site, (uint64_t)rank);
    if (blame == NULL && (blame = opal_map_add(&blames, (uintptr_t)site, (uint64_t)rank,
                                               sizeof *blame, NULL)) != NULL) {
        blame->rank = rank;
        blame->next = OPAL_LOAD(site->blames);
        atomic_store(&site->blames, blame);
    }
    if (blame != NULL) {
        OPAL_ADD(blame->wait_ns, wait_ns);
    }
    pthread_mutex_unlock(&lock);
}
