/* Each post is sent to the rank at the other end of its lane, which checks whether any of its own
 * stays was waiting for that post. */
#include "mpi/cause/peers.h"

#include "opal/base/arithmetic.h"

struct notice {
    int32_t to;
    uint32_t thread;
    uint64_t lane; /* the key that rank `to` has for the lane */
    uint32_t number;
    /* This is the lane's first post after each instant from first_instant to last_instant. */
    uint32_t first_instant;
    uint32_t last_instant;
    struct cause_moment at;
    struct cause_moment previous;
};

static struct notice notice_of(const struct cause_log *log, const struct cause_post *post)
{
    return (struct notice){.to = cause_peer_of(post->lane),
                           .thread = post->thread,
                           .lane = cause_facing_key(post->lane, log->rank),
                           .number = post->number,
                           .first_instant = (uint32_t)cause_log_mark_after(log, post->previous_ns),
                           .last_instant = (uint32_t)cause_log_mark_after(log, post->at_ns) - 1,
                           .at = cause_moment_of(log, post->at_ns),
                           .previous = cause_moment_of(log, post->previous_ns)};
}

/* Allows for the post before the notice's. That post may not have been logged, since the peer made
 * it before an instant. But clocks differ: if this rank's mark of the instant is a little earlier,
 * the stay may still have been waiting for it. */
static void take_previous(const struct cause_log *log, const struct cause_stay *stay,
                          const struct cause_need *need, struct cause_lateness *lateness,
                          const struct notice *notice, struct cause_estimate previous)
{
    if (need->number == notice->number - 1) {
        cause_note_post(lateness, stay, previous, cause_peer_of(notice->lane), notice->thread);
        return;
    }
    const size_t first = cause_log_mark_after(log, stay->start_ns);
    if (!cause_is_at_most(notice->number, need->number) && first >= notice->first_instant &&
        first <= notice->last_instant) {
        lateness->maybe_until_ns =
            OPAL_MAX(lateness->maybe_until_ns, previous.ns + previous.error_ns);
    }
}

/* Loops over one thread's stays that overlap from_ns to to_ns, taking each to last until its
 * deadline. Declares `stay`. */
#define EACH_STAY_MEETING(stay, log, of_thread, from_ns, to_ns)                                    \
    for (const struct cause_stay *stay =                                                           \
             (log)->stays.items + cause_first_stay(log, of_thread, from_ns);                       \
         stay < (log)->stays.items + (log)->stays.count && stay->thread == (of_thread) &&          \
         stay->start_ns <= (to_ns);                                                                \
         stay++)

static void take_notice(const struct cause_log *log, struct cause_lateness *lateness,
                        const struct notice *notice)
{
    const struct cause_estimate at = cause_own_time_of(log, notice->at);
    const struct cause_estimate previous = cause_own_time_of(log, notice->previous);
    const int64_t previous_by_ns = previous.ns + previous.error_ns;
    const int64_t first_ns = notice->first_instant < log->marks.count && notice->number != 1
                                 ? log->marks.items[notice->first_instant].at_ns
                                 : INT64_MAX;
    for (uint32_t thread = 0; thread < log->threads; thread++) {
        EACH_STAY_MEETING (stay, log, thread, at.ns - at.error_ns, at.ns + at.error_ns) {
            const struct cause_need *need = cause_need_on(log, stay, notice->lane);
            if (need != nullptr && cause_is_at_most(notice->number, need->number)) {
                cause_note_post(&lateness[stay - log->stays.items], stay, at,
                                cause_peer_of(notice->lane), notice->thread);
            }
        }
        if (previous_by_ns <= first_ns) {
            continue;
        }
        EACH_STAY_MEETING (stay, log, thread, first_ns, previous_by_ns) {
            const struct cause_need *need = cause_need_on(log, stay, notice->lane);
            if (need != nullptr) {
                take_previous(log, stay, need, &lateness[stay - log->stays.items], notice,
                              previous);
            }
        }
    }
}

void cause_find_late_peers(struct cause_work *work)
{
    CAUSE_LIST_OF(struct notice) notices = {};
    uint64_t most = 0;
    CAUSE_EACH_RANK (rank, work) {
        most = OPAL_MAX(most, rank->log->posts.count);
    }
    most = cause_greatest(work, most);
    const size_t batch = OPAL_MAX(CAUSE_BATCH / work->job->rank_count, 64);
    for (size_t first = 0; first < most; first += batch) {
        notices.count = 0;
        CAUSE_EACH_RANK (rank, work) {
            const struct cause_log *log = rank->log;
            for (size_t i = first; i < first + batch && i < log->posts.count; i++) {
                if (!cause_is_team(log->posts.items[i].lane)) {
                    const struct notice notice = notice_of(log, &log->posts.items[i]);
                    CAUSE_SEND_LATER(work, notices, &notice);
                }
            }
        }
        CAUSE_ROUTE(work, notices);
        CAUSE_EACH (notice, notices) {
            const struct cause_rank *rank = cause_find_rank(work, notice->to);
            if (rank != nullptr && rank->log->stays.count > 0) {
                take_notice(rank->log, cause_lateness_of(work, rank), notice);
            }
        }
    }
    cause_list_free(&notices.any);
}
