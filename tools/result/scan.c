#include "tools/result/scan.h"

#include <string.h>

#include "opal/base/arithmetic.h"
#include "tools/base/memory.h"

#define SPACES " \t\r\n"

static void fail(struct scan *scan, const char *what)
{
    if (scan->has_failed) {
        return;
    }
    scan->has_failed = true;
    if (scan->at >= scan->size) {
        problem_is(scan->problem, "it is cut short");
        return;
    }
    size_t line = 1;
    for (size_t i = 0; i < scan->at; i++) {
        line += scan->bytes[i] == '\n';
    }
    problem_is(scan->problem, "line %zu: %s", line, what);
}

/* Steps over the character, if it is the next one but for spaces. */
static bool take(struct scan *scan, char wanted)
{
    scan->at += strspn(scan->bytes + scan->at, SPACES);
    const bool is_there = !scan->has_failed && scan->bytes[scan->at] == wanted;
    scan->at += is_there;
    return is_there;
}

/* Whether the object or array has another member. */
static bool goes_on(struct scan *scan, char opening, char closing)
{
    if (scan->has_failed) {
        return false;
    }
    const bool is_first = scan->bytes[scan->at - 1] == opening;
    const bool has_comma = !is_first && take(scan, ',');
    if (take(scan, closing)) {
        return false;
    }
    if (!is_first && !has_comma) {
        fail(scan, "a comma is missing");
    }
    return !scan->has_failed;
}

struct scan scan_begin(const char *bytes, size_t size, struct problem *problem)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct scan scan = {.bytes = bytes,
                        .size = size,
                        .at = strncmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0,
                        .tokener = memory_checked(json_tokener_new_ex(SCAN_MAX_DEPTH)),
                        .problem = problem};
    if (!take(&scan, '{')) {
        scan.has_failed = true;
        problem_is(problem, scan.at == size ? "it is empty" : "it is not a result in JSON");
    }
    return scan;
}

json_object *scan_value(struct scan *scan)
{
    if (scan->has_failed) {
        return nullptr;
    }
    const size_t rest = scan->size - scan->at;
    json_tokener_reset(scan->tokener);
    json_object *value = json_tokener_parse_ex(scan->tokener, scan->bytes + scan->at,
                                               (int)OPAL_MIN(rest, SCAN_MAX_VALUE_BYTES));
    const enum json_tokener_error error = json_tokener_get_error(scan->tokener);
    scan->at += json_tokener_get_parse_end(scan->tokener);
    if (error != json_tokener_success) {
        fail(scan, error == json_tokener_continue ? "one value is past the limit of 128 MiB"
                                                  : json_tokener_error_desc(error));
    }
    return value;
}

const char *scan_key(struct scan *scan)
{
    json_object_put(scan->key);
    scan->key = nullptr;
    if (!goes_on(scan, '{', '}')) {
        if (scan->at + strspn(scan->bytes + scan->at, SPACES) < scan->size) {
            fail(scan, "text follows the result");
        }
        return nullptr;
    }
    scan->key = scan_value(scan);
    if (!json_object_is_type(scan->key, json_type_string) || !take(scan, ':')) {
        fail(scan, "a name in quotes and a colon must come here");
        return nullptr;
    }
    return json_object_get_string(scan->key);
}

bool scan_array(struct scan *scan)
{
    return take(scan, '[');
}

bool scan_item(struct scan *scan)
{
    return goes_on(scan, '[', ']');
}

void scan_skip_value(struct scan *scan)
{
    if (!scan_array(scan)) {
        json_object_put(scan_value(scan));
        return;
    }
    while (scan_item(scan)) {
        json_object_put(scan_value(scan));
    }
}

bool scan_end(struct scan *scan)
{
    json_object_put(scan->key);
    json_tokener_free(scan->tokener);
    return !scan->has_failed;
}
