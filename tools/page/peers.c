#include "tools/page/peers.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "tools/page/page.h"

enum {
    MOST_GROUPS = 64,     /* along a side of a matrix */
    MOST_PAIRS = 1 << 17, /* of each kind, to keep the page small */
};

/* From one rank to another; in a matrix, from one group of ranks to another. */
struct pair {
    double from;
    double to;
    double amount;
    bool is_kept;
};
typedef LIST_OF(struct pair) pair_list;

#define RECORD struct pair
static const struct field pair_fields[] = {PAGE_DATA(from, NUMBER), PAGE_DATA(to, NUMBER),
                                           PAGE_DATA(amount, NUMBER), FIELDS_END};
static const struct record pair_record = {sizeof(RECORD), pair_fields};
#undef RECORD

struct layout {
    double size;
    double each;       /* ranks in a group */
    double waits_kept; /* for a rank, if not all pairs are in the page */
    double sends_kept;
    double unlisted_bytes; /* whose receivers the profile does not name */
};

#define RECORD struct layout
static const struct field layout_fields[] = {
    PAGE_DATA(size, NUMBER),       PAGE_DATA(each, NUMBER),           PAGE_DATA(waits_kept, NUMBER),
    PAGE_DATA(sends_kept, NUMBER), PAGE_DATA(unlisted_bytes, NUMBER), FIELDS_END};
static const struct record layout_record = {sizeof(RECORD), layout_fields};

static void add_pairs(pair_list *pairs, double rank, const number_list *others,
                      const number_list *amounts, double least, double size)
{
    for (size_t i = 0; i < others->count && i < amounts->count; i++) {
        if (others->items[i] >= 0 && others->items[i] < size && amounts->items[i] >= least) {
            *LIST_ADD(*pairs) =
                (struct pair){.from = rank, .to = others->items[i], .amount = amounts->items[i]};
        }
    }
}

static void write_matrix(FILE *page, const char *name, const pair_list *pairs, double each)
{
    double (*sums)[MOST_GROUPS] = memory_allocate(MOST_GROUPS, sizeof *sums);
    pair_list cells = {};
    LIST_EACH (pair, *pairs) {
        sums[(int)(pair->from / each)][(int)(pair->to / each)] += pair->amount;
    }
    for (int from = 0; from < MOST_GROUPS; from++) {
        for (int to = 0; to < MOST_GROUPS; to++) {
            if (sums[from][to] > 0) {
                *LIST_ADD(cells) = (struct pair){.from = from, .to = to, .amount = sums[from][to]};
            }
        }
    }
    page_data(page, name, TABLE_OF(pair_record, cells));
    free(cells.items);
    free(sums);
}

static int by_rank_then_largest(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    int order = order_of(a->from, b->from);
    order = order != 0 ? order : order_of(b->amount, a->amount);
    return order != 0 ? order : order_of(a->to, b->to);
}

/* Marks each rank's largest pairs, and then swaps the ends of all pairs. */
static void mark_and_reverse(pair_list *pairs, size_t most)
{
    LIST_SORT(*pairs, by_rank_then_largest);
    double rank = NAN;
    size_t place = 0;
    LIST_EACH (pair, *pairs) {
        place = pair->from == rank ? place + 1 : 0;
        pair->is_kept |= place < most;
        rank = pair->from;
        pair->from = pair->to;
        pair->to = rank;
    }
}

/* Frees the pairs. Returns how many of each rank's largest are written, both from it and to it;
 * not a number if all are. */
static double write_pairs(FILE *page, const char *name, pair_list *pairs, double size)
{
    const size_t most = OPAL_MAX(MOST_PAIRS / 2 / (size_t)size, 2);
    const bool has_too_many = pairs->count > MOST_PAIRS;
    if (has_too_many) {
        mark_and_reverse(pairs, most);
        mark_and_reverse(pairs, most);
        size_t kept = 0;
        LIST_EACH (pair, *pairs) {
            pairs->items[kept] = *pair;
            kept += pair->is_kept;
        }
        pairs->count = kept;
    }
    page_data(page, name, TABLE_OF(pair_record, *pairs));
    free(pairs->items);
    return has_too_many ? (double)most : NAN;
}

void page_peers(FILE *page, const struct profile *profile)
{
    struct layout layout = {.size = floor(fmin(fmax(profile->size, 1), RESULT_MAX_RANKS))};
    LIST_EACH (rank, profile->ranks) {
        layout.size = fmax(layout.size, floor(rank->rank) + 1);
        layout.unlisted_bytes += fmax(rank->sent_elsewhere_bytes, 0);
    }
    layout.each = ceil(layout.size / MOST_GROUPS);
    pair_list waits = {};
    pair_list sends = {};
    LIST_EACH (rank, profile->ranks) {
        add_pairs(&waits, rank->rank, &rank->waited_for, &rank->waited_s, 1e-12, layout.size);
        add_pairs(&sends, rank->rank, &rank->sent_to, &rank->sent_bytes, 0, layout.size);
    }
    write_matrix(page, "wait_matrix", &waits, layout.each);
    write_matrix(page, "send_matrix", &sends, layout.each);
    layout.waits_kept = write_pairs(page, "waits", &waits, layout.size);
    layout.sends_kept = write_pairs(page, "sends", &sends, layout.size);
    page_data(page, "layout",
              (struct table){.record = &layout_record, .items = &layout, .count = 1});
}
