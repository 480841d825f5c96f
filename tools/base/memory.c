#include "tools/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void memory_run_out(void)
{
    fputs("wtime: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *memory_checked(void *memory)
{
    if (memory == nullptr) {
        memory_run_out();
    }
    return memory;
}

void *memory_allocate(size_t count, size_t size)
{
    return memory_checked(calloc(count > 0 ? count : 1, size));
}

char *memory_format(const char *format, ...)
{
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(length >= 0 ? text : nullptr);
}

char *memory_copy_text(const char *text)
{
    return text != nullptr ? memory_checked(strdup(text)) : nullptr;
}

void list_reserve(struct list *list, size_t count, size_t item_size)
{
    if (count > list->capacity) {
        list->capacity = count;
        list->items = memory_checked(realloc(list->items, count * item_size));
    }
}

void *list_add(struct list *list, size_t item_size)
{
    if (list->count == list->capacity) {
        list_reserve(list, list->capacity + list->capacity / 2 + 2, item_size);
    }
    return memset((char *)list->items + list->count++ * item_size, 0, item_size);
}

void list_sort(struct list *list, size_t item_size, int (*compare)(const void *, const void *))
{
    if (list->count > 1) {
        qsort(list->items, list->count, item_size, compare);
    }
}
