/* Arrays that grow, for code inside a rank: it must go on when memory runs out. */
#ifndef MPI_CAUSE_LIST_H
#define MPI_CAUSE_LIST_H

#include <stddef.h>

/* Starts zeroed. */
struct cause_list {
    void *items;
    size_t count;
    size_t room;
};

#define CAUSE_LIST_OF(type)                                                                        \
    union {                                                                                        \
        struct cause_list any;                                                                     \
        struct {                                                                                   \
            type *items;                                                                           \
            size_t count;                                                                          \
        };                                                                                         \
    }

/* Makes room for this many items in all. False without memory. Keeps errno. */
bool cause_list_reserve(struct cause_list *list, size_t count, size_t item_size);

/* Appends a copy of the item. False without memory. */
bool cause_list_add(struct cause_list *list, const void *item, size_t item_size);
#define CAUSE_ADD(list, item)                                                                      \
    cause_list_add(&(list).any, 1 ? (item) : (list).items, sizeof *(list).items)

void cause_list_sort(struct cause_list *list, size_t item_size,
                     int (*compare)(const void *, const void *));
#define CAUSE_SORT(list, compare) cause_list_sort(&(list).any, sizeof *(list).items, compare)

void cause_list_free(struct cause_list *list);

/* Declares `item`, a pointer to each item in turn. */
#define CAUSE_EACH(item, list)                                                                     \
    for (typeof(*(list).items) *item = (list).count > 0 ? (list).items : nullptr; item != nullptr; \
         item = item + 1 < (list).items + (list).count ? item + 1 : nullptr)

/* Sets `index` to the first from `low` up to `high` for which `is_past` holds, or to `high`. Once
 * it holds for one index, it must hold for all later ones. */
#define CAUSE_SEARCH(index, low, high, is_past)                                                    \
    do {                                                                                           \
        size_t search_low = (low);                                                                 \
        for (size_t search_high = (high); search_low < search_high;) {                             \
            index = search_low + (search_high - search_low) / 2;                                   \
            if (is_past) {                                                                         \
                search_high = index;                                                               \
            } else {                                                                               \
                search_low = index + 1;                                                            \
            }                                                                                      \
        }                                                                                          \
        index = search_low;                                                                        \
    } while (0)

/* For sorting: returns from the comparison if these two differ. */
#define CAUSE_ORDER_BY(a, b)                                                                       \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }

#endif
