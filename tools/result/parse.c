/* NOLINTBEGIN(misc-no-recursion): records nest only as deeply as their tables do. */
#include "tools/result/parse.h"

#include <stdlib.h>
#include <string.h>

#include "tools/result/derive.h"
#include "tools/result/scan.h"

static double number_of(const json_object *value)
{
    const json_type type = json_object_get_type(value);
    const double number =
        type == json_type_int || type == json_type_double ? json_object_get_double(value) : NAN;
    return isfinite(number) ? number : NAN;
}

static const char *text_of(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : nullptr;
}

static const struct field *find_field(const struct record *record, const char *key)
{
    FIELD_EACH (field, record) {
        if (*field->key == *key && strcmp(field->key, key) == 0) {
            return field->traits & FIELD_UNSAVED ? nullptr : field;
        }
    }
    return nullptr;
}

static void take_value(const struct field *field, json_object *source, void *value);

static void take_record(const struct record *record, json_object *source, void *item)
{
    if (!json_object_is_type(source, json_type_object)) {
        return;
    }
    json_object_object_foreach (source, key, member) {
        const struct field *field = find_field(record, key);
        if (field != nullptr) {
            take_value(field, member, field_in(field, item));
        }
    }
}

static void take_variables(json_object *source, variable_list *variables)
{
    if (!json_object_is_type(source, json_type_object)) {
        return;
    }
    json_object_object_foreach (source, name, member) {
        *LIST_ADD(*variables) =
            (struct variable){memory_copy_text(name), memory_copy_text(or_empty(text_of(member)))};
    }
}

static void take_list(const struct field *field, json_object *source, void *list)
{
    const size_t count =
        json_object_is_type(source, json_type_array) ? json_object_array_length(source) : 0;
    if (field->type == FIELD_NUMBERS) {
        list_reserve(list, count, sizeof(double));
    }
    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(source, i);
        if (field->type == FIELD_NUMBERS) {
            *LIST_ADD(*(number_list *)list) = number_of(item);
        } else if (field->type == FIELD_TEXTS) {
            *LIST_ADD(*(text_list *)list) = memory_copy_text(or_empty(text_of(item)));
        } else {
            take_record(field->record, item, record_append(field->record, list));
        }
    }
}

static void take_value(const struct field *field, json_object *source, void *value)
{
    switch (field->type) {
    case FIELD_NUMBER:
        *(double *)value = number_of(source);
        break;
    case FIELD_TEXT:
        free(*(char **)value);
        *(char **)value = memory_copy_text(text_of(source));
        break;
    case FIELD_FLAG:
        *(enum flag *)value = json_object_is_type(source, json_type_boolean)
                                  ? flag_of(json_object_get_boolean(source))
                                  : FLAG_UNKNOWN;
        break;
    case FIELD_VARIABLES:
        take_variables(source, value);
        break;
    case FIELD_OBJECT:
        take_record(field->record, source, value);
        break;
    default:
        take_list(field, source, value);
    }
}
/* NOLINTEND(misc-no-recursion) */

static bool check_row(const struct field *list, size_t index, const void *row,
                      struct problem *problem)
{
    FIELD_EACH (field, list->record) {
        const void *value = field_in(field, row);
        const double most = field->traits & FIELD_RANK ? RESULT_MAX_RANKS : 0x1p64;
        if (!(field->traits & FIELD_REQUIRED)) {
            continue;
        }
        if (field->type == FIELD_TEXT && *(char *const *)value == nullptr) {
            return problem_is(problem, "%s[%zu].%s is not a text", list->key, index, field->key);
        }
        if (field->type == FIELD_NUMBER &&
            !(*(const double *)value >= 0 && *(const double *)value <= most)) {
            return problem_is(problem, "%s[%zu].%s is not a number from 0 to %.0f", list->key,
                              index, field->key, most);
        }
    }
    return true;
}

static void take_rows(struct scan *scan, const struct field *field, struct list *rows)
{
    while (scan_item(scan)) {
        json_object *source = scan_value(scan);
        void *row = record_append(field->record, rows);
        take_record(field->record, source, row);
        json_object_put(source);
        scan->has_failed =
            scan->has_failed || !check_row(field, rows->count - 1, row, scan->problem);
    }
}

static bool take_members(struct scan scan, struct result *result)
{
    const struct record *body = result_types[result->kind].record;
    uint64_t lists_seen = 0;
    for (const char *key = nullptr; (key = scan_key(&scan)) != nullptr;) {
        const struct field *own = find_field(body, key);
        const struct field *field = own != nullptr ? own : find_field(&origin_record, key);
        if (field == nullptr) {
            scan_skip_value(&scan);
        } else if (own != nullptr && own->type == FIELD_ROWS && scan_array(&scan)) {
            lists_seen |= UINT64_C(1) << (own - body->fields);
            take_rows(&scan, own, field_in(own, &result->body));
        } else {
            json_object *source = scan_value(&scan);
            void *owner = own != nullptr ? (void *)&result->body : (void *)&result->origin;
            take_value(field, field->type != FIELD_ROWS ? source : nullptr, field_in(field, owner));
            json_object_put(source);
        }
    }
    if (!scan_end(&scan)) {
        return false;
    }
    FIELD_EACH (field, body) {
        if ((field->traits & FIELD_REQUIRED) && !(lists_seen >> (field - body->fields) & 1)) {
            return problem_is(scan.problem, "it has no list \"%s\"", field->key);
        }
    }
    return true;
}

/* wtime writes these two first, but a tool that sorts keys does not. */
static bool find_kind(struct scan scan, enum result_kind *kind)
{
    double format = NAN;
    char name[41] = "";
    for (const char *key = nullptr;
         (isnan(format) || *name == '\0') && (key = scan_key(&scan)) != nullptr;) {
        if (strcmp(key, "format") != 0 && strcmp(key, "kind") != 0) {
            scan_skip_value(&scan);
            continue;
        }
        json_object *value = scan_value(&scan);
        if (*key == 'f') {
            format = number_of(value);
        } else {
            snprintf(name, sizeof name, "%s", or_empty(text_of(value)));
        }
        json_object_put(value);
    }
    if (!scan_end(&scan)) {
        return false;
    }
    if (format > RESULT_FORMAT) {
        return problem_is(scan.problem,
                          "it has format %g, from a later wtime; this one reads format %d", format,
                          RESULT_FORMAT);
    }
    if (format != RESULT_FORMAT) {
        return problem_is(scan.problem, "it is not a wtime result: it has no \"format\": %d",
                          RESULT_FORMAT);
    }
    for (*kind = 0; *kind < RESULT_KINDS; ++*kind) {
        if (strcmp(name, result_types[*kind].name) == 0) {
            return true;
        }
    }
    return problem_is(scan.problem,
                      "its kind is \"%s\", not bench, profile, compare, health, tune or info",
                      name);
}

bool result_parse(const char *bytes, size_t size, struct result *result, struct problem *problem)
{
    enum result_kind kind = RESULT_KINDS;
    if (!find_kind(scan_begin(bytes, size, problem), &kind)) {
        return false;
    }
    result_clear(result, kind);
    if (!take_members(scan_begin(bytes, size, problem), result)) {
        result_free(result);
        return false;
    }
    if (kind == RESULT_PROFILE) {
        profile_derive(&result->profile);
    }
    return true;
}
