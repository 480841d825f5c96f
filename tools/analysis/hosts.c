#include "tools/analysis/hosts.h"

#include "tools/base/index.h"

#define RECORD struct host_row
static const struct field fields[] = {
    {FIELD(host, TEXT), .heading = "host"},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT},
    {FIELD(first_rank, NUMBER), .heading = "first rank", .unit = OPAL_COUNT},
    {FIELD(outside_share, NUMBER), .heading = "outside MPI", .unit = OPAL_SHARE},
    {FIELD(communicating_share, NUMBER), .heading = "communicating", .unit = OPAL_SHARE},
    {FIELD(wait_share, NUMBER), .heading = "waiting", .unit = OPAL_SHARE},
    {FIELD(undecided_share, NUMBER), .heading = "undecided", .unit = OPAL_SHARE},
    {FIELD(caused_wait_s, NUMBER), .heading = "others waited", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record host_row_record = {sizeof(RECORD), fields};

static int most_waited_for_first(const void *left, const void *right)
{
    const struct host_row *a = left;
    const struct host_row *b = right;
    const int order = order_of(b->caused_wait_s, a->caused_wait_s);
    return order != 0 ? order : order_of(a->first_rank, b->first_rank);
}

host_row_list hosts_of(const struct profile *profile)
{
    host_row_list hosts = {};
    struct index names = {};
    LIST_EACH (rank, profile->ranks) {
        const size_t id = index_add(&names, or_empty(rank->host));
        struct host_row *host = id < hosts.count ? &hosts.items[id] : LIST_ADD(hosts);
        const struct shares own = shares_of_rank(rank);
        if (host->ranks++ == 0) {
            host->host = memory_copy_text(rank->host);
            host->first_rank = rank->rank;
        }
        host->caused_wait_s += rank->caused_wait_s;
        shares_add(&host->sum, &own);
    }
    const double if_known = profile->waits_analysed == FLAG_YES ? 1 : NAN;
    LIST_EACH (host, hosts) {
        host->outside_share = share_of(&host->sum, SHARE_OUTSIDE);
        host->communicating_share = share_of(&host->sum, SHARE_COMMUNICATING);
        host->wait_share = share_of(&host->sum, SHARE_WAITING) * if_known;
        host->undecided_share = share_of(&host->sum, SHARE_UNDECIDED);
        host->caused_wait_s *= if_known;
    }
    LIST_SORT(hosts, most_waited_for_first);
    index_free(&names);
    return hosts;
}
