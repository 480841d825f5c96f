#include "tools/analysis/snapshots.h"

#include "mpi/job/limits.h"
#include "opal/base/map.h"
#include "tools/analysis/shares.h"

static constexpr double LONGEST_NS = 0x1p53;
static constexpr double LARGEST_KEY = 0x1p52;

struct reader {
    const number_list *numbers;
    size_t next;
    bool is_damaged;
    struct opal_map sites; /* from ids to indices */
    struct opal_map regions;
};

static int64_t within(struct reader *reader, double number, double least, double most)
{
    reader->is_damaged |= !(number >= least && number <= most);
    return reader->is_damaged ? 0 : (int64_t)number;
}

static int64_t take(struct reader *reader, double least, double most)
{
    return within(reader,
                  reader->next < reader->numbers->count ? reader->numbers->items[reader->next++]
                                                        : NAN,
                  least, most);
}

static int64_t take_time(struct reader *reader)
{
    return take(reader, -LONGEST_NS, LONGEST_NS);
}

static void open_list(struct reader *reader, const number_list *numbers)
{
    reader->numbers = numbers;
    reader->next = 0;
}

static bool has_more(const struct reader *reader)
{
    return !reader->is_damaged && reader->next < reader->numbers->count;
}

static void add_id(struct opal_map *indices, double id, size_t index)
{
    if (id >= 0 && id < CAUSE_NONE && opal_map_find(indices, 0, (uint64_t)id) == nullptr) {
        *(uint32_t *)memory_checked(
            opal_map_add(indices, 0, (uint64_t)id, sizeof(uint32_t), nullptr)) = (uint32_t)index;
    }
}

static uint32_t take_index(struct reader *reader, const struct opal_map *indices)
{
    const uint32_t *index = opal_map_find(indices, 0, (uint64_t)take(reader, -1, CAUSE_NONE));
    return index != nullptr ? *index : CAUSE_NONE;
}

#define ADD(list, item) (CAUSE_ADD(list, item) ? (void)0 : memory_run_out())

/* The last mark is not an instant that was sampled, and may have the same time as the one
 * before. */
static void read_marks(struct reader *reader, struct cause_log *log)
{
    for (double earliest_ns = -LONGEST_NS; has_more(reader);) {
        struct cause_mark mark = {.at_ns = take(reader, earliest_ns, LONGEST_NS)};
        mark.offset_ns = take_time(reader);
        mark.error_ns = take(reader, 0, LONGEST_NS);
        mark.is_paused = take(reader, 0, 1);
        mark.region = take_index(reader, &reader->regions);
        mark.site_before = take_index(reader, &reader->sites);
        mark.site_after = take_index(reader, &reader->sites);
        earliest_ns = (double)mark.at_ns;
        ADD(log->marks, &mark);
    }
    reader->is_damaged |= log->marks.count == 0 || log->marks.count > CAUSE_MOST_INSTANTS + 1;
}

static void read_posts(struct reader *reader, struct cause_log *log)
{
    while (has_more(reader)) {
        struct cause_post post = {.at_ns = take_time(reader)};
        post.previous_ns = take(reader, -LONGEST_NS, (double)post.at_ns);
        post.lane = (uint64_t)take(reader, 0, LARGEST_KEY - 1);
        post.number = (uint32_t)take(reader, 0, UINT32_MAX);
        post.thread = (uint32_t)take(reader, 0, log->threads - 1);
        ADD(log->posts, &post);
    }
}

static void read_stays(struct reader *reader, struct cause_log *log)
{
    while (has_more(reader)) {
        struct cause_stay stay = {.start_ns = take_time(reader),
                                  .first_need = (uint32_t)log->needs.count};
        stay.end_ns = take(reader, (double)stay.start_ns, LONGEST_NS);
        stay.deadline_ns = take(reader, (double)stay.end_ns, LONGEST_NS);
        stay.site = take_index(reader, &reader->sites);
        stay.region = take_index(reader, &reader->regions);
        stay.thread = (uint32_t)take(reader, 0, log->threads - 1);
        stay.flags = (uint32_t)take(reader, 0, CAUSE_OPEN | CAUSE_UNKNOWN | CAUSE_DOUBTED);
        for (int64_t left = take(reader, 0, UINT32_MAX); left > 0 && !reader->is_damaged; left--) {
            struct cause_need need = {.lane = (uint64_t)take(reader, 0, LARGEST_KEY - 1)};
            need.number = (uint32_t)take(reader, 0, UINT32_MAX);
            ADD(log->needs, &need);
            stay.need_count++;
        }
        ADD(log->stays, &stay);
    }
}

bool snapshots_read(const struct profile *part, struct cause_log *log, int64_t *known_until_ns)
{
    const struct profile_snapshots *saved = part->snapshots.items;
    const struct profile_rank *rank = part->ranks.items;
    struct reader reader = {};
    *log = (struct cause_log){.rank = (int)rank->rank};
    log->level = (int)within(&reader, saved->level, 0, CAUSE_MOST_LEVELS);
    log->clock = (int)within(&reader, saved->clock, 0, INT32_MAX);
    log->host_shift_ns = within(&reader, saved->host_shift_ns, -LONGEST_NS, LONGEST_NS);
    log->threads = (uint32_t)within(&reader, thread_count_of(rank), 1, PROFILE_MAX_THREADS);
    *known_until_ns = within(&reader, saved->known_until_ns, -LONGEST_NS, LONGEST_NS);
    LIST_EACH (site, part->sites) {
        add_id(&reader.sites, site->id, (size_t)(site - part->sites.items));
    }
    LIST_EACH (caller, part->callers) {
        add_id(&reader.sites, caller->id,
               part->sites.count + (size_t)(caller - part->callers.items));
    }
    LIST_EACH (region, part->regions) {
        add_id(&reader.regions, region->id, (size_t)(region - part->regions.items));
    }
    open_list(&reader, &saved->marks);
    read_marks(&reader, log);
    open_list(&reader, &saved->posts);
    read_posts(&reader, log);
    open_list(&reader, &saved->stays);
    read_stays(&reader, log);
    opal_map_free(&reader.sites);
    opal_map_free(&reader.regions);
    return !reader.is_damaged;
}
