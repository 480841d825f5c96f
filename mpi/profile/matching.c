#include "mpi/profile/matching.h"

#include <stdio.h>

atomic_flag profile_matching_lock = ATOMIC_FLAG_INIT;

static MPI_Comm made_comm(const struct event *event)
{
    return ARGUMENT_HANDLE_AT(Comm, MPI_Comm, event->made, 0);
}

static struct profile_team *make_object_team(const struct event *event, struct profile_birth birth,
                                             const struct profile_team *parent)
{
    struct profile_team *team =
        parent != nullptr ? profile_team_make(birth, parent->weight) : nullptr;
    if (team != nullptr) {
        team->members = parent->members;
        snprintf(team->name, sizeof team->name, "a %s",
                 event->made_kind == EVENT_FILE ? "file" : "window");
    }
    return team;
}

/* A collective of the team's, which may make something with a team of its own. */
static void match_team(struct profile_matching matching, const struct event *event,
                       struct profile_team *team)
{
    /* Making a persistent collective is itself a blocking one. */
    matching.form = event->form == EVENT_PERSISTENT ? EVENT_BLOCKING : event->form;
    profile_match_team(matching, event, team);
    const struct profile_birth birth =
        team != nullptr ? profile_birth_in(team->lane, event->start_ns) : (struct profile_birth){};
    const argument_word made = (argument_word)event->made.items;
    if (event->made_kind == EVENT_COMM) {
        profile_team_expect(made_comm(event), birth);
        /* The team is made now, so that a rank which never uses it is still known as a member. */
        if (event->form == EVENT_BLOCKING && made_comm(event) != MPI_COMM_NULL) {
            profile_team_of(comm_look_up(nullptr, made_comm(event), event->end_ns));
        }
    } else if (event->made_kind != EVENT_NO_OBJECT) {
        profile_team_set_object(event->made_kind == EVENT_FILE
                                    ? argument_file_at(event->made.binding, made)
                                    : argument_window_at(event->made.binding, made),
                                make_object_team(event, birth, team));
    } else if (event->form == EVENT_PERSISTENT) {
        /* Ranks may start their persistent collectives in different orders. */
        struct profile_team *own =
            team != nullptr ? profile_team_make(birth, team->weight) : nullptr;
        if (own != nullptr) {
            own->members = team->members;
        }
        matching.request->team = own;
        matching.form = EVENT_PERSISTENT;
        profile_match_lane(matching, own != nullptr ? own->lane : nullptr);
    }
}

static void match_neighbors(struct profile_matching matching, struct comm *comm)
{
    const profile_lane_list *lanes = profile_team_neighbors(comm);
    if (lanes == nullptr) {
        profile_match_lane(matching, nullptr);
        return;
    }
    for (size_t i = 0; i < lanes->count; i++) {
        profile_match_lane(matching, lanes->items[i]);
    }
}

static void match_again(struct profile_matching matching, const struct profile_team *team)
{
    if (team == nullptr) {
        profile_match_lane(matching, nullptr);
    } else if (matching.wants_needs) {
        profile_need(matching.thread, team->lane->key, team->lane->number);
    }
}

static void match_partitions(struct profile_matching matching, const struct event *event)
{
    if (event->send.exists || event->receive.exists) {
        profile_request_set_partitioned(matching.request, comm_of(event, event->comm),
                                        event->send.exists ? event->send : event->receive,
                                        event->send.exists ? CAUSE_SEND : CAUSE_RECEIVE,
                                        event->start_ns);
    }
}

void profile_match_rest(struct profile_matching matching, struct event copy,
                        struct profile_site *counted)
{
    const struct event *event = &copy;
    struct profile_thread *thread = matching.thread;
    if (event->made_kind == EVENT_COMM && made_comm(event) != MPI_COMM_NULL) {
        comm_was_made(made_comm(event), event->end_ns);
    }
    switch (event->partners) {
    case EVENT_MEMBERS:
        match_team(matching, event, profile_team_of(comm_of(event, event->comm)));
        break;
    case EVENT_NEW_MEMBERS:
        if (made_comm(event) != MPI_COMM_NULL) {
            match_team(
                matching, event,
                profile_team_of_members(comm_look_up(nullptr, made_comm(event), event->end_ns)));
        }
        break;
    case EVENT_NEIGHBORS:
        match_neighbors(matching, comm_of(event, event->comm));
        break;
    case EVENT_SHARERS:
        match_team(matching, event, profile_team_of_object(event->object));
        if (event->closes_object) {
            profile_team_set_object(event->object, nullptr);
        }
        break;
    case EVENT_SHARERS_AGAIN:
        match_again(matching, profile_team_of_object(event->object));
        break;
    case EVENT_PARTITIONED:
        match_partitions(matching, event);
        break;
    case EVENT_STARTS:
        profile_requests_start(thread, event->requests, event->start_ns, counted);
        break;
    case EVENT_READIES:
        profile_requests_ready(thread, event->start_ns);
        break;
    case EVENT_CANCELS:
        profile_requests_cancel(thread,
                                ARGUMENT_HANDLE_AT(Request, MPI_Request, event->requests, 0));
        break;
    default:
        profile_match_lane(matching, nullptr);
    }
}
