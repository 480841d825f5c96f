/* Walks the outermost object of a JSON text, and hands json-c one member or one row at a time.
 * json-c's own tree of a whole file would take twenty times the file's size. */
#ifndef TOOLS_RESULT_SCAN_H
#define TOOLS_RESULT_SCAN_H

#include <json.h>

#include "tools/result/problem.h"

enum {
    SCAN_MAX_DEPTH = 32,
    SCAN_MAX_VALUE_BYTES = 128 << 20,
};

struct scan {
    const char *bytes; /* a null follows them */
    size_t size;
    size_t at;
    json_tokener *tokener;
    json_object *key;
    bool has_failed;
    struct problem *problem;
};

/* After a failure, which `problem` explains, every step finds nothing. */
struct scan scan_begin(const char *bytes, size_t size, struct problem *problem);

/* The next member's key, which lasts until the next call; null at the end. Its value comes next. */
const char *scan_key(struct scan *scan);

/* The next value, which the caller puts. */
json_object *scan_value(struct scan *scan);

/* Steps into the next value if it is an array; then scan_item says whether an item follows. */
bool scan_array(struct scan *scan);
bool scan_item(struct scan *scan);

void scan_skip_value(struct scan *scan);

/* Frees the scan. False if it has failed. */
bool scan_end(struct scan *scan);

#endif
