#include "mpi/profile/teams.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "mpi/interpose/topology.h"
#include "mpi/profile/lanes.h"
#include "mpi/profile/spin.h"

enum {
    /* A group is identified by this many of its members. Translating all would take quadratic time
     * in Open MPI. */
    SAMPLED_MEMBERS = 16,
};

atomic_flag profile_freeing_lock = ATOMIC_FLAG_INIT;

static struct profile_team *living;
static uint64_t sums_of_freed[CAUSE_TEAM_SUMS];

/* Handles are reused, so these grow only with the number that are in use at once. */
static struct opal_map births_by_comm;
static struct opal_map teams_by_object;
static struct opal_map teams_by_members;

const struct profile_team *profile_teams(void)
{
    return living;
}

struct profile_team *profile_team_make(struct profile_birth birth, int64_t weight)
{
    const int saved_errno = errno;
    struct profile_team *team = calloc(1, sizeof *team);
    errno = saved_errno;
    if (team == nullptr) {
        return nullptr;
    }
    team->own_lane = (struct cause_lane){.key = cause_team_key(birth.seed), .last_ns = birth.at_ns};
    team->lane = &team->own_lane;
    team->salt = (uint32_t)(birth.seed >> 40);
    team->weight = weight;
    spin_lock(&profile_freeing_lock);
    team->next = living;
    team->link = &living;
    if (living != nullptr) {
        living->link = &team->next;
    }
    living = team;
    spin_unlock(&profile_freeing_lock);
    return team;
}

void profile_team_free(struct profile_team *team)
{
    if (team == nullptr) {
        return;
    }
    spin_lock(&profile_freeing_lock);
    cause_add_team(sums_of_freed, &team->own_lane, team->weight);
    *team->link = team->next;
    if (team->next != nullptr) {
        team->next->link = team->link;
    }
    spin_unlock(&profile_freeing_lock);
    cause_list_free(&team->neighbors.any);
    opal_map_free(&team->partitioned_counts);
    free(team);
}

void profile_teams_add_up(uint64_t sums[CAUSE_TEAM_SUMS])
{
    spin_lock(&profile_freeing_lock);
    memcpy(sums, sums_of_freed, sizeof sums_of_freed);
    for (const struct profile_team *team = living; team != nullptr; team = team->next) {
        cause_add_team(sums, &team->own_lane, team->weight);
    }
    spin_unlock(&profile_freeing_lock);
}

void profile_team_forget_comm(struct comm *comm)
{
    profile_team_free(comm->tool_state);
}

/* A hash of a communicator's members, on which they all agree, and this rank's weight for
 * cause_add_team. */
struct identity {
    uint64_t hash;
    int64_t weight;
};

/* The first member is always among those that are sampled. */
static uint64_t hash_group(MPI_Group group, int size, int samples, int *first)
{
    uint64_t hash = (uint64_t)size;
    samples = OPAL_MIN(samples, size);
    for (int i = samples - 1; i >= 0; i--) {
        *first =
            comm_world_rank_in(group, (int)((int64_t)i * (size - 1) / OPAL_MAX(samples - 1, 1)));
        hash = opal_hash_mix(hash + 1, (uint64_t)*first);
    }
    return hash;
}

static struct identity identify(const struct comm *comm, int samples)
{
    int first = 0;
    int remote_first = INT_MAX;
    int members = comm->size;
    uint64_t hash = 0;
    if (comm->is_inter) {
        MPI_Group local = MPI_GROUP_NULL;
        PMPI_Comm_group(comm->handle, &local);
        hash = hash_group(local, comm->size, samples, &first) +
               hash_group(comm->peer_group, comm->peers, samples, &remote_first);
        PMPI_Group_free(&local);
        members += comm->peers;
    } else {
        hash = hash_group(comm->peer_group, comm->size, samples, &first);
    }
    return (struct identity){.hash = hash,
                             .weight = comm->rank == 0 && first < remote_first ? 1 - members : 1};
}

/* The place for a pointer to a team. */
static struct profile_team **slot_in(struct opal_map *map, uint64_t first, uint64_t second)
{
    struct profile_team **slot = opal_map_find(map, first, second);
    return slot != nullptr ? slot : opal_map_add(map, first, second, sizeof(void *), nullptr);
}

struct profile_team *profile_team_of_members(struct comm *comm)
{
    if (comm->holders == 0) {
        return nullptr;
    }
    const struct identity identity = identify(comm, SAMPLED_MEMBERS);
    struct profile_team **slot = slot_in(&teams_by_members, 0, identity.hash);
    if (slot != nullptr && *slot == nullptr) {
        *slot = profile_team_make((struct profile_birth){.seed = identity.hash}, identity.weight);
    }
    return slot != nullptr ? *slot : nullptr;
}

void profile_team_expect(MPI_Comm handle, struct profile_birth birth)
{
    struct profile_birth *kept = opal_map_find(&births_by_comm, 0, (uintptr_t)handle);
    kept = kept != nullptr
               ? kept
               : opal_map_add(&births_by_comm, 0, (uintptr_t)handle, sizeof *kept, nullptr);
    if (kept != nullptr) {
        *kept = birth;
    }
}

static struct profile_team *make_for(struct comm *comm)
{
    struct profile_birth *birth = opal_map_find(&births_by_comm, 0, (uintptr_t)comm->handle);
    if (birth != nullptr && birth->seed != 0) {
        /* One call may make several communicators, whose first members differ. */
        const struct identity identity = identify(comm, 1);
        const struct profile_birth own = {.seed = opal_hash_mix(birth->seed, identity.hash),
                                          .at_ns = birth->at_ns};
        birth->seed = 0;
        return profile_team_make(own, identity.weight);
    }
    const struct profile_team *common = profile_team_of_members(comm);
    struct profile_team *team =
        common != nullptr ? profile_team_make((struct profile_birth){}, common->weight) : nullptr;
    if (team != nullptr) {
        team->lane = common->lane;
        team->salt = common->salt;
    }
    return team;
}

OPAL_COLD struct profile_team *profile_team_meet(struct comm *comm)
{
    struct profile_team *team = comm->holders > 0 ? make_for(comm) : nullptr;
    if (team != nullptr) {
        team->members = comm->size + (comm->is_inter ? comm->peers : 0);
        comm->tool_state = team;
    }
    return team;
}

void profile_team_ask_name(struct profile_team *team, MPI_Comm handle)
{
    char name[MPI_MAX_OBJECT_NAME + 1] = "";
    int length = 0;
    PMPI_Comm_get_name(handle, name, &length);
    snprintf(team->name, sizeof team->name, "%.*s", (int)sizeof team->name - 1, name);
    team->has_asked_name = true;
}

struct profile_team *profile_team_of_object(struct argument_object object)
{
    struct profile_team **slot = opal_map_find(&teams_by_object, object.kind, object.handle);
    return slot != nullptr ? *slot : nullptr;
}

void profile_team_set_object(struct argument_object object, struct profile_team *team)
{
    struct profile_team **slot = slot_in(&teams_by_object, object.kind, object.handle);
    profile_team_free(slot != nullptr ? *slot : team);
    if (slot != nullptr) {
        *slot = team;
    }
}

struct neighbor_search {
    struct comm *comm;
    profile_lane_list *lanes;
    bool is_whole;
};

static void add_neighbor(void *context, int rank, bool is_source)
{
    struct neighbor_search *search = context;
    struct cause_lane *lane =
        profile_lane_to(comm_world_rank(search->comm, rank), CAUSE_NEIGHBOR_CLASS,
                        is_source ? CAUSE_RECEIVE : CAUSE_SEND);
    search->is_whole &= cause_list_add(&search->lanes->any, &lane, sizeof(void *));
}

const profile_lane_list *profile_team_neighbors(struct comm *comm)
{
    struct profile_team *team = profile_team_of(comm);
    if (team != nullptr && !team->knows_neighbors) {
        struct neighbor_search search = {.comm = comm, .lanes = &team->neighbors, .is_whole = true};
        team->neighbors.count = 0;
        team->knows_neighbors =
            topology_visit(comm->handle, comm->rank, add_neighbor, &search) && search.is_whole;
    }
    return team != nullptr && team->knows_neighbors ? &team->neighbors : nullptr;
}
