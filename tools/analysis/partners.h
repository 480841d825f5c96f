/* Whether the operations that unfinished ranks are waiting for have partners. An operation has none
 * if the other side of its lane has begun fewer than its number. */
#ifndef TOOLS_ANALYSIS_PARTNERS_H
#define TOOLS_ANALYSIS_PARTNERS_H

#include "tools/analysis/lookup.h"

/* A call that has lasted this long is taken to stand still. */
#define PARTNERS_STILL_S 1.0

enum partner_state {
    PARTNER_UNKNOWN,
    PARTNER_HAS_BEGUN,
    PARTNER_IS_MISSING,
};

/* The members of a communicator, a window or a file, as far as they have said so. */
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
    struct opal_map taken;  /* the sends and the wildcard receives that fit each other */
    struct opal_map
        on_their_way; /* messages that are sent and not received, by where they may go */
    bool lacks_lanes; /* a rank that stands still has not told all of its own */
    bool *is_stuck;   /* by the ranks' indices; null until deadlock_find */
};

struct partners partners_open(const struct profile *profile);
void partners_close(struct partners *partners);

bool await_is(const struct profile_await *await, const char *what);

/* Negative if the rank has not said. */
double partners_count(const struct partners *partners, const struct profile_rank *rank,
                      double lane);

/* Null unless it is a collective. */
const struct partners_team *partners_team_of(const struct partners *partners,
                                             const struct profile_await *await);

enum partner_state partners_state(const struct partners *partners, const struct profile_rank *rank,
                                  const struct profile_await *await);

/* The one that is most likely to hold the rank up; null if it waits for none. */
const struct profile_await *partners_main_await(const struct partners *partners,
                                                const struct profile_rank *rank);

/* The number of the rank that has yet to begin its side; unknown if no one rank can be named. */
double partners_awaited_rank(const struct partners *partners, const struct profile_await *await);

/* The tag of a message that the peer of this receive has sent, and that the rank has not received
 * because it asks for another; unknown if there is none. */
double partners_other_tag(const struct partners *partners, const struct profile_rank *rank,
                          const struct profile_await *await);

#endif
