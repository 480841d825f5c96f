/* Memory for the command. Where there is none left, these end the process with a message. */
#ifndef TOOLS_BASE_MEMORY_H
#define TOOLS_BASE_MEMORY_H

#include <stddef.h>

#include "opal/base/compiler.h"

#define MEMORY_NEVER_NULL __attribute__((returns_nonnull))

[[noreturn]] void memory_run_out(void);

/* For memory that another library has allocated: returns it, or ends the process if it is null. */
void *memory_checked(void *memory) MEMORY_NEVER_NULL;

/* memory_allocate zeroes its result. The caller frees what these three return. */
void *memory_allocate(size_t count, size_t size) MEMORY_NEVER_NULL;
char *memory_format(const char *format, ...) OPAL_PRINTF(1, 2) MEMORY_NEVER_NULL;
char *memory_copy_text(const char *text); /* null for null */

/* An array that grows. Starts zeroed. */
struct list {
    void *items;
    size_t count;
    size_t capacity;
};

#define LIST_OF(type)                                                                              \
    union {                                                                                        \
        struct list any;                                                                           \
        struct {                                                                                   \
            type *items;                                                                           \
            size_t count;                                                                          \
        };                                                                                         \
    }

/* Makes room for so many items in all. */
void list_reserve(struct list *list, size_t count, size_t item_size);

/* Returns a new zeroed item at the end. Earlier items may move. */
void *list_add(struct list *list, size_t item_size) MEMORY_NEVER_NULL;
#define LIST_ADD(list) ((typeof((list).items))list_add(&(list).any, sizeof *(list).items))

void list_sort(struct list *list, size_t item_size, int (*compare)(const void *, const void *));
#define LIST_SORT(list, compare) list_sort(&(list).any, sizeof *(list).items, compare)

/* Declares `item`, a pointer to each item in turn. */
#define LIST_EACH(item, list)                                                                      \
    for (typeof(*(list).items) *item = (list).count > 0 ? (list).items : nullptr; item != nullptr; \
         item = item + 1 < (list).items + (list).count ? item + 1 : nullptr)

/* For sorting: negative if a is less than b, positive if it is greater. */
static inline int order_of(double a, double b)
{
    return (a > b) - (a < b);
}

#endif
