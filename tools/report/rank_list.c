#include "tools/report/rank_list.h"

void rank_list_write_rest(FILE *stream, size_t named, size_t count)
{
    if (named > LIST_MOST_NAMED) {
        fprintf(stream, ", ... (%zu in all)", count);
    }
}

void rank_list_write(FILE *stream, const number_list *ranks)
{
    size_t named = 0;
    for (size_t first = 0, end = 0; first < ranks->count; first = end) {
        for (end = first + 1;
             end < ranks->count && ranks->items[end] == ranks->items[end - 1] + 1;) {
            end++;
        }
        if (named++ < LIST_MOST_NAMED) {
            fprintf(stream, "%s%.0f", named > 1 ? ", " : "", ranks->items[first]);
            if (end - first > 1) {
                fprintf(stream, "%s%.0f", ranks->count > 2 ? "-" : " and ", ranks->items[end - 1]);
            }
        }
    }
    rank_list_write_rest(stream, named, ranks->count);
}
