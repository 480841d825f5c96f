/* Decides whether the operations that unfinished ranks are waiting for (their "awaits") have
 * partners. Operation n of a lane (mpi/cause/lane.h) has none if the other side has begun fewer
 * than n. */
#ifndef TOOLS_ANALYSIS_PARTNERS_H
#define TOOLS_ANALYSIS_PARTNERS_H

#include "tools/analysis/lookup.h"

/* A rank whose call has lasted this long is taken to be stalled. */
static constexpr double PARTNERS_STILL_S = 1.0;

enum partner_state {
    PARTNER_UNKNOWN,
    PARTNER_HAS_BEGUN,
    PARTNER_IS_MISSING,
};

/* The members of a communicator, a window or a file, as far as the ranks' files show them. */
struct partners_team {
    LIST_OF(struct profile_rank *) members;
    struct profile_rank *last; /* that has made the fewest collectives */
    double last_count;
    double most_awaited; /* the highest number that any member waits for */
    size_t index;        /* from 0 */
};

/* It points into the profile. */
struct partners {
    struct lookup lookup;
    struct opal_map counts; /* by rank and lane */
    struct opal_map teams;  /* by lane */
    struct opal_map taken;  /* the awaited sends and wildcard receives that match each other */
    /* Messages sent but not received, by receiver and by each wildcard that matches them. */
    struct opal_map on_their_way;
    bool lacks_lanes; /* some stalled rank's file does not list all its lanes */
    bool *is_stuck;   /* by the ranks' indices; null until deadlock_find */
};

struct partners partners_open(const struct profile *profile);
void partners_close(struct partners *partners);

bool await_is(const struct profile_await *await, const char *what);

/* How many operations the rank has begun on the lane. Negative if its file does not say. */
double partners_count(const struct partners *partners, const struct profile_rank *rank,
                      double lane);

/* Null unless it is a collective. */
const struct partners_team *partners_team_of(const struct partners *partners,
                                             const struct profile_await *await);

enum partner_state partners_state(const struct partners *partners, const struct profile_rank *rank,
                                  const struct profile_await *await);

/* The await that is most likely to be holding the rank up; null if it has none. */
const struct profile_await *partners_main_await(const struct partners *partners,
                                                const struct profile_rank *rank);

/* The rank that has yet to begin its side of the operation; NaN if no single rank can be named. */
double partners_awaited_rank(const struct partners *partners, const struct profile_await *await);

/* The tag of a message that the peer of this receive has sent, and that the rank has not received
 * because it asks for another tag; NaN if there is none. */
double partners_other_tag(const struct partners *partners, const struct profile_rank *rank,
                          const struct profile_await *await);

#endif
