#include "mpi/profile/unfinished.h"

#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"

enum {
    /* A job that is being killed has little time, and all its ranks write at once. */
    MOST_INSTANTS = 2048,
    FEWEST_INSTANTS = 64,
    BYTES_PER_JOB = 64 << 20,
    MOST_BYTES = 512 << 10,
};

static int level_to_save(const struct cause_log *log)
{
    const size_t most_bytes = OPAL_MIN((size_t)(BYTES_PER_JOB / profile.place.size), MOST_BYTES);
    const size_t instants = cause_log_instants(log);
    int more = 0;
    while (instants >> more > MOST_INSTANTS ||
           (cause_log_bytes(log) >> more > most_bytes && instants >> more >= 2 * FEWEST_INSTANTS)) {
        more++;
    }
    return OPAL_MIN(log->level + more, CAUSE_MOST_LEVELS);
}

static void put_marks(struct opal_writer *out, const struct cause_log *log, int level)
{
    const size_t coming = cause_log_instants(log);
    opal_put_open(out, "marks", "[");
    for (size_t kept = 0, index = 0; index < coming || kept == 0; kept++) {
        index = OPAL_MIN(cause_instant_below(level, kept, log->level), coming);
        const struct cause_mark *mark = &log->marks.items[index];
        OPAL_PUT_COUNTS(out, mark->at_ns, mark->offset_ns, mark->error_ns, mark->is_paused,
                        cause_id_or_minus_one(mark->region),
                        cause_id_or_minus_one(mark->site_before),
                        cause_id_or_minus_one(mark->site_after));
    }
    opal_put(out, "]");
}

static void put_stays(struct opal_writer *out, const struct cause_log *log, int level)
{
    opal_put_open(out, "stays", "[");
    CAUSE_EACH (stay, log->stays) {
        if (!cause_log_would_keep(log, level, stay->start_ns, stay->end_ns)) {
            continue;
        }
        OPAL_PUT_COUNTS(out, stay->start_ns, stay->end_ns, stay->deadline_ns,
                        cause_id_or_minus_one(stay->site), cause_id_or_minus_one(stay->region),
                        stay->thread, stay->flags, stay->need_count);
        for (uint32_t i = 0; i < stay->need_count; i++) {
            const struct cause_need *need = &log->needs.items[stay->first_need + i];
            OPAL_PUT_COUNTS(out, (int64_t)need->lane, need->number);
        }
    }
    opal_put(out, "]");
}

void profile_put_snapshots(struct opal_writer *out, const struct cause_log *log)
{
    const int level = level_to_save(log);
    opal_put_open(out, "snapshots", "[{");
    opal_put_count(out, "level", level);
    opal_put_count(out, "clock", log->clock);
    opal_put_count(out, "host_shift_ns", log->host_shift_ns);
    /* A call's posts are noted only when it returns. */
    const int64_t now_ns = (int64_t)wtime_ns();
    const int64_t call_ns = profile_longest_call_since_ns();
    opal_put_count(out, "known_until_ns", OPAL_MIN(now_ns, call_ns));
    put_marks(out, log, level);
    opal_put_open(out, "posts", "[");
    CAUSE_EACH (post, log->posts) {
        if (cause_log_would_keep(log, level, post->previous_ns, post->at_ns)) {
            OPAL_PUT_COUNTS(out, post->at_ns, post->previous_ns, (int64_t)post->lane, post->number,
                            post->thread);
        }
    }
    opal_put(out, "]");
    put_stays(out, log, level);
    opal_put(out, "}]");
}
