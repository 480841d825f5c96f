#include "mpi/interpose/comm.h"

#include <pthread.h>
#include <stdlib.h>

#include "mpi/interpose/wrapped.h"
#include "opal/base/map.h"

_Atomic uint64_t comm_generation = 1;

static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static int key = MPI_KEYVAL_INVALID;
static MPI_Group world_group;
static struct comm world;

struct seen {
    bool is_alive;
    int64_t changed_ns;
    struct comm *comm; /* null until it is used */
};

static struct opal_map seen_by_handle;
static bool sees_freeing;
static int era;
static void (*_Atomic tell_tool)(struct comm *comm);

void comm_hold(struct comm *comm)
{
    if (comm != &world) {
        atomic_fetch_add(&comm->holders, 1);
    }
}

void comm_let_go(struct comm *comm)
{
    if (comm == &world || atomic_fetch_sub(&comm->holders, 1) > 1) {
        return;
    }
    void (*const tell)(struct comm *) = tell_tool;
    if (tell != nullptr) {
        tell(comm);
    }
    if (tell != nullptr && comm->era == era) {
        PMPI_Group_free(&comm->peer_group);
    }
    free(comm->world_ranks);
    free(comm);
}

static int forget([[maybe_unused]] MPI_Comm handle, [[maybe_unused]] int attribute_key, void *comm,
                  void *)
{
    atomic_fetch_add(&comm_generation, 1);
    comm_let_go(comm);
    return MPI_SUCCESS;
}

static void set_seen(MPI_Comm handle, bool is_alive, int64_t at_ns, bool keeps_state)
{
    struct comm *earlier = nullptr;
    pthread_mutex_lock(&creation_lock);
    struct seen *seen = opal_map_find(&seen_by_handle, 0, (uintptr_t)handle);
    if (seen == nullptr && is_alive && sees_freeing) {
        seen = opal_map_add(&seen_by_handle, 0, (uintptr_t)handle, sizeof *seen, nullptr);
    }
    if (seen != nullptr && (is_alive || seen->changed_ns <= at_ns)) {
        earlier = keeps_state ? nullptr : seen->comm;
        *seen = (struct seen){
            .is_alive = is_alive, .changed_ns = at_ns, .comm = keeps_state ? seen->comm : nullptr};
        atomic_fetch_add(&comm_generation, keeps_state);
    }
    pthread_mutex_unlock(&creation_lock);
    if (earlier != nullptr) {
        forget(handle, key, earlier, nullptr);
    }
}

void comm_was_made(MPI_Comm handle, int64_t at_ns)
{
    set_seen(handle, true, at_ns, false);
}

void comm_was_freed(MPI_Comm handle, int64_t at_ns, bool may_be_in_use)
{
    set_seen(handle, false, at_ns, may_be_in_use);
}

void comms_begin(const struct job_place *place, void (*on_free)(struct comm *comm))
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, nullptr);
    tell_tool = on_free;
    era++;
    sees_freeing = interpose_comes_first("MPI_Comm_free");
    atomic_fetch_add(&comm_generation, 1);
    world_group = place->group;
    world = (struct comm){.handle = MPI_COMM_WORLD,
                          .rank = place->rank,
                          .size = place->size,
                          .peers = place->size,
                          .peer_group = world_group,
                          .has_world_order = true,
                          .holders = 1,
                          .tool_state = world.tool_state};
}

void comms_end(void)
{
    tell_tool = nullptr;
}

static struct comm *describe(MPI_Comm handle)
{
    static OPAL_THREAD_LOCAL struct comm makeshift;
    struct comm *comm = calloc(1, sizeof *comm);
    comm = comm != nullptr ? comm : &makeshift;
    comm->handle = handle;
    PMPI_Comm_test_inter(handle, &comm->is_inter);
    PMPI_Comm_rank(handle, &comm->rank);
    PMPI_Comm_size(handle, &comm->size);
    (comm->is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(handle, &comm->peer_group);
    PMPI_Group_size(comm->peer_group, &comm->peers);
    if (comm == &makeshift) {
        PMPI_Group_free(&comm->peer_group);
        return comm;
    }
    comm->has_world_order = comm->peer_group == world_group;
    comm->holders = 1;
    comm->era = era;
    return comm;
}

static struct comm *find_or_describe(MPI_Comm handle, int64_t used_ns, bool *lasts)
{
    static struct comm gone;
    struct seen *seen = opal_map_find(&seen_by_handle, 0, (uintptr_t)handle);
    if (seen != nullptr && seen->changed_ns > used_ns) {
        *lasts = false;
        return !seen->is_alive && seen->comm != nullptr ? seen->comm : &gone;
    }
    const bool is_seen = seen != nullptr && seen->is_alive;
    struct comm *comm = is_seen ? seen->comm : nullptr;
    int is_known = comm != nullptr;
    if (!is_seen) {
        PMPI_Comm_get_attr(handle, key, &comm, &is_known);
    }
    if (is_known) {
        return comm;
    }
    comm = describe(handle);
    if (comm->holders > 0 && is_seen) {
        seen->comm = comm;
    } else if (comm->holders > 0) {
        PMPI_Comm_set_attr(handle, key, comm);
    }
    return comm;
}

struct comm *comm_look_up(struct event_memo *memo, MPI_Comm handle, int64_t used_ns)
{
    const uint64_t generation = atomic_load(&comm_generation);
    bool lasts = true;
    struct comm *comm = &world;
    if (handle != MPI_COMM_WORLD) {
        pthread_mutex_lock(&creation_lock);
        comm = find_or_describe(handle, used_ns, &lasts);
        pthread_mutex_unlock(&creation_lock);
    }
    if (memo != nullptr && lasts && comm->holders > 0) {
        memo->comm = handle;
        memo->comm_state = comm;
        memo->comm_generation = generation;
    }
    return comm;
}

struct comm *comm_if_known(struct event_memo *memo, MPI_Comm handle, int64_t now_ns)
{
    if (comm_is_in(memo, handle)) {
        return memo->comm_state;
    }
    pthread_mutex_lock(&creation_lock);
    const struct seen *seen = opal_map_find(&seen_by_handle, 0, (uintptr_t)handle);
    const bool is_known = handle == MPI_COMM_WORLD || (seen != nullptr && seen->is_alive);
    pthread_mutex_unlock(&creation_lock);
    return is_known ? comm_look_up(memo, handle, now_ns) : nullptr;
}

int comm_world_rank_in(MPI_Group group, int member)
{
    int rank = MPI_UNDEFINED;
    if (world_group != MPI_GROUP_NULL) {
        PMPI_Group_translate_ranks(group, 1, &member, world_group, &rank);
    }
    return rank == MPI_UNDEFINED ? -1 : rank;
}

int comm_translate(struct comm *comm, int peer)
{
    if (comm->holders == 0) {
        return -1;
    }
    const int rank = comm_world_rank_in(comm->peer_group, peer);
    pthread_mutex_lock(&creation_lock);
    if (comm->world_ranks == nullptr) {
        comm->world_ranks = calloc((size_t)comm->peers, sizeof *comm->world_ranks);
    }
    pthread_mutex_unlock(&creation_lock);
    if (comm->world_ranks != nullptr) {
        OPAL_STORE(comm->world_ranks[peer], rank + 2);
    }
    return rank;
}
