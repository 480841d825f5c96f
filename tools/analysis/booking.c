#include "tools/analysis/booking.h"

struct index booking_index_calls(const struct profile *profile)
{
    struct index calls = {};
    LIST_EACH (call, profile->calls) {
        index_add(&calls, call->name);
    }
    return calls;
}

static void add(struct profile_figures *figures, struct booking booking)
{
    /* The per-rank extremes would not include this time, so they become unknown. */
    figures->rank_min_s = figures->min_rank = figures->rank_max_s = figures->max_rank = NAN;
    figures->time_s = or_zero(figures->time_s) + booking.time_s;
    figures->wait_s = or_zero(figures->wait_s) + booking.wait_s;
    figures->undecided_s = or_zero(figures->undecided_s) + booking.undecided_s;
}

bool booking_add(const struct lookup *lookup, const struct index *calls, double id,
                 struct booking booking)
{
    struct profile_site *site = lookup_whole_site(lookup, id);
    if (site == nullptr) {
        return false;
    }
    struct profile_site *caller = lookup_site(lookup, id);
    const size_t call = index_find(calls, or_empty(site->name));
    add(&site->figures, booking);
    if (caller != site) {
        add(&caller->figures, booking);
    }
    if (call < lookup->profile->calls.count) {
        add(&lookup->profile->calls.items[call].figures, booking);
    }
    return true;
}
