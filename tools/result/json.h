/* Results are json-c objects. These helpers build, read and tabulate them; readers take a missing
 * or mistyped field as absent, so they are safe on any file. */
#ifndef TOOLS_RESULT_JSON_H
#define TOOLS_RESULT_JSON_H

#include <json.h>
#include <stdbool.h>

#include "opal/base/compiler.h"
#include "opal/text/table.h"

/* A string made valid UTF-8, and a number in its shortest fair form. Null text and not a number
 * become null. */
json_object *opal_json_new_text(const char *text);
json_object *opal_json_new_number(double number);

void opal_json_set_text(json_object *object, const char *key, const char *text);
void opal_json_set_textf(json_object *object, const char *key, const char *format, ...)
    OPAL_PRINTF(3, 4);
void opal_json_set_number(json_object *object, const char *key, double number);
void opal_json_set_flag(json_object *object, const char *key, bool flag);

/* Each key of a list that null ends, if `from` has it. */
void opal_json_copy(json_object *to, const json_object *from, const char *const *keys);

/* These return the new member, which its parent owns. */
json_object *opal_json_add_array(json_object *object, const char *key);
json_object *opal_json_add_row(json_object *array);

json_object *opal_json_get(const json_object *object, const char *key);
const char *opal_json_text(const json_object *object, const char *key); /* or "" */
double opal_json_as_number(const json_object *value);                   /* or not a number */
double opal_json_number(const json_object *object, const char *key);    /* or not a number */
double opal_json_amount(const json_object *object, const char *key);    /* or 0 */
bool opal_json_flag(const json_object *object, const char *key);
size_t opal_json_length(const json_object *array); /* 0 if it is no array */
json_object *opal_json_at(const json_object *array, size_t index);

/* The first rows of an array of objects, by the columns' keys. A "depth" indents the first cell. */
struct opal_table opal_json_table(const json_object *rows, size_t most_rows,
                                  const struct opal_column *columns);
void opal_json_table_write(FILE *stream, const json_object *rows, size_t most_rows,
                           const struct opal_column *columns, enum opal_format format);

/* The other way: a new array of objects, without the empty cells. */
json_object *opal_json_from_table(const struct opal_table *table);

#endif
