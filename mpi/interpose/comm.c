#include "mpi/interpose/comm.h"

#include <pthread.h>
#include <stdlib.h>

#include "mpi/job/reserve.h"

_Atomic uint64_t comm_generation = 1;

static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static int key = MPI_KEYVAL_INVALID;
static MPI_Group world_group;
static struct comm world;
static void (*_Atomic tell_tool)(struct comm *comm);

static int forget(MPI_Comm handle, int attribute_key, void *value, void *unused)
{
    (void)handle;
    (void)attribute_key;
    (void)unused;
    struct comm *comm = value;
    atomic_fetch_add(&comm_generation, 1);
    void (*const tell)(struct comm *) = tell_tool;
    if (tell != NULL) {
        tell(comm);
        PMPI_Group_free(&comm->peer_group);
    }
    free(comm->world_ranks);
    free(comm);
    return MPI_SUCCESS;
}

void comms_begin(const struct job_place *place, void (*on_free)(struct comm *comm))
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, NULL);
    tell_tool = on_free;
    atomic_fetch_add(&comm_generation, 1);
    world_group = place->group;
    world = (struct comm){.handle = MPI_COMM_WORLD,
                          .rank = place->rank,
                          .size = place->size,
                          .peers = place->size,
                          .peer_group = world_group};
}

void comms_end(void)
{
    tell_tool = NULL;
}

static struct comm *describe(MPI_Comm handle)
{
    struct comm *comm = reserve_allocate(sizeof *comm);
    comm->handle = handle;
    PMPI_Comm_test_inter(handle, &comm->is_inter);
    PMPI_Comm_rank(handle, &comm->rank);
    PMPI_Comm_size(handle, &comm->size);
    (comm->is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &comm->peer_group);
    PMPI_Group_size(comm->peer_group, &comm->peers);
    comm->world_ranks = reserve_allocate((size_t)comm->peers * sizeof *comm->world_ranks);
    PMPI_Comm_set_attr(handle, key, comm);
    return comm;
}

static struct comm *attached_to(MPI_Comm handle)
{
    struct comm *comm = NULL;
    int found = 0;
    PMPI_Comm_get_attr(handle, key, &comm, &found);
    return found ? comm : NULL;
}

struct comm *comm_look_up(struct event_memo *memo, MPI_Comm handle)
{
    const uint64_t generation = atomic_load(&comm_generation);
    if (handle == MPI_COMM_NULL) {
        return NULL;
    }
    struct comm *comm = handle == MPI_COMM_WORLD ? &world : attached_to(handle);
    if (comm == NULL) {
        pthread_mutex_lock(&creation_lock);
        comm = attached_to(handle);
        comm = comm != NULL ? comm : describe(handle);
        pthread_mutex_unlock(&creation_lock);
    }
    if (memo != NULL) {
        memo->comm = handle;
        memo->comm_state = comm;
        memo->comm_generation = generation;
    }
    return comm;
}

int comm_translate(struct comm *comm, int peer)
{
    int rank = MPI_UNDEFINED;
    if (world_group != MPI_GROUP_NULL) {
        PMPI_Group_translate_ranks(comm->peer_group, 1, &peer, world_group, &rank);
    }
    rank = rank == MPI_UNDEFINED ? -1 : rank;
    OPAL_STORE(comm->world_ranks[peer], rank + 2);
    return rank;
}

bool comm_is_within_world(const struct comm *comm)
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
