#include "mpi/profile/requests.h"

#include "mpi/interpose/statuses.h"
#include "mpi/profile/message_ends.h"
#include "mpi/profile/process.h"
#include "mpi/profile/spin.h"
#include "mpi/profile/timeline.h"

/* The first word of an entry's key. With threads, a handle may be given out again before the thread
 * that completed it has looked it up. An unmatched request is then put aside for that thread. */
enum shelf {
    CURRENT,
    PUT_ASIDE,
};

struct opal_map profile_requests;
_Atomic int profile_unmatched_requests;

static void set_unmatched(struct profile_request *request, bool is_unmatched)
{
    OPAL_ADD(profile_unmatched_requests, is_unmatched - request->is_unmatched);
    request->is_unmatched = is_unmatched;
}

static struct profile_request *entry_for(enum shelf shelf, uint64_t handle)
{
    struct profile_request *request = opal_map_find(&profile_requests, shelf, handle);
    if (request == nullptr) {
        spin_lock(&profile_freeing_lock);
        request = opal_map_add(&profile_requests, shelf, handle, sizeof *request, nullptr);
        spin_unlock(&profile_freeing_lock);
    }
    return request;
}

OPAL_COLD bool profile_requests_make_room(struct profile_thread *thread, size_t count)
{
    spin_lock(&profile_freeing_lock);
    const bool has_room = cause_list_reserve(&thread->requests.any, count, sizeof(uint64_t));
    spin_unlock(&profile_freeing_lock);
    return has_room;
}

/* The entry of the first handle becomes that of the second, and the other way round. */
static void swap_entries(uint64_t handle, enum shelf other_shelf, uint64_t other_handle)
{
    if (entry_for(other_shelf, other_handle) != nullptr) {
        struct opal_map_slot *one = opal_map_slot(&profile_requests, CURRENT, handle);
        struct opal_map_slot *other = opal_map_slot(&profile_requests, other_shelf, other_handle);
        void *value = one->value;
        one->value = other->value;
        other->value = value;
    }
}

OPAL_NOINLINE struct profile_request *profile_request_clear(uint64_t handle)
{
    struct profile_request *request = entry_for(CURRENT, handle);
    if (request != nullptr && request->is_unmatched) {
        swap_entries(handle, PUT_ASIDE, handle);
        request = entry_for(CURRENT, handle);
    }
    if (request != nullptr && request->is_special) {
        set_unmatched(request, false);
        if (request->wild_comm != nullptr) {
            comm_let_go(request->wild_comm);
        }
        profile_team_free(request->team);
        spin_lock(&profile_freeing_lock);
        cause_list_free(&request->more.any);
        *request = (struct profile_request){};
        spin_unlock(&profile_freeing_lock);
    }
    return request;
}

void profile_request_add_more(struct profile_request *request, struct profile_ticket ticket)
{
    request->is_special = true;
    spin_lock(&profile_freeing_lock);
    request->is_unknown |= !CAUSE_ADD(request->more, &ticket);
    spin_unlock(&profile_freeing_lock);
}

void profile_request_set_persistent(struct profile_request *request, int64_t bytes, int peer)
{
    request->is_special = request->is_persistent = true;
    request->bytes = bytes;
    request->peer = peer;
}

void profile_request_set_wild(struct profile_request *request, struct comm *comm, int64_t posted_ns)
{
    /* The team is made now, while the communicator is sure to exist. */
    if (profile_team_of(comm) == nullptr) {
        request->is_unknown = true;
        return;
    }
    comm_hold(comm);
    request->is_special = true;
    request->wild_comm = comm;
    request->posted_ns = posted_ns;
    set_unmatched(request, !request->is_persistent);
}

/* Partitioned requests match in the order in which they were made, and each pair has a lane. */
void profile_request_set_partitioned(struct profile_request *request, struct comm *comm,
                                     struct event_message message, enum cause_direction direction,
                                     int64_t at_ns)
{
    const struct cause_lane *plain = profile_lane_of(comm, message, direction);
    struct profile_team *team = plain != nullptr ? profile_team_of(comm) : nullptr;
    uint64_t *count =
        team != nullptr ? opal_map_find(&team->partitioned_counts, 0, plain->key) : nullptr;
    if (team == nullptr ||
        (count == nullptr && (count = opal_map_add(&team->partitioned_counts, 0, plain->key,
                                                   sizeof *count, nullptr)) == nullptr)) {
        request->is_unknown = true;
        return;
    }
    const uint64_t envelope = opal_hash_mix(team->salt, (uint64_t)message.tag << 32);
    const uint32_t class =
        (uint32_t)((envelope + ++*count) % ((1U << CAUSE_CLASS_BITS) - CAUSE_LASTING_CLASSES));
    request->own_lane = (struct cause_lane){
        .key = cause_peer_key(cause_peer_of(plain->key), CAUSE_LASTING_CLASSES + class, direction),
        .last_ns = at_ns};
    request->is_partitioned = true;
    profile_request_add(request, &request->own_lane);
}

static void match(struct profile_thread *thread, struct profile_request *request,
                  struct event_message message)
{
    struct cause_lane *lane =
        message.exists ? profile_lane_of(request->wild_comm, message, CAUSE_RECEIVE) : nullptr;
    set_unmatched(request, false);
    request->shown.received_tag = message.tag;
    if (lane == nullptr) {
        request->is_unknown = true;
        return;
    }
    /* MPI matches receives in the order of their posts, so this one goes before those made since.
     */
    const bool is_inserted = lane->last_ns > request->posted_ns;
    if (is_inserted) {
        lane->insertions++;
        profile_snapshots_insert(lane, request->posted_ns);
    }
    profile_lane_post(lane, request->posted_ns, thread);
    profile_request_add(request, lane);
    request->first.number -= is_inserted;
}

uint32_t profile_ticket_number(const struct profile_ticket *ticket)
{
    return cause_is_team(ticket->key)
               ? ticket->number
               : ticket->number + ticket->lane->insertions - ticket->insertions;
}

static struct profile_request *find_completed(uint64_t handle, int64_t start_ns)
{
    struct profile_request *request = opal_map_find(&profile_requests, CURRENT, handle);
    if (OPAL_UNLIKELY(request != nullptr && profile.is_shared && request->made_ns > start_ns)) {
        struct profile_request *aside = opal_map_find(&profile_requests, PUT_ASIDE, handle);
        return aside != nullptr && aside->is_unmatched ? aside : nullptr;
    }
    return request;
}

static bool has_been_freed(const struct profile_thread *thread, struct argument_array now,
                           int index)
{
    return index >= 0 && (size_t)index < thread->requests.count &&
           thread->requests.items[index] != profile_request_handle(now, index);
}

/* Fortran counts from 1, except in the mpi_f08 of MPICH 4.0. */
static int first_index(const struct profile_thread *thread,
                       const struct profile_completion *completion)
{
    const struct argument_array indices = {.items = completion->indices,
                                           .binding = completion->binding};
    const struct argument_array now = {.items = completion->now, .binding = completion->binding};
    if (!binding_is_fortran(completion->binding)) {
        return 0;
    }
    for (int i = 0; i < completion->count; i++) {
        const int index = argument_int_at(indices, i);
        if (has_been_freed(thread, now, index) && !has_been_freed(thread, now, index - 1)) {
            return 0;
        }
    }
    return 1;
}

OPAL_NOINLINE void profile_requests_complete(struct profile_thread *thread,
                                             const struct profile_completion *completion)
{
    const struct argument_array indices = {.items = completion->indices,
                                           .binding = completion->binding};
    const int first = indices.items != nullptr ? first_index(thread, completion) : 0;
    for (int i = 0; i < completion->count; i++) {
        const int index = indices.items != nullptr ? argument_int_at(indices, i) - first : i;
        const bool is_known = index >= 0 && (size_t)index < thread->requests.count;
        if (is_known && thread->requests.items[index] == (uintptr_t)MPI_REQUEST_NULL) {
            continue;
        }
        struct profile_request *request =
            is_known ? find_completed(thread->requests.items[index], completion->start_ns)
                     : nullptr;
        if (request != nullptr && request->is_unmatched) {
            match(thread, request,
                  completion->statuses != 0
                      ? status_message(completion->binding, completion->statuses, i)
                      : (struct event_message){});
        }
        if (request != nullptr && profile_timeline_is_on) {
            message_ends_complete(request);
        }
        if (!completion->wants_needs) {
            continue;
        }
        thread->has_unknown_needs |= request == nullptr || request->is_unknown;
        if (request != nullptr) {
            PROFILE_EACH_TICKET (ticket, request) {
                if (ticket->number != 0) {
                    profile_need(thread, ticket->key, profile_ticket_number(ticket));
                }
            }
        }
    }
}

static bool is_partitioned_send(const struct profile_request *request)
{
    return request->is_partitioned && cause_direction_of(request->own_lane.key) == CAUSE_SEND;
}

static void start(const struct profile_thread *thread, struct profile_request *request,
                  int64_t at_ns)
{
    if (request->wild_comm != nullptr) {
        request->first.lane = nullptr;
        request->is_unknown = false;
        request->posted_ns = at_ns;
        set_unmatched(request, true);
    }
    PROFILE_EACH_TICKET (ticket, request) {
        ticket->insertions = ticket->lane->insertions;
        /* Nothing of a partitioned send can arrive until a partition is ready. */
        ticket->number = is_partitioned_send(request)
                             ? ++ticket->lane->number
                             : profile_lane_post(ticket->lane, at_ns, thread);
    }
}

void profile_requests_start(struct profile_thread *thread, struct argument_array now, int64_t at_ns,
                            struct profile_site *site)
{
    for (size_t i = 0; i < thread->requests.count; i++) {
        const uint64_t handle = thread->requests.items[i];
        struct profile_request *request = opal_map_find(&profile_requests, CURRENT, handle);
        if (request == nullptr || !request->is_persistent) {
            continue;
        }
        /* Open MPI may swap a request for a new one as it starts it. */
        if (profile_request_handle(now, (int)i) != handle) {
            swap_entries(handle, CURRENT, profile_request_handle(now, (int)i));
        }
        start(thread, request, at_ns);
        if (profile_timeline_is_on) {
            profile_timeline_describe(request->bytes, -1);
            message_ends_start(request, request->bytes);
        }
        if (site != nullptr && request->bytes >= 0) {
            profile_site_add_bytes(site, request->bytes);
        }
        if (site != nullptr && request->peer >= 0) {
            profile_peers_add(&thread->peers, &site->last_peer, request->peer, request->bytes);
        }
    }
}

static struct profile_request *only_request(const struct profile_thread *thread)
{
    return thread->requests.count == 1
               ? opal_map_find(&profile_requests, CURRENT, thread->requests.items[0])
               : nullptr;
}

void profile_requests_ready(const struct profile_thread *thread, int64_t at_ns)
{
    struct profile_request *request = only_request(thread);
    if (request != nullptr && is_partitioned_send(request)) {
        profile_lane_touch(&request->own_lane, at_ns, thread);
    }
}

/* Cancelling takes the operation out of its lane's count. If it cannot be cancelled at once, it has
 * already matched. */
void profile_requests_cancel(const struct profile_thread *thread, MPI_Request handle)
{
    struct profile_request *request = only_request(thread);
    MPI_Status status;
    int is_done = 0;
    int is_cancelled = 0;
    if (request == nullptr || request->is_unknown || request->is_partitioned ||
        (request->first.lane != nullptr && cause_is_team(request->first.key)) ||
        PMPI_Request_get_status(handle, &is_done, &status) != MPI_SUCCESS || !is_done ||
        PMPI_Test_cancelled(&status, &is_cancelled) != MPI_SUCCESS || !is_cancelled) {
        return;
    }
    set_unmatched(request, false);
    PROFILE_EACH_TICKET (ticket, request) {
        /* It may be cancelled twice. */
        ticket->lane->number -= ticket->number != 0;
        ticket->number = 0;
    }
}
