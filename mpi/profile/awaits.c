#include "mpi/profile/awaits.h"

#include "mpi/profile/process.h"
#include "mpi/profile/requests.h"
#include "mpi/profile/spin.h"

struct writing {
    struct opal_writer *out;
    int64_t room; /* how many more rows may be written; negative if some have been left out */
};

/* A team may have been freed since an envelope was written. */
static const struct profile_team *if_alive(const struct profile_team *wanted)
{
    const struct profile_team *team = profile_teams();
    while (team != nullptr && team != wanted) {
        team = team->next;
    }
    return team;
}

static bool begin_row(struct writing *writing, const char *what,
                      const struct profile_envelope *envelope)
{
    if (writing->room-- <= 0) {
        return false;
    }
    const struct profile_team *team = if_alive(envelope->team);
    opal_put_open(writing->out, nullptr, "{");
    opal_put_text(writing->out, "what", what);
    opal_put_text(writing->out, "call", envelope->call != nullptr ? envelope->call : "");
    if (team != nullptr) {
        opal_put_text(writing->out, "comm", team->name);
        opal_put_count(writing->out, "comm_lane", (int64_t)team->lane->key);
        opal_put_count(writing->out, "members", team->members);
    }
    return true;
}

static void put_unknown(struct writing *writing, const struct profile_envelope *envelope)
{
    if (begin_row(writing, "unknown", envelope)) {
        opal_put(writing->out, "}");
    }
}

static void put_wild(struct writing *writing, const struct profile_envelope *envelope)
{
    if (!begin_row(writing, "receive", envelope)) {
        return;
    }
    if (envelope->source >= 0) {
        opal_put_count(writing->out, "peer", envelope->source);
    }
    if (envelope->tags[CAUSE_RECEIVE] != MPI_ANY_TAG) {
        opal_put_count(writing->out, "tag", envelope->tags[CAUSE_RECEIVE]);
    }
    const struct profile_team *team = if_alive(envelope->team);
    if (envelope->tags[CAUSE_RECEIVE] != MPI_ANY_TAG && team != nullptr) {
        opal_put_count(writing->out, "tag_class",
                       profile_class_of(team, envelope->tags[CAUSE_RECEIVE]));
    }
    opal_put(writing->out, "}");
}

/* `is_uncounted` is for a call in progress, which has not yet added its operation to the lane's
 * count. */
static void put_operation(struct writing *writing, const struct profile_envelope *envelope,
                          uint64_t lane, uint32_t number, bool is_uncounted)
{
    static const char *const directions[] = {[CAUSE_SEND] = "send", [CAUSE_RECEIVE] = "receive"};
    struct opal_writer *out = writing->out;
    const bool is_team = cause_is_team(lane);
    if (!begin_row(writing, is_team ? "collective" : directions[cause_direction_of(lane)],
                   envelope)) {
        return;
    }
    if (!is_team) {
        opal_put_count(out, "peer", cause_peer_of(lane));
    }
    if (!is_team && cause_class_of(lane) != CAUSE_NEIGHBOR_CLASS) {
        opal_put_count(out, "tag", envelope->tags[cause_direction_of(lane)]);
    }
    if (is_team && envelope->root >= 0) {
        opal_put_count(out, "root", envelope->root);
    }
    opal_put_count(out, "lane", (int64_t)lane);
    opal_put_count(out, "number", number);
    opal_put_flag(out, "uncounted", is_uncounted);
    opal_put(out, "}");
}

static void put_next_on(struct writing *writing, const struct profile_aim *aim,
                        const struct cause_lane *lane)
{
    if (lane != nullptr) {
        put_operation(writing, &aim->envelope, lane->key, lane->number + 1,
                      aim->partners != EVENT_PROBED_PEER);
    }
}

static void put_request(struct writing *writing, const struct profile_request *request)
{
    if (request->is_unknown) {
        put_unknown(writing, &request->envelope);
    } else if (request->is_unmatched) {
        put_wild(writing, &request->envelope);
    }
    for (size_t i = 0; request->first.lane != nullptr && i <= request->more.count; i++) {
        const struct profile_ticket ticket = i == 0 ? request->first : request->more.items[i - 1];
        if (ticket.number != 0 && ticket.lane != nullptr) {
            put_operation(writing, &request->envelope, ticket.key, profile_ticket_number(&ticket),
                          false);
        }
    }
}

static void put_requests(struct writing *writing, const struct profile_thread *thread,
                         const struct profile_aim *aim)
{
    for (size_t i = 0; i < thread->requests.count && writing->room >= 0; i++) {
        const uint64_t handle = thread->requests.items[i];
        const struct profile_request *request = opal_map_find(&profile_requests, 0, handle);
        if (handle == (uintptr_t)MPI_REQUEST_NULL) {
            continue;
        }
        if (request != nullptr) {
            put_request(writing, request);
        } else {
            put_unknown(writing, &aim->envelope);
        }
    }
}

static void put_call(struct writing *writing, const struct profile_thread *thread,
                     const struct profile_aim *aim)
{
    const struct profile_team *team = if_alive(aim->envelope.team);
    if (aim->partners == EVENT_COMPLETES) {
        put_requests(writing, thread, aim);
    } else if (team != nullptr &&
               (aim->partners == EVENT_PEERS || aim->partners == EVENT_PROBED_PEER)) {
        put_next_on(writing, aim, aim->lanes[CAUSE_SEND]);
        put_next_on(writing, aim, aim->lanes[CAUSE_RECEIVE]);
        if (aim->is_wild) {
            put_wild(writing, &aim->envelope);
        }
    } else if (team != nullptr &&
               (aim->partners == EVENT_MEMBERS || aim->partners == EVENT_SHARERS)) {
        put_next_on(writing, aim, team->lane);
    } else if (team != nullptr && aim->partners == EVENT_NEIGHBORS && team->knows_neighbors) {
        for (size_t i = 0; i < team->neighbors.count; i++) {
            put_next_on(writing, aim, team->neighbors.items[i]);
        }
    } else {
        put_unknown(writing, &aim->envelope);
    }
}

static void put_lane(void *context, const struct cause_lane *lane)
{
    struct writing *writing = context;
    if (writing->room-- > 0) {
        OPAL_PUT_COUNTS(writing->out, (int64_t)lane->key, lane->number,
                        cause_direction_of(lane->key) == CAUSE_SEND ? *profile_last_tag_of(lane)
                                                                    : -1);
    }
}

/* Named teams of all ranks are written first. Otherwise the limit on rows could cut off
 * MPI_COMM_WORLD's, which is the oldest and so the last in the list. */
static void put_teams(struct writing *writing)
{
    opal_put_open(writing->out, "teams", "[");
    for (int pass = 0; pass < 2; pass++) {
        for (const struct profile_team *team = profile_teams(); team != nullptr;
             team = team->next) {
            const bool is_first = team->members == profile.place.size && *team->name != '\0';
            if (team->members < 2 || is_first == pass || writing->room-- <= 0) {
                continue;
            }
            opal_put_open(writing->out, nullptr, "{");
            opal_put_count(writing->out, "lane", (int64_t)team->lane->key);
            opal_put_count(writing->out, "number", team->lane->number);
            const char *call = profile_team_owning(team->lane)->last_call;
            if (call != nullptr) {
                opal_put_text(writing->out, "call", call);
            }
            opal_put(writing->out, "}");
        }
    }
    opal_put(writing->out, "]");
}

void awaits_put(struct opal_writer *out, const struct profile_thread *thread,
                const struct profile_path *call, bool with_peers)
{
    const int64_t most = OPAL_MAX(profile_most_details(profile.place.size) / 4, 64);
    struct writing writing = {.out = out, .room = most};
    if (!spin_try_for(&profile_freeing_lock, SPIN_PATIENCE_MS)) {
        return;
    }
    opal_put_open(out, "awaits", "[");
    EACH_THREAD (each) {
        const struct profile_path *own = each == thread ? call : OPAL_LOAD(each->inside);
        if (own != nullptr) {
            put_call(&writing, each, &own->site->aim);
        }
    }
    if (writing.room < 0) {
        writing.room = 1;
        put_unknown(&writing, &(struct profile_envelope){});
    }
    opal_put(out, "]");
    writing.room = most;
    put_teams(&writing);
    spin_unlock(&profile_freeing_lock);
    if (with_peers) {
        writing.room = 4 * most;
        opal_put_open(out, "lanes", "[");
        profile_lanes_visit(put_lane, &writing);
        opal_put(out, "]");
        opal_put_flag(out, "has_all_lanes", writing.room >= 0);
    }
}
