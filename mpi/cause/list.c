#include "mpi/cause/list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool cause_list_reserve(struct cause_list *list, size_t count, size_t item_size)
{
    if (count <= list->room) {
        return true;
    }
    const int saved_errno = errno;
    const size_t room = count + count / 2 + 4;
    void *items = realloc(list->items, room * item_size);
    errno = saved_errno;
    if (items != nullptr) {
        list->items = items;
        list->room = room;
    }
    return items != nullptr;
}

bool cause_list_add(struct cause_list *list, const void *item, size_t item_size)
{
    if (!cause_list_reserve(list, list->count + 1, item_size)) {
        return false;
    }
    memcpy((char *)list->items + list->count++ * item_size, item, item_size);
    return true;
}

void cause_list_sort(struct cause_list *list, size_t item_size,
                     int (*compare)(const void *, const void *))
{
    if (list->count > 1) {
        qsort(list->items, list->count, item_size, compare);
    }
}

void cause_list_free(struct cause_list *list)
{
    free(list->items);
    *list = (struct cause_list){};
}
