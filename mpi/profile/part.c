#include "mpi/profile/part.h"

#include <execinfo.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/heading.h"
#include "mpi/profile/lifetime.h"
#include "mpi/profile/process.h"
#include "mpi/profile/snapshots.h"
#include "mpi/profile/timer.h"
#include "mpi/profile/unfinished.h"
#include "mpi/profile/waits.h"
#include "opal/process/runtime.h"
#include "opal/region/summary.h"
#include "opal/site/modules.h"

#define EACH(type, item, list)                                                                     \
    for (const struct type *item = atomic_load(&(list)); item != NULL; item = item->next)

struct figures {
    int64_t count;
    int64_t bytes;
    int64_t time_ns;
    int64_t wait_ns;
    int64_t undecided_ns;
};

static void add_site(struct figures *sum, const struct profile_site *site)
{
    sum->count += OPAL_LOAD(site->count);
    sum->bytes += OPAL_LOAD(site->bytes);
    sum->time_ns += OPAL_LOAD(site->time_ns);
    const struct profile_waits *waits = profile_waits;
    if (waits != NULL && site->id < waits->rank.site_count) {
        sum->wait_ns += waits->rank.sites[site->id].wait_ns;
        sum->undecided_ns += waits->rank.sites[site->id].undecided_ns;
    } else if (OPAL_LOAD(site->may_wait)) {
        sum->undecided_ns += OPAL_LOAD(site->time_ns);
    }
}

static void put_figures(struct opal_writer *out, const char *name, const struct figures *figures)
{
    opal_put_open(out, NULL, "{");
    opal_put_text(out, "name", name);
    opal_put_count(out, "count", figures->count);
    opal_put_count(out, "bytes", figures->bytes);
    opal_put_seconds(out, "time_s", figures->time_ns);
    opal_put_seconds(out, "wait_s", figures->wait_ns);
    opal_put_seconds(out, "undecided_s", figures->undecided_ns);
}

/* The least name that is greater than `after`, with the sum of its sites; or null. */
static const char *next_call(const char *after, struct figures *sum)
{
    const char *name = NULL;
    EACH_THREAD (thread) {
        EACH (profile_site, site, thread->sites.first) {
            const int order = name == NULL ? -1 : strcmp(site->name, name);
            if (order < 0 && OPAL_LOAD(site->count) > 0 && strcmp(site->name, after) > 0) {
                name = site->name;
                *sum = (struct figures){0};
                add_site(sum, site);
            } else if (order == 0) {
                add_site(sum, site);
            }
        }
    }
    return name;
}

static struct figures put_calls(struct opal_writer *out)
{
    struct figures all = {0};
    struct figures call = {.count = profile_timer_calls()};
    opal_put_open(out, "calls", "[");
    if (call.count > 0) {
        put_figures(out, "MPI_Wtime", &call);
        opal_put(out, "}");
    }
    for (const char *name = ""; (name = next_call(name, &call)) != NULL;) {
        put_figures(out, name, &call);
        opal_put(out, "}");
        all.time_ns += call.time_ns;
        all.wait_ns += call.wait_ns;
        all.undecided_ns += call.undecided_ns;
    }
    opal_put(out, "]");
    return all;
}

static void put_frames(struct opal_writer *out, const char *key, const void *const *frames,
                       int count)
{
    opal_put_open(out, key, "[");
    for (int i = 0; i < count; i++) {
        const struct opal_module *module = opal_module_at(frames[i]);
        opal_put_open(out, NULL, "{");
        opal_put_text(out, "module", module != NULL ? module->path : "");
        opal_put_count(out, "modified_s", module != NULL ? module->modified_s : 0);
        opal_put_count(out, "address",
                       (int64_t)((uintptr_t)frames[i] - (module != NULL ? module->bias : 0)));
        opal_put(out, "}");
    }
    opal_put(out, "]");
}

/* As pairs of rank and seconds. */
static void put_shares(struct opal_writer *out, const char *key, const struct cause_list *list,
                       uint32_t site)
{
    const struct cause_share *shares = list->items;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, list->count, shares[index].site >= site);
    opal_put_open(out, key, "[");
    for (; index < list->count && shares[index].site == site; index++) {
        opal_put_count(out, NULL, shares[index].rank);
        opal_put_seconds(out, NULL, shares[index].wait_ns);
    }
    opal_put(out, "]");
}

static void put_site(struct opal_writer *out, const struct profile_site *site, uint32_t thread)
{
    struct figures figures = {0};
    add_site(&figures, site);
    put_figures(out, site->name, &figures);
    opal_put_seconds(out, "max_s", OPAL_LOAD(site->max_ns));
    put_frames(out, "frames", site->frames, site->depth);

    int classes = PROFILE_SIZE_CLASSES;
    while (classes > 0 && OPAL_LOAD(site->sizes[classes - 1]) == 0) {
        classes--;
    }
    opal_put_open(out, "sizes", "[");
    for (int i = 0; i < classes; i++) {
        opal_put_count(out, NULL, OPAL_LOAD(site->sizes[i]));
    }
    opal_put(out, "]");
    if (thread > 0) {
        opal_put_count(out, "thread", thread);
    }
    if (profile_waits == NULL) {
        opal_put_count(out, "id", site->id);
    } else if (figures.wait_ns > 0) {
        put_shares(out, "waited", &profile_waits->by_cause.any, site->id);
    }
    opal_put(out, "}");
}

/* The ids of regions cannot be had without the log. */
struct region_writing {
    struct opal_writer *out;
    bool has_log;
};

static void put_region(void *context, int depth, const char *name,
                       const struct opal_region_figures *figures)
{
    const struct region_writing *writing = context;
    const struct profile_waits *waits = profile_waits;
    struct opal_writer *out = writing->out;
    const uint32_t id =
        writing->has_log ? profile_snapshots_region_id(figures->source) : CAUSE_NONE;
    opal_put_open(out, NULL, "{");
    opal_put_text(out, "name", name);
    opal_put_count(out, "depth", depth);
    opal_put_count(out, "count", figures->count);
    opal_put_seconds(out, "total_s", figures->total_ns);
    opal_put_seconds(out, "min_s", figures->min_ns);
    opal_put_seconds(out, "max_s", figures->max_ns);
    opal_put_seconds(out, "user_s", figures->user_ns);
    opal_put_seconds(out, "system_s", figures->system_ns);
    opal_put_seconds(out, "self_mpi_s", figures->self_mpi_ns);
    if (waits != NULL && id < waits->region_count) {
        opal_put_seconds(out, "self_wait_s", waits->rank.region_wait_ns[id]);
    } else if (id != CAUSE_NONE) {
        opal_put_count(out, "id", id);
    }
    opal_put(out, "}");
}

/* A signal may land on any thread, so the call is the one that has lasted longest in any. Returns
 * how long that is. */
static int64_t put_whereabouts(struct opal_writer *out)
{
    const struct profile_site *inside = NULL;
    int64_t since_ns = INT64_MAX;
    EACH_THREAD (thread) {
        const struct profile_site *site = OPAL_LOAD(thread->inside);
        if (site != NULL && OPAL_LOAD(thread->inside_since_ns) < since_ns) {
            inside = site;
            since_ns = OPAL_LOAD(thread->inside_since_ns);
        }
    }
    const int64_t inside_ns = inside != NULL ? OPAL_MAX((int64_t)wtime_ns() - since_ns, 0) : 0;
    if (inside != NULL) {
        opal_put_text(out, "in_call", inside->name);
        opal_put_seconds(out, "in_call_s", inside_ns);
        put_frames(out, "in_call_frames", inside->frames, 1);
    }
    void *frames[2 * PROFILE_MAX_DEPTH];
    const int count = backtrace(frames, OPAL_COUNT_OF(frames));
    /* A sanitizer puts a frame of its own before ours. */
    int own = count > 0 && opal_module_at(frames[0]) != opal_module_at(job_tool_name);
    while (own < count && opal_module_at(frames[own]) == opal_module_at(job_tool_name)) {
        own++;
    }
    put_frames(out, "frames", (const void *const *)frames + own, count - own);
    return inside_ns;
}

static int64_t count_peers(int64_t least_bytes)
{
    int64_t count = 0;
    EACH_THREAD (thread) {
        EACH (profile_peer, peer, thread->peers.first) {
            count += OPAL_LOAD(peer->bytes) >= least_bytes;
        }
    }
    return count;
}

/* The bytes of the last peer that is among the `most` largest. A signal handler cannot sort. */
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
        threads += thread->peers.first != NULL;
    }
    /* Each thread has a record of its own for a peer. */
    const int64_t most = profile_most_peers(profile.place.size) * OPAL_MAX(threads, 1);
    const int64_t least = least_bytes_kept(most);
    int64_t ties_kept = most - count_peers(least + 1);
    int64_t left_out = 0;
    opal_put_open(out, "sent", "[");
    EACH_THREAD (thread) {
        EACH (profile_peer, peer, thread->peers.first) {
            const int64_t bytes = OPAL_LOAD(peer->bytes);
            if (bytes < least || (bytes == least && ties_kept-- <= 0)) {
                left_out += bytes;
                continue;
            }
            opal_put_count(out, NULL, peer->rank);
            opal_put_count(out, NULL, bytes);
            opal_put_count(out, NULL, OPAL_LOAD(peer->count));
        }
    }
    opal_put(out, "]");
    if (left_out > 0) {
        opal_put_count(out, "sent_elsewhere_bytes", left_out);
    }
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
    put_shares(out, "awaited", &waits->by_partner.any, 0);
    opal_put_seconds(out, "phases_s", findings->length_ns);
    opal_put_open(out, "phases", "[");
    for (const struct cause_phase *phase = findings->phases;
         phase < findings->phases + CAUSE_PHASES; phase++) {
        opal_put_count(out, NULL, phase->counted);
        opal_put_count(out, NULL, phase->in_mpi);
        opal_put_count(out, NULL, phase->waiting);
        opal_put_count(out, NULL, phase->undecided);
        opal_put_count(out, NULL, phase->caused_ns);
    }
    opal_put(out, "]");
}

/* The first thread counts for the whole run, and each other from its first call to its last. */
static int64_t threads_time_ns(int64_t wall_ns)
{
    int64_t sum_ns = wall_ns;
    EACH_THREAD (thread) {
        struct figures own = {0};
        EACH (profile_site, site, thread->sites.first) {
            add_site(&own, site);
        }
        const int64_t span_ns =
            OPAL_MAX(OPAL_LOAD(thread->inside_since_ns) - thread->first_call_ns, own.time_ns);
        sum_ns += thread->index > 0 ? OPAL_MIN(span_ns, wall_ns) : 0;
    }
    return sum_ns;
}

static void put_rank(struct opal_writer *out, const struct figures *all, const char *ended,
                     bool trace)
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
    const int64_t inside_ns = trace ? put_whereabouts(out) : 0;
    opal_put_seconds(out, "mpi_s", all->time_ns + inside_ns);
    opal_put_seconds(out, "wait_s", all->wait_ns);
    opal_put_seconds(out, "undecided_s", all->undecided_ns + inside_ns);
    opal_put_seconds(out, "caused_wait_s", waits != NULL ? waits->rank.findings.caused_ns : 0);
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
    if (waits != NULL) {
        put_findings(out, waits);
    }
    opal_put_text(out, "ended", ended);
    put_peers(out);
    opal_put(out, "}]");
}

static bool put_part(struct opal_writer *out, const char *ended, bool trace)
{
    profile_put_heading(out, profile_waits != NULL);
    opal_put_open(out, "complete", "false");
    const struct figures all = put_calls(out);
    put_rank(out, &all, ended, trace);
    opal_put_open(out, "sites", "[");
    EACH_THREAD (thread) {
        EACH (profile_site, site, thread->sites.first) {
            if (OPAL_LOAD(site->count) > 0) {
                put_site(out, site, thread->index);
            }
        }
    }
    opal_put(out, "]");
    opal_put_open(out, "regions", "[");
    const struct cause_log *log = profile_snapshots_borrow();
    struct region_writing writing = {.out = out, .has_log = log != NULL};
    const int64_t mismatches = opal_region_walk(wtime_runtime()->regions, put_region, &writing);
    opal_put(out, "]");
    if (log != NULL && log->marks.count > 0 && profile_is_running() && profile_waits == NULL) {
        profile_put_snapshots(out, log);
    }
    if (log != NULL) {
        profile_snapshots_give_back();
    }
    opal_put_count(out, "mismatched_region_ends", mismatches);
    opal_put(out, "}\n");
    return opal_writer_flush(out);
}

void profile_write_part(struct opal_writer *out)
{
    put_part(out, "MPI_Finalize", false);
    out->sink("", 1);
}

/* Static, because a handler may be on a small stack. One thread saves at a time, and the others
 * give it a moment, since they may be about to end the process. */
bool profile_save_part(const char *ended, bool trace)
{
    static atomic_flag is_saving = ATOMIC_FLAG_INIT;
    static struct opal_writer out;
    static char scratch_path[sizeof profile.part_path + 8];
    const struct timespec pause = {0, OPAL_NS_PER_MS};
    for (int tries = 0; atomic_flag_test_and_set(&is_saving); tries++) {
        if (tries == 500) {
            return false;
        }
        nanosleep(&pause, NULL);
    }
    struct job_shield shield;
    job_raise_shield(&shield);
    memcpy(stpcpy(scratch_path, profile.part_path), ".part", sizeof ".part");
    out.file = open(scratch_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    out.failed = false;
    out.last = '\0';
    bool saved = out.file >= 0 && put_part(&out, ended, trace);
    saved = close(out.file) == 0 && saved && rename(scratch_path, profile.part_path) == 0;
    if (!saved) {
        unlink(scratch_path);
    }
    job_lower_shield(&shield);
    atomic_flag_clear(&is_saving);
    return saved;
}
