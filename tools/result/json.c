#include "tools/result/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "opal/base/arithmetic.h"

json_object *opal_json_new_text(const char *text)
{
    char *clean = NULL;
    size_t length = 0;
    FILE *stream = text != NULL ? open_memstream(&clean, &length) : NULL;
    if (stream == NULL) {
        return NULL;
    }
    opal_write_text(stream, text, OPAL_FORMAT_UTF8);
    json_object *string = fclose(stream) == 0 ? json_object_new_string(clean) : NULL;
    free(clean);
    return string;
}

json_object *opal_json_new_number(double number)
{
    if (!isfinite(number)) {
        return NULL;
    }
    if (number == floor(number) && fabs(number) < 9e18) {
        return json_object_new_int64((int64_t)number);
    }
    return json_object_new_double_s(number, opal_exact(number).text);
}

void opal_json_set_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, opal_json_new_text(text));
}

void opal_json_set_textf(json_object *object, const char *key, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) >= 0) {
        opal_json_set_text(object, key, text);
        free(text);
    }
    va_end(arguments);
}

void opal_json_set_number(json_object *object, const char *key, double number)
{
    json_object_object_add(object, key, opal_json_new_number(number));
}

void opal_json_set_flag(json_object *object, const char *key, bool flag)
{
    json_object_object_add(object, key, json_object_new_boolean(flag));
}

void opal_json_copy(json_object *to, const json_object *from, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        json_object *value = opal_json_get(from, *keys);
        if (value != NULL) {
            json_object_object_add(to, *keys, json_object_get(value));
        }
    }
}

json_object *opal_json_add_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

json_object *opal_json_add_row(json_object *array)
{
    json_object *row = json_object_new_object();
    json_object_array_add(array, row);
    return row;
}

json_object *opal_json_get(const json_object *object, const char *key)
{
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

const char *opal_json_text(const json_object *object, const char *key)
{
    json_object *value = opal_json_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

double opal_json_as_number(const json_object *value)
{
    const json_type type = json_object_get_type(value);
    const double number =
        type == json_type_int || type == json_type_double ? json_object_get_double(value) : NAN;
    return isfinite(number) ? number : NAN;
}

double opal_json_number(const json_object *object, const char *key)
{
    return opal_json_as_number(opal_json_get(object, key));
}

double opal_json_amount(const json_object *object, const char *key)
{
    const double number = opal_json_number(object, key);
    return isnan(number) ? 0 : number;
}

bool opal_json_flag(const json_object *object, const char *key)
{
    const json_object *value = opal_json_get(object, key);
    return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

size_t opal_json_length(const json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *opal_json_at(const json_object *array, size_t index)
{
    return index < opal_json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

static struct opal_cell json_cell(const struct opal_table *table, size_t row, size_t column)
{
    const json_object *object = opal_json_at(table->data, row);
    json_object *value = opal_json_get(object, table->columns[column].key);
    const json_type type = json_object_get_type(value);
    const double depth = column == 0 ? opal_json_amount(object, "depth") : 0;
    return (struct opal_cell){type == json_type_string || type == json_type_boolean
                                  ? json_object_get_string(value)
                                  : NULL,
                              opal_json_as_number(value), (int)fmin(fmax(depth, 0), INT16_MAX)};
}

struct opal_table opal_json_table(const json_object *rows, size_t most_rows,
                                  const struct opal_column *columns)
{
    const size_t length = opal_json_length(rows);
    return (struct opal_table){columns, OPAL_MIN(length, most_rows), json_cell, rows};
}

void opal_json_table_write(FILE *stream, const json_object *rows, size_t most_rows,
                           const struct opal_column *columns, enum opal_format format)
{
    const struct opal_table table = opal_json_table(rows, most_rows, columns);
    opal_table_write(stream, &table, format);
}

json_object *opal_json_from_table(const struct opal_table *table)
{
    json_object *rows = json_object_new_array();
    for (size_t i = 0; i < table->rows; i++) {
        json_object *row = opal_json_add_row(rows);
        for (size_t column = 0; table->columns[column].key != NULL; column++) {
            const struct opal_cell cell = table->cell(table, i, column);
            if (cell.text != NULL) {
                opal_json_set_text(row, table->columns[column].key, cell.text);
            } else if (!isnan(cell.number)) {
                opal_json_set_number(row, table->columns[column].key, cell.number);
            }
        }
    }
    return rows;
}
