#include "mpi/cause/log.h"

#include "opal/base/arithmetic.h"

void cause_log_free(struct cause_log *log)
{
    cause_list_free(&log->marks.any);
    cause_list_free(&log->posts.any);
    cause_list_free(&log->stays.any);
    cause_list_free(&log->needs.any);
}

static void lose(struct cause_log *log)
{
    log->is_lost = true;
    cause_log_free(log);
}

/* Appends the mark of the next instant. Its time is kept later than that of `last`, even if the
 * clock has been corrected in between. */
static void add_coming_mark(struct cause_log *log, struct cause_mark last)
{
    struct cause_mark mark = last;
    mark.region = mark.site_before = mark.site_after = CAUSE_NONE;
    if (log->own_time_of != nullptr) {
        const int64_t global_ns = cause_instant_ns(log->level, log->marks.count);
        mark.at_ns = OPAL_MAX(log->own_time_of(log->context, global_ns), last.at_ns + 1);
    }
    if (!CAUSE_ADD(log->marks, &mark)) {
        lose(log);
    }
}

void cause_log_begin(struct cause_log *log)
{
    add_coming_mark(log, (struct cause_mark){.at_ns = INT64_MIN});
}

size_t cause_log_mark_after(const struct cause_log *log, int64_t time_ns)
{
    const struct cause_mark *marks = log->marks.items;
    const size_t count = log->marks.count;
    if (count == 0 || time_ns < marks[0].at_ns) {
        return 0;
    }
    /* There is one mark in each period, so this is near unless a clock has jumped. */
    const size_t guess = OPAL_MIN(
        (size_t)((time_ns - marks[0].at_ns) >> (CAUSE_FIRST_PERIOD_BITS + log->level)), count - 1);
    const size_t low = guess > 2 && marks[guess - 2].at_ns <= time_ns ? guess - 1 : 0;
    const size_t high = guess + 2 < count && marks[guess + 2].at_ns > time_ns ? guess + 2 : count;
    size_t index = 0;
    CAUSE_SEARCH(index, low, high, marks[index].at_ns > time_ns);
    return index;
}

bool cause_log_would_keep(const struct cause_log *log, int level, int64_t after_ns, int64_t by_ns)
{
    const size_t first = cause_log_mark_after(log, after_ns);
    const size_t period = first >> (level - log->level);
    size_t kept = cause_instant_below(level, period, log->level);
    kept = kept >= first ? kept : cause_instant_below(level, period + 1, log->level);
    return kept < cause_log_instants(log) && log->marks.items[kept].at_ns <= by_ns;
}

static void drop_unused_needs(struct cause_log *log)
{
    CAUSE_EACH (need, log->needs) {
        need->scratch = CAUSE_NONE;
    }
    CAUSE_EACH (stay, log->stays) {
        for (uint32_t i = 0; i < stay->need_count; i++) {
            log->needs.items[stay->first_need + i].scratch = 0;
        }
    }
    uint32_t kept = 0;
    CAUSE_EACH (need, log->needs) {
        need->scratch = need->scratch != CAUSE_NONE ? kept++ : CAUSE_NONE;
    }
    CAUSE_EACH (stay, log->stays) {
        stay->first_need = stay->need_count > 0 ? log->needs.items[stay->first_need].scratch : 0;
    }
    CAUSE_EACH (need, log->needs) {
        if (need->scratch != CAUSE_NONE) {
            log->needs.items[need->scratch] = *need;
        }
    }
    log->needs.count = kept;
}

static void thin_marks(struct cause_log *log, int level)
{
    const size_t count = log->marks.count;
    const struct cause_mark coming = log->marks.items[count - 1];
    size_t kept = 0;
    size_t index = 0;
    while ((index = cause_instant_below(level, kept, log->level)) < count - 1) {
        log->marks.items[kept++] = log->marks.items[index];
    }
    log->level = level;
    log->marks.count = kept;
    if (index == count - 1) {
        log->marks.items[log->marks.count++] = coming;
    } else {
        add_coming_mark(log, coming);
    }
}

void cause_log_thin(struct cause_log *log, int level)
{
    if (log->marks.count == 0 || level <= log->level) {
        return;
    }
    thin_marks(log, level);
    size_t kept = 0;
    CAUSE_EACH (post, log->posts) {
        if (cause_log_would_keep(log, level, post->previous_ns, post->at_ns)) {
            log->posts.items[kept++] = *post;
        }
    }
    log->posts.count = kept;
    kept = 0;
    log->open_stays = 0;
    CAUSE_EACH (stay, log->stays) {
        if (cause_log_would_keep(log, level, stay->start_ns, stay->end_ns)) {
            log->stays.items[kept++] = *stay;
            log->open_stays += stay->flags & CAUSE_OPEN;
        }
    }
    log->stays.count = kept;
    drop_unused_needs(log);
}

int64_t cause_log_advance(struct cause_log *log, int64_t now_ns)
{
    while (log->marks.count > 0 && log->marks.items[log->marks.count - 1].at_ns <= now_ns) {
        struct cause_mark *coming = &log->marks.items[log->marks.count - 1];
        if (log->marks.count > CAUSE_MOST_INSTANTS) {
            cause_log_thin(log, log->level + 1);
        } else {
            coming->is_paused = log->is_paused;
            add_coming_mark(log, *coming);
        }
    }
    return log->marks.count > 0 ? log->marks.items[cause_log_mark_after(log, now_ns)].at_ns
                                : INT64_MAX;
}

size_t cause_log_bytes(const struct cause_log *log)
{
    return log->posts.count * sizeof *log->posts.items +
           log->stays.count * sizeof *log->stays.items +
           log->needs.count * sizeof *log->needs.items;
}

/* Makes room for one post, one stay and these needs. Short of memory, the log makes do with fewer
 * instants. False if it is lost. */
static bool make_room(struct cause_log *log, size_t needs)
{
    while (
        cause_log_bytes(log) > log->budget ||
        !cause_list_reserve(&log->posts.any, log->posts.count + 1, sizeof *log->posts.items) ||
        !cause_list_reserve(&log->stays.any, log->stays.count + 1, sizeof *log->stays.items) ||
        !cause_list_reserve(&log->needs.any, log->needs.count + needs, sizeof *log->needs.items)) {
        if (log->marks.count <= 2 || log->level == CAUSE_MOST_LEVELS) {
            lose(log);
            return false;
        }
        cause_log_thin(log, log->level + 1);
    }
    return !log->is_lost;
}

bool cause_log_has_instant(struct cause_log *log, int64_t start_ns, int64_t end_ns)
{
    cause_log_advance(log, end_ns);
    return cause_log_would_keep(log, log->level, start_ns, end_ns);
}

void cause_log_post(struct cause_log *log, struct cause_lane *lane, int64_t at_ns, uint32_t thread)
{
    if (cause_log_has_instant(log, lane->last_ns, at_ns) && make_room(log, 0)) {
        log->posts.items[log->posts.count++] = (struct cause_post){.at_ns = at_ns,
                                                                   .previous_ns = lane->last_ns,
                                                                   .lane = lane->key,
                                                                   .number = lane->number,
                                                                   .thread = thread};
    }
    lane->due_ns = cause_log_advance(log, at_ns);
}

void cause_log_insert(struct cause_log *log, uint64_t lane, int64_t at_ns)
{
    for (size_t i = log->posts.count; i > 0 && log->posts.items[i - 1].at_ns > at_ns; i--) {
        log->posts.items[i - 1].number += log->posts.items[i - 1].lane == lane;
    }
    size_t first_need = log->needs.count;
    for (size_t i = log->stays.count; i > 0 && log->stays.items[i - 1].start_ns > at_ns; i--) {
        const struct cause_stay *stay = &log->stays.items[i - 1];
        first_need = stay->need_count > 0 ? OPAL_MIN(first_need, stay->first_need) : first_need;
    }
    for (size_t i = first_need; i < log->needs.count; i++) {
        log->needs.items[i].number += log->needs.items[i].lane == lane;
    }
}

int cause_need_order(const void *left, const void *right)
{
    const struct cause_need *a = left;
    const struct cause_need *b = right;
    CAUSE_ORDER_BY(a->lane, b->lane)
    return 0;
}

/* Copies the needs to the log, sorted by lane. Only the last operation of each lane is kept. */
static void add_needs(struct cause_log *log, cause_need_list *needs, struct cause_stay *stay)
{
    CAUSE_SORT(*needs, cause_need_order);
    stay->first_need = (uint32_t)log->needs.count;
    stay->need_count = 0;
    struct cause_need *last = nullptr;
    CAUSE_EACH (need, *needs) {
        if (last == nullptr || last->lane != need->lane) {
            last = &log->needs.items[log->needs.count++];
            *last = *need;
            stay->need_count++;
        } else if (cause_is_at_most(last->number, need->number)) {
            last->number = need->number;
        }
    }
}

/* The thread's last open stay before this index. Null if there is none, or if a later stay that has
 * needs or flags comes between. */
static struct cause_stay *open_before(const struct cause_log *log, size_t index, uint32_t thread)
{
    while (log->open_stays > 0 && index-- > 0) {
        struct cause_stay *stay = &log->stays.items[index];
        if (stay->thread == thread && (stay->flags != 0 || stay->need_count > 0)) {
            return stay->flags & CAUSE_OPEN ? stay : nullptr;
        }
    }
    return nullptr;
}

void cause_log_call(struct cause_log *log, struct cause_stay stay, cause_need_list *needs,
                    uint32_t flags_for_open)
{
    const bool closes =
        !(stay.flags & CAUSE_OPEN) && (needs->count > 0 || (stay.flags & CAUSE_UNKNOWN));
    if (cause_log_advance(log, stay.end_ns) == INT64_MAX || !make_room(log, needs->count)) {
        return;
    }
    const bool is_kept = cause_log_has_instant(log, stay.start_ns, stay.end_ns);
    struct cause_stay *open = closes ? open_before(log, log->stays.count, stay.thread) : nullptr;
    if (!is_kept && open == nullptr) {
        return;
    }
    stay.deadline_ns = stay.end_ns;
    add_needs(log, needs, &stay);
    for (; open != nullptr;
         open = open_before(log, (size_t)(open - log->stays.items), stay.thread)) {
        open->deadline_ns = stay.end_ns;
        open->first_need = stay.first_need;
        open->need_count = stay.need_count;
        open->flags = stay.flags | flags_for_open;
        log->open_stays--;
    }
    if (is_kept) {
        log->stays.items[log->stays.count++] = stay;
        log->open_stays += stay.flags & CAUSE_OPEN;
    }
}
