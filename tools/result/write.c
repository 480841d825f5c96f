/* json-c is given one row at a time, so a large result takes no more memory to write.
 * NOLINTBEGIN(misc-no-recursion): records nest only as deeply as their tables do. */
#include "tools/result/write.h"

#include <json.h>
#include <stdlib.h>

#include "opal/text/escape.h"

/* The caller frees it. */
static char *as_utf8(const char *text)
{
    char *clean = nullptr;
    size_t length = 0;
    FILE *stream = memory_checked(open_memstream(&clean, &length));
    opal_write_text(stream, text, OPAL_FORMAT_UTF8);
    return memory_checked(fclose(stream) == 0 ? clean : nullptr);
}

static json_object *new_text(const char *text)
{
    char *clean = as_utf8(text);
    json_object *value = memory_checked(json_object_new_string(clean));
    free(clean);
    return value;
}

static json_object *new_number(double number, unsigned traits)
{
    if (!isfinite(number)) {
        return nullptr;
    }
    if (traits & FIELD_PRECISE) {
        return memory_checked(json_object_new_double(number));
    }
    const bool is_whole = number == floor(number) && fabs(number) < 9e18;
    return memory_checked(is_whole ? json_object_new_int64((int64_t)number)
                                   : json_object_new_double_s(number, opal_exact(number).text));
}

static bool is_written(const struct field *field, const void *item)
{
    const void *value = field_in(field, item);
    if (field->traits & (FIELD_UNSAVED | FIELD_ALWAYS | FIELD_REQUIRED)) {
        return !(field->traits & FIELD_UNSAVED);
    }
    switch (field->type) {
    case FIELD_NUMBER:
        return isfinite(*(const double *)value);
    case FIELD_TEXT:
        return *(char *const *)value != nullptr;
    case FIELD_FLAG:
        return *(const enum flag *)value != FLAG_UNKNOWN;
    case FIELD_OBJECT:
        return true;
    default:
        return ((const struct list *)value)->count > 0;
    }
}

static json_object *new_value(const struct field *field, const void *value);

static json_object *new_record(const struct record *record, const void *item)
{
    json_object *object = memory_checked(json_object_new_object());
    FIELD_EACH (field, record) {
        if (is_written(field, item)) {
            json_object_object_add_ex(object, field->key, new_value(field, field_in(field, item)),
                                      JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
        }
    }
    return object;
}

static json_object *new_variables(const variable_list *variables)
{
    json_object *object = memory_checked(json_object_new_object());
    LIST_EACH (variable, *variables) {
        char *name = as_utf8(variable->name);
        json_object_object_add(object, name, new_text(variable->value));
        free(name);
    }
    return object;
}

static json_object *new_item(const struct field *field, const struct list *list, size_t index)
{
    switch (field->type) {
    case FIELD_NUMBERS:
        return new_number(((const double *)list->items)[index], field->traits);
    case FIELD_TEXTS:
        return new_text(((char *const *)list->items)[index]);
    default:
        return new_record(field->record, (char *)list->items + index * field->record->size);
    }
}

/* json-c's null is a null pointer. */
static json_object *new_value(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_NUMBER:
        return new_number(*(const double *)value, field->traits);
    case FIELD_TEXT:
        return *(char *const *)value != nullptr ? new_text(*(char *const *)value) : nullptr;
    case FIELD_FLAG:
        return *(const enum flag *)value != FLAG_UNKNOWN
                   ? memory_checked(json_object_new_boolean(*(const enum flag *)value == FLAG_YES))
                   : nullptr;
    case FIELD_VARIABLES:
        return new_variables(value);
    case FIELD_OBJECT:
        return new_record(field->record, value);
    default: {
        json_object *array = memory_checked(json_object_new_array());
        for (size_t i = 0; i < ((const struct list *)value)->count; i++) {
            json_object_array_add(array, new_item(field, value, i));
        }
        return array;
    }
    }
}
/* NOLINTEND(misc-no-recursion) */

static void write_and_free(FILE *stream, json_object *value)
{
    const int flags = JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    fputs(memory_checked((void *)json_object_to_json_string_ext(value, flags)), stream);
    json_object_put(value);
}

static void write_fields(FILE *stream, const struct record *record, const void *item)
{
    FIELD_EACH (field, record) {
        if (!is_written(field, item)) {
            continue;
        }
        const struct list *rows = field->type == FIELD_ROWS ? field_in(field, item) : nullptr;
        fprintf(stream, ",\n  \"%s\": ", field->key);
        if (rows == nullptr || rows->count == 0) {
            write_and_free(stream, new_value(field, field_in(field, item)));
            continue;
        }
        for (size_t i = 0; i < rows->count; i++) {
            fputs(i == 0 ? "[\n    " : ",\n    ", stream);
            write_and_free(stream, new_item(field, rows, i));
        }
        fputs("\n  ]", stream);
    }
}

void result_write(FILE *stream, const struct result *result)
{
    const struct result_type *type = &result_types[result->kind];
    fprintf(stream, "{\n  \"format\": %d,\n  \"kind\": \"%s\"", RESULT_FORMAT, type->name);
    write_fields(stream, &origin_record, &result->origin);
    write_fields(stream, type->record, &result->body);
    fputs("\n}\n", stream);
}
