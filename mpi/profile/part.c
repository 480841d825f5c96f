#include "mpi/profile/part.h"

#include "mpi/profile/frames.h"
#include "mpi/profile/heading.h"
#include "mpi/profile/lifetime.h"
#include "mpi/profile/part_sites.h"
#include "mpi/profile/process.h"
#include "mpi/profile/region_ids.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/snapshots.h"
#include "mpi/profile/stacks.h"
#include "mpi/profile/unfinished.h"
#include "mpi/profile/waits.h"
#include "mpi/profile/whereabouts.h"
#include "opal/process/runtime.h"
#include "opal/region/summary.h"

#define EACH_PEER(peer, peers)                                                                     \
    for (const struct profile_peer *peer = atomic_load(&(peers).first); peer != nullptr;           \
         peer = peer->next)

struct region_writing {
    struct opal_writer *out;
    bool has_ids;
};

static void put_region(void *context, int depth, const char *name,
                       const struct opal_region_figures *figures)
{
    const struct profile_waits *waits = profile_waits;
    const struct region_writing *writing = context;
    struct opal_writer *out = writing->out;
    const uint32_t id = writing->has_ids ? region_ids_find(figures->source) : CAUSE_NONE;
    opal_put_open(out, nullptr, "{");
    opal_put_text(out, "name", name);
    opal_put_count(out, "depth", depth);
    opal_put_count(out, "count", figures->count);
    opal_put_seconds(out, "total_s", figures->total_ns);
    opal_put_seconds(out, "min_s", figures->min_ns);
    opal_put_seconds(out, "max_s", figures->max_ns);
    opal_put_seconds(out, "user_s", figures->user_ns);
    opal_put_seconds(out, "system_s", figures->system_ns);
    opal_put_seconds(out, "self_mpi_s", figures->self_mpi_ns);
    if (waits != nullptr && id < waits->region_count) {
        opal_put_seconds(out, "self_wait_s", waits->rank.region_wait_ns[id]);
    }
    if (id != CAUSE_NONE) {
        opal_put_count(out, "id", id);
    }
    opal_put(out, "}");
}

static int64_t count_peers(int64_t least_bytes)
{
    int64_t count = 0;
    EACH_THREAD (thread) {
        EACH_PEER (peer, thread->peers) {
            count += OPAL_LOAD(peer->bytes) >= least_bytes;
        }
    }
    return count;
}

/* The byte count of the peer that ranks number `most` by bytes; 0 if there are no more peers than
 * that. It is found bit by bit, because a signal handler cannot sort. */
static int64_t least_bytes_kept(int64_t most)
{
    int64_t least = 0;
    for (int bit = count_peers(0) > most ? 62 : -1; bit >= 0; bit--) {
        least += count_peers(least + (INT64_C(1) << bit)) >= most ? INT64_C(1) << bit : 0;
    }
    return least;
}

static void put_peers(struct opal_writer *out)
{
    int64_t threads = 0;
    EACH_THREAD (thread) {
        threads += thread->peers.first != nullptr;
    }
    /* Each thread has a record of its own for a peer. */
    const int64_t most = profile_most_peers(profile.place.size) * OPAL_MAX(threads, 1);
    const int64_t least = least_bytes_kept(most);
    int64_t ties_kept = most - count_peers(least + 1);
    int64_t left_out = 0;
    opal_put_open(out, "sent", "[");
    EACH_THREAD (thread) {
        EACH_PEER (peer, thread->peers) {
            const int64_t bytes = OPAL_LOAD(peer->bytes);
            if (bytes < least || (bytes == least && ties_kept-- <= 0)) {
                left_out += bytes;
                continue;
            }
            opal_put_count(out, nullptr, peer->rank);
            opal_put_count(out, nullptr, bytes);
            opal_put_count(out, nullptr, OPAL_LOAD(peer->count));
        }
    }
    opal_put(out, "]");
    if (left_out > 0) {
        opal_put_count(out, "sent_elsewhere_bytes", left_out);
    }
}

static void put_history(struct opal_writer *out, const struct cause_findings *findings)
{
    opal_put_seconds(out, "history_s", findings->history_step_ns);
    opal_put_open(out, "history", "[");
    CAUSE_EACH (sight, findings->history) {
        OPAL_PUT_COUNTS(out, sight->state, part_site_id(sight->site),
                        sight->state == CAUSE_OUTSIDE ? part_site_id(sight->other)
                                                      : cause_id_or_minus_one(sight->other),
                        cause_id_or_minus_one(sight->region));
    }
    opal_put(out, "]");
    opal_put_open(out, "stretches", "[");
    CAUSE_EACH (stretch, findings->stretches) {
        OPAL_PUT_COUNTS(out, part_site_id(stretch->site_before), part_site_id(stretch->site_after),
                        cause_id_or_minus_one(stretch->region));
        opal_put_seconds(out, nullptr, stretch->time_ns);
    }
    opal_put(out, "]");
}

static void put_findings(struct opal_writer *out, const struct profile_waits *waits)
{
    const struct cause_findings *findings = &waits->rank.findings;
    opal_put_count(out, "snapshots", findings->instants);
    opal_put_seconds(out, "caused_computing_s", findings->caused_computing_ns);
    opal_put_seconds(out, "caused_in_mpi_s", findings->caused_in_mpi_ns);
    opal_put_seconds(out, "together_s", findings->together_ns);
    opal_put_seconds(out, "alone_s", findings->alone_ns);
    opal_put_seconds(out, "alone_from_s", findings->alone_from_ns);
    opal_put_seconds(out, "clock_error_s", findings->clock_error_ns);
    part_put_shares(out, "awaited", &waits->by_partner.any, 0);
    opal_put_seconds(out, "phases_s", findings->length_ns);
    opal_put_open(out, "phases", "[");
    for (const struct cause_phase *phase = findings->phases;
         phase < findings->phases + CAUSE_PHASES; phase++) {
        OPAL_PUT_COUNTS(out, phase->counted, phase->in_mpi, phase->waiting, phase->undecided,
                        phase->caused_ns);
    }
    opal_put(out, "]");
    put_history(out, findings);
}

/* The first thread counts for the whole run, and each other from its first call to its last. */
static int64_t threads_time_ns(int64_t wall_ns)
{
    int64_t sum_ns = wall_ns;
    EACH_THREAD (thread) {
        int64_t mpi_ns = 0;
        EACH_SITE (site, thread->sites) {
            mpi_ns += OPAL_LOAD(site->time_ns);
        }
        const int64_t span_ns =
            OPAL_MAX(OPAL_LOAD(thread->inside_since_ns) - thread->first_call_ns, mpi_ns);
        sum_ns += thread->index > 0 ? OPAL_MIN(span_ns, wall_ns) : 0;
    }
    return sum_ns;
}

static void put_rank(struct opal_writer *out, const struct part_figures *all,
                     struct profile_occasion occasion)
{
    const struct profile_lifetime lifetime = profile_lifetime_so_far();
    const struct profile_waits *waits = profile_waits;
    opal_put_open(out, "ranks", "[{");
    opal_put_count(out, "rank", profile.place.rank);
    opal_put_text(out, "host", profile.host.text);
    if (*profile.binding.text != '\0') {
        opal_put_text(out, "binding", profile.binding.text);
    }
    opal_put_seconds(out, "wall_s", lifetime.usage.wall_ns);
    opal_put_seconds(out, "user_s", lifetime.usage.user_ns);
    opal_put_seconds(out, "system_s", lifetime.usage.system_ns);
    const int64_t inside_ns = occasion.tells_where ? whereabouts_put(out, occasion) : 0;
    opal_put_seconds(out, "mpi_s", all->time_ns + inside_ns);
    opal_put_seconds(out, "wait_s", all->wait_ns);
    opal_put_seconds(out, "undecided_s", all->undecided_ns + inside_ns);
    opal_put_seconds(out, "caused_wait_s", waits != nullptr ? waits->rank.findings.caused_ns : 0);
    opal_put_seconds(out, "exchange_s", OPAL_LOAD(profile_keeper.spent_ns));
    opal_put_count(out, "threads", profile_thread_count());
    if (profile_thread_count() > 1) {
        opal_put_seconds(out, "threads_s", threads_time_ns(lifetime.usage.wall_ns));
    }
    if (profile.init_ns > 0) {
        opal_put_seconds(out, "init_s", profile.init_ns);
    }
    if (lifetime.starved_ns >= 0) {
        opal_put_seconds(out, "starved_s", lifetime.starved_ns);
    }
    if (waits != nullptr) {
        put_findings(out, waits);
    }
    opal_put_text(out, "ended", occasion.ended);
    if (sampler_complaint() != nullptr) {
        opal_put_text(out, "unsampled", sampler_complaint());
    }
    stacks_put(out);
    put_peers(out);
    opal_put(out, "}]");
}

bool profile_put_part(struct opal_writer *out, struct profile_occasion occasion)
{
    profile_put_heading(out, profile_waits != nullptr);
    opal_put_flag(out, "complete", false);
    const struct part_figures all = part_put_calls(out);
    put_rank(out, &all, occasion);
    const struct cause_log *log =
        profile_is_running() && profile_waits == nullptr ? profile_snapshots_borrow() : nullptr;
    if (log != nullptr && log->marks.count > 0) {
        profile_put_snapshots(out, log);
    }
    if (log != nullptr) {
        profile_snapshots_give_back();
    }
    /* Sites are written after everything that refers to them, since the running rank may be adding
     * new ones. */
    part_put_sites(out);
    opal_put_open(out, "regions", "[");
    struct region_writing writing = {.out = out, .has_ids = region_ids_can_be_read()};
    const int64_t mismatches = opal_region_walk(wtime_runtime()->regions, put_region, &writing);
    opal_put(out, "]");
    frames_put_modules(out);
    opal_put_count(out, "mismatched_region_ends", mismatches);
    opal_put(out, "}\n");
    return opal_writer_flush(out);
}
