/* Gives each different text an id: 0, 1, 2 and so on, in order of first appearance. */
#ifndef TOOLS_BASE_INDEX_H
#define TOOLS_BASE_INDEX_H

#include "opal/base/map.h"

/* Starts zeroed. */
struct index {
    struct opal_map by_text;
};

#define INDEX_ABSENT SIZE_MAX

size_t index_find(const struct index *index, const char *text);

/* The text's id. It is new if it equals the number of texts that there were before. */
size_t index_add(struct index *index, const char *text);

void index_free(struct index *index);

#endif
