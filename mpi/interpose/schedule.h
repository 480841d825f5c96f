/* When a tool may exchange messages inside the program's collectives on one communicator.
 *
 * All its ranks make the same collectives in the same order, so a rule that looks only at their
 * number and kind, and at values that the ranks have reduced, picks the same call on every rank. */
#ifndef MPI_INTERPOSE_SCHEDULE_H
#define MPI_INTERPOSE_SCHEDULE_H

#include "mpi/interpose/event.h"
#include "opal/base/arithmetic.h"

enum {
    INTERPOSE_MOST_CALLS = 1024, /* between two exchanges */
    /* An exchange holds ranks together that the call itself may not, and so hides a wait. It is
     * put off this long, in the hope of a call that holds them anyway. */
    INTERPOSE_GRACE_CALLS = 64,
    INTERPOSE_LONGEST_INTERVAL = INTERPOSE_MOST_CALLS - INTERPOSE_GRACE_CALLS,
};

/* Starts zeroed. */
struct interpose_schedule {
    int calls; /* since the last exchange */
    int interval;
    bool is_patient; /* no clock needs refreshing, so the grace lasts until the calls fill up */
    int64_t age_ns;
};

/* Counts a collective. True if an exchange is to follow it. */
static inline bool interpose_count_call(struct interpose_schedule *schedule, enum event_need need)
{
    const int overdue = ++schedule->calls - schedule->interval;
    return overdue >= 0 && (need == EVENT_NEEDS_ALL || schedule->calls == INTERPOSE_MOST_CALLS ||
                            (overdue >= INTERPOSE_GRACE_CALLS && !schedule->is_patient));
}

/* After an exchange: doubles the interval, up to `longest` and to half a second at the pace that
 * the calls came. All ranks pass the same values.
 *
 * Programs start with a flurry of collectives and then slow down, so the interval stays an eighth
 * of that until the clocks have had a second to learn their drift. */
static inline void interpose_reschedule(struct interpose_schedule *schedule, int64_t elapsed_ns,
                                        int longest)
{
    const int64_t at_pace = schedule->calls * (OPAL_NS_PER_S / 2) / OPAL_MAX(elapsed_ns, 1);
    const int64_t wanted = OPAL_MIN(at_pace, 2 * schedule->calls);
    schedule->age_ns += elapsed_ns;
    const bool is_young = schedule->age_ns < OPAL_NS_PER_S && !schedule->is_patient;
    schedule->interval = (int)OPAL_MIN(wanted, is_young ? longest / 8 : longest);
    schedule->calls = 0;
}

#endif
