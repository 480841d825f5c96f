/* For each instant, two kinds of record are sent to the rank that owns it: each member's first post
 * after the instant, and a question from each member that was then in a collective. The owner
 * answers each question with the latest post that the collective may have waited for. */
#include "mpi/cause/teams.h"

#include "opal/base/arithmetic.h"

enum {
    /* Bounds the search among posts that seem to come after a call has ended. */
    MOST_DOUBTFUL_POSTS = 64,
};

/* A post, a question or an answer. */
struct record {
    int32_t to;
    int32_t rank; /* the rank that posted or that asks; negative in an answer without a post */
    uint32_t instant;
    uint32_t number;
    uint64_t lane;
    uint32_t thread;
    uint32_t stay; /* CAUSE_NONE in a post */
    /* In a post: the distance back to the nearest post with a lower number, or CAUSE_NONE. */
    uint32_t lower;
    bool has_previous;
    struct cause_moment at; /* the time of the post; in a question, the stay's deadline */
    /* The time of the last post before the instant; in a question, that of the instant. */
    struct cause_moment previous;
};
typedef CAUSE_LIST_OF(struct record) record_list;

/* work->by_instant holds a Bloom filter of the lanes that some stay needs at each instant, and
 * these are a lane's bits in it. It saves sending the posts of teams that are idle for most of the
 * run. */
static uint64_t bits_of(uint64_t lane)
{
    return UINT64_C(1) << (lane & 63) | UINT64_C(1) << (lane >> 6 & 63);
}

/* A stay's needs are in the order of their lanes, so those of teams come last. */
#define EACH_TEAM_NEED(need, log, stay)                                                            \
    for (const struct cause_need *need =                                                           \
             (stay)->need_count > 0                                                                \
                 ? &(log)->needs.items[(stay)->first_need + (stay)->need_count - 1]                \
                 : nullptr;                                                                        \
         need != nullptr && cause_is_team(need->lane);                                             \
         need = need > &(log)->needs.items[(stay)->first_need] ? need - 1 : nullptr)

static void find_needed_lanes(struct cause_work *work)
{
    memset(work->by_instant, 0, work->instants * sizeof *work->by_instant);
    CAUSE_EACH_RANK (rank, work) {
        CAUSE_EACH (stay, rank->log->stays) {
            EACH_TEAM_NEED (need, rank->log, stay) {
                CAUSE_EACH_INSTANT (instant, rank->log, stay) {
                    work->by_instant[instant] |= bits_of(need->lane);
                }
            }
        }
    }
    cause_reduce(work, work->by_instant, work->instants, CAUSE_OR);
}

/* Instants from `first` up to `end`. */
struct span {
    size_t first;
    size_t end;
};

/* list_posts and list_questions return the number of records, and add the records to the list
 * unless it is null. */

static size_t list_posts(struct cause_work *work, const struct cause_log *log, struct span span,
                         record_list *records)
{
    size_t count = 0;
    CAUSE_EACH (post, log->posts) {
        if (!cause_is_team(post->lane) || post->at_ns < log->marks.items[span.first].at_ns) {
            continue;
        }
        for (size_t instant = OPAL_MAX(cause_log_mark_after(log, post->previous_ns), span.first);
             instant < span.end && log->marks.items[instant].at_ns <= post->at_ns; instant++) {
            const bool is_needed =
                (work->by_instant[instant] & bits_of(post->lane)) == bits_of(post->lane);
            count += is_needed;
            if (is_needed && records != nullptr) {
                const struct record record = {.to = cause_owner_of(work, instant),
                                              .rank = log->rank,
                                              .instant = (uint32_t)instant,
                                              .number = post->number,
                                              .lane = post->lane,
                                              .thread = post->thread,
                                              .stay = CAUSE_NONE,
                                              .has_previous = post->number != 1,
                                              .at = cause_moment_of(log, post->at_ns),
                                              .previous = cause_moment_of(log, post->previous_ns)};
                CAUSE_SEND_LATER(work, *records, &record);
            }
        }
    }
    return count;
}

static size_t list_questions(struct cause_work *work, const struct cause_log *log, struct span span,
                             record_list *records)
{
    size_t count = 0;
    CAUSE_EACH (stay, log->stays) {
        EACH_TEAM_NEED (need, log, stay) {
            for (size_t instant = OPAL_MAX(cause_log_mark_after(log, stay->start_ns), span.first);
                 instant < span.end && log->marks.items[instant].at_ns <= stay->end_ns; instant++) {
                count++;
                if (records != nullptr) {
                    const struct record record = {
                        .to = cause_owner_of(work, instant),
                        .rank = log->rank,
                        .instant = (uint32_t)instant,
                        .number = need->number,
                        .lane = need->lane,
                        .stay = (uint32_t)(stay - log->stays.items),
                        .at = cause_moment_of(log, stay->deadline_ns),
                        .previous = cause_moment_of(log, log->marks.items[instant].at_ns)};
                    CAUSE_SEND_LATER(work, *records, &record);
                }
            }
        }
    }
    return count;
}

static size_t list_records(struct cause_work *work, const struct cause_log *log, struct span span,
                           record_list *records)
{
    span.end = OPAL_MIN(span.end, cause_log_instants(log));
    return span.first < span.end
               ? list_posts(work, log, span, records) + list_questions(work, log, span, records)
               : 0;
}

/* Within an instant and a lane: the posts by time, and then the questions. */
static int in_order(const void *left, const void *right)
{
    const struct record *a = left;
    const struct record *b = right;
    CAUSE_ORDER_BY(a->instant, b->instant)
    CAUSE_ORDER_BY(a->lane, b->lane)
    CAUSE_ORDER_BY(a->stay != CAUSE_NONE, b->stay != CAUSE_NONE)
    CAUSE_ORDER_BY(a->at.global_ns, b->at.global_ns)
    CAUSE_ORDER_BY(a->rank, b->rank)
    return 0;
}

/* The posts of one lane after one instant. */
struct arrivals {
    struct record *posts;
    size_t count;
    /* The two posts whose preceding posts came latest, latest first; may be null. */
    const struct record *last_before[2];
};

static int64_t previous_by_ns(const struct record *post)
{
    return post != nullptr ? post->previous.global_ns + post->previous.error_ns : INT64_MIN;
}

static void add_arrival(struct arrivals *arrivals)
{
    struct record *post = &arrivals->posts[arrivals->count++];
    const struct record *lower = post > arrivals->posts ? post - 1 : nullptr;
    while (lower != nullptr && cause_is_at_most(post->number, lower->number)) {
        lower = lower->lower != CAUSE_NONE ? lower - lower->lower : nullptr;
    }
    post->lower = lower != nullptr ? (uint32_t)(post - lower) : CAUSE_NONE;
    if (post->has_previous && previous_by_ns(post) > previous_by_ns(arrivals->last_before[1])) {
        const bool is_last = previous_by_ns(post) > previous_by_ns(arrivals->last_before[0]);
        arrivals->last_before[1] = is_last ? arrivals->last_before[0] : post;
        arrivals->last_before[0] = is_last ? post : arrivals->last_before[0];
    }
}

/* The last post before this index that the asking rank may have needed. Null if there is none. */
static const struct record *last_needed(const struct arrivals *arrivals, size_t end,
                                        const struct record *question)
{
    const struct record *post = end > 0 ? &arrivals->posts[end - 1] : nullptr;
    while (post != nullptr && !cause_is_at_most(post->number, question->number)) {
        post = post->lower != CAUSE_NONE ? post - post->lower : nullptr;
    }
    return post;
}

/* Picks the post that the call waited for: normally the last needed one before the call's end. A
 * post that seems to come after the end is picked instead if the clocks' error can explain that,
 * and it is nearer to the end. */
static const struct record *choose_post(const struct arrivals *arrivals,
                                        const struct record *question)
{
    const int64_t end_ns = question->at.global_ns;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, arrivals->count, arrivals->posts[index].at.global_ns > end_ns);
    const struct record *before = last_needed(arrivals, index, question);
    const size_t last = OPAL_MIN(arrivals->count, index + MOST_DOUBTFUL_POSTS);
    for (const struct record *post = arrivals->posts + index; post < arrivals->posts + last;
         post++) {
        const struct cause_estimate after = cause_moment_since(post->at, question->at);
        if (before != nullptr && after.ns > end_ns - before->at.global_ns) {
            break;
        }
        if (cause_is_at_most(post->number, question->number) && after.ns <= after.error_ns) {
            return post;
        }
    }
    return before;
}

/* Overwrites a question with its answer, addressed to the rank that asked. False if there is
 * nothing to tell. */
static bool turn_into_answer(const struct arrivals *arrivals, struct record *question)
{
    const struct record *post = choose_post(arrivals, question);
    const struct record *early = arrivals->last_before[0];
    early = early != nullptr && early->rank == question->rank ? arrivals->last_before[1] : early;
    if (early != nullptr) {
        const struct cause_estimate after = cause_moment_since(early->previous, question->previous);
        question->has_previous = after.ns + after.error_ns > 0;
        question->previous = early->previous;
    }
    question->to = question->rank;
    question->rank = post != nullptr ? post->rank : -1;
    if (post != nullptr) {
        question->thread = post->thread;
        question->at = post->at;
    }
    return post != nullptr || question->has_previous;
}

/* Answers the questions, and removes all other records from the list. */
static void answer(record_list *records)
{
    struct arrivals arrivals = {};
    CAUSE_SORT(*records, in_order);
    CAUSE_EACH (record, *records) {
        if (arrivals.posts == nullptr || record->instant != arrivals.posts->instant ||
            record->lane != arrivals.posts->lane) {
            arrivals = (struct arrivals){.posts = record};
        }
        if (record->stay == CAUSE_NONE) {
            add_arrival(&arrivals);
        } else if (!turn_into_answer(&arrivals, record)) {
            record->stay = CAUSE_NONE;
        }
    }
    size_t kept = 0;
    CAUSE_EACH (record, *records) {
        if (record->stay != CAUSE_NONE) {
            records->items[kept++] = *record;
        }
    }
    records->count = kept;
}

static void take_answer(const struct cause_log *log, struct cause_lateness *lateness,
                        const struct record *record)
{
    const struct cause_stay *stay = &log->stays.items[record->stay];
    if (record->rank >= 0) {
        cause_note_post(lateness, stay, cause_own_time_of(log, record->at), record->rank,
                        record->thread);
    }
    /* Clocks differ, so a post that a member made just before its own mark of the instant may have
     * come after this rank's mark. Only the stay's first instant is checked, and its bound serves
     * for the later ones. */
    if (record->has_previous && record->instant == cause_log_mark_after(log, stay->start_ns)) {
        const struct cause_estimate previous = cause_own_time_of(log, record->previous);
        lateness->maybe_until_ns =
            OPAL_MAX(lateness->maybe_until_ns, previous.ns + previous.error_ns);
    }
}

void cause_find_late_members(struct cause_work *work)
{
    record_list records = {};
    uint64_t held = 0;
    find_needed_lanes(work);
    CAUSE_EACH_RANK (rank, work) {
        held += list_records(work, rank->log, (struct span){.end = work->instants}, nullptr);
    }
    const size_t batches = OPAL_MIN((cause_greatest(work, held) + CAUSE_BATCH - 1) / CAUSE_BATCH,
                                    OPAL_MIN(work->instants, 64));
    for (size_t batch = 0; batch < batches; batch++) {
        const struct span span = {.first = batch * work->instants / batches,
                                  .end = (batch + 1) * work->instants / batches};
        records.count = 0;
        CAUSE_EACH_RANK (rank, work) {
            list_records(work, rank->log, span, &records);
        }
        CAUSE_ROUTE(work, records);
        answer(&records);
        CAUSE_ROUTE(work, records);
        CAUSE_EACH (record, records) {
            const struct cause_rank *rank = cause_find_rank(work, record->to);
            take_answer(rank->log, &cause_lateness_of(work, rank)[record->stay], record);
        }
    }
    cause_list_free(&records.any);
}
