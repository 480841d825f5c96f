#include "mpi/interpose/comm.h"

#include <pthread.h>
#include <stdlib.h>

#include "mpi/profile/waits.h"

_Atomic uint64_t profile_comm_generation = 1;

static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static int key = MPI_KEYVAL_INVALID;
static MPI_Group world_group;
static struct profile_comm world;

void *profile_allocate_or_abort(size_t size)
{
    void *memory = calloc(1, size + 1);
    if (memory == NULL) {
        interpose_say("rank %d is out of memory; the others would wait for it forever",
                      profile.rank);
        PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
    return memory;
}

static int forget(MPI_Comm handle, int attribute_key, void *value, void *unused)
{
    (void)handle;
    (void)attribute_key;
    (void)unused;
    struct profile_comm *comm = value;
    atomic_fetch_add(&profile_comm_generation, 1);
    if (atomic_load(&profile.phase) != PROFILE_ENDED) {
        profile_waits_close(comm->waits);
        PMPI_Group_free(&comm->peer_group);
    }
    free(comm->world_ranks);
    free(comm);
    return MPI_SUCCESS;
}

void profile_comms_begin(void)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, NULL);
    if (profile.has_world) {
        PMPI_Comm_group(MPI_COMM_WORLD, &world_group);
        world = (struct profile_comm){MPI_COMM_WORLD, false,        profile.rank,
                                      profile.size,   profile.size, .peer_group = world_group};
    }
}

static struct profile_comm *describe(MPI_Comm handle)
{
    struct profile_comm *comm = profile_allocate_or_abort(sizeof *comm);
    comm->handle = handle;
    PMPI_Comm_test_inter(handle, &comm->is_inter);
    PMPI_Comm_rank(handle, &comm->rank);
    PMPI_Comm_size(handle, &comm->size);
    (comm->is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &comm->peer_group);
    PMPI_Group_size(comm->peer_group, &comm->peers);
    comm->world_ranks = profile_allocate_or_abort((size_t)comm->peers * sizeof *comm->world_ranks);
    PMPI_Comm_set_attr(handle, key, comm);
    return comm;
}

static struct profile_comm *attached_to(MPI_Comm handle)
{
    struct profile_comm *comm = NULL;
    int found = 0;
    PMPI_Comm_get_attr(handle, key, &comm, &found);
    return found ? comm : NULL;
}

struct profile_comm *profile_comm_look_up(struct profile_site *site, MPI_Comm handle)
{
    const uint64_t generation = atomic_load(&profile_comm_generation);
    if (handle == MPI_COMM_NULL) {
        return NULL;
    }
    struct profile_comm *comm = handle == MPI_COMM_WORLD ? &world : attached_to(handle);
    if (comm == NULL) {
        pthread_mutex_lock(&creation_lock);
        comm = attached_to(handle);
        comm = comm != NULL ? comm : describe(handle);
        pthread_mutex_unlock(&creation_lock);
    }
    if (site != NULL) {
        site->comm = handle;
        site->comm_state = comm;
        site->comm_generation = generation;
    }
    return comm;
}

int profile_comm_translate(struct profile_comm *comm, int peer)
{
    int rank = MPI_UNDEFINED;
    if (profile.has_world) {
        PMPI_Group_translate_ranks(comm->peer_group, 1, &peer, world_group, &rank);
    }
    rank = rank == MPI_UNDEFINED ? -1 : rank;
    OPAL_STORE(comm->world_ranks[peer], rank + 2);
    return rank;
}

bool profile_comm_is_within_world(const struct profile_comm *comm)
{
    MPI_Group outsiders = MPI_GROUP_EMPTY;
    int count = 0;
    if (comm != &world) {
        PMPI_Group_difference(comm->peer_group, world_group, &outsiders);
        PMPI_Group_size(outsiders, &count);
    }
    if (count > 0) {
        PMPI_Group_free(&outsiders);
    }
    return count == 0;
}
