/* NOLINTBEGIN(misc-no-recursion): records nest only as deeply as their tables do. */
#include "tools/result/record.h"

#include <stdlib.h>
#include <string.h>

#define RECORD struct variable
static const struct field variable_fields[] = {
    {FIELD(name, TEXT)}, {FIELD(value, TEXT)}, FIELDS_END};

/* The items of a list as records, so that one loop serves every kind of list. Null for no list. */
static const struct record *items_of(const struct field *field)
{
    static const struct field number_fields[] = {{.key = "", .type = FIELD_NUMBER}, FIELDS_END};
    static const struct field text_fields[] = {{.key = "", .type = FIELD_TEXT}, FIELDS_END};
    static const struct record number = {sizeof(double), number_fields};
    static const struct record text = {sizeof(char *), text_fields};
    static const struct record variable = {sizeof(struct variable), variable_fields};
    switch (field->type) {
    case FIELD_NUMBERS:
        return &number;
    case FIELD_TEXTS:
        return &text;
    case FIELD_VARIABLES:
        return &variable;
    case FIELD_ROWS:
        return field->record;
    default:
        return nullptr;
    }
}

void record_clear(const struct record *record, void *item)
{
    memset(item, 0, record->size);
    FIELD_EACH (field, record) {
        if (field->type == FIELD_NUMBER) {
            *(double *)field_in(field, item) = NAN;
        } else if (field->type == FIELD_OBJECT) {
            record_clear(field->record, field_in(field, item));
        }
    }
}

void *record_append(const struct record *record, struct list *list)
{
    void *item = list_add(list, record->size);
    record_clear(record, item);
    return item;
}

static void copy_list(const struct record *record, struct list *to, const struct list *from)
{
    *to = (struct list){};
    list_reserve(to, from->count, record->size);
    for (size_t i = 0; i < from->count; i++) {
        record_copy(record, list_add(to, record->size), (char *)from->items + i * record->size);
    }
}

void record_copy(const struct record *record, void *to, const void *from)
{
    memcpy(to, from, record->size);
    FIELD_EACH (field, record) {
        void *value = field_in(field, to);
        if (field->type == FIELD_TEXT) {
            *(char **)value = memory_copy_text(*(char **)value);
        } else if (field->type == FIELD_OBJECT) {
            record_copy(field->record, value, field_in(field, from));
        } else if (items_of(field) != nullptr) {
            copy_list(items_of(field), value, field_in(field, from));
        }
    }
}

static void add_numbers(number_list *to, const number_list *from)
{
    for (size_t i = 0; i < from->count; i++) {
        double *sum = i < to->count ? &to->items[i] : LIST_ADD(*to);
        *sum += fmax(from->items[i], 0);
    }
}

void record_add(const struct record *record, void *to, const void *from)
{
    FIELD_EACH (field, record) {
        if (!(field->traits & (FIELD_SUMMED | FIELD_GREATEST))) {
            continue;
        }
        if (field->type == FIELD_NUMBERS) {
            add_numbers(field_in(field, to), field_in(field, from));
            continue;
        }
        double *total = field_in(field, to);
        const double more = or_zero(*(const double *)field_in(field, from));
        *total = field->traits & FIELD_SUMMED ? or_zero(*total) + more : fmax(*total, more);
    }
}

void record_free_list(const struct record *record, struct list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        record_free(record, (char *)list->items + i * record->size);
    }
    free(list->items);
    *list = (struct list){};
}

void record_free(const struct record *record, void *item)
{
    FIELD_EACH (field, record) {
        void *value = field_in(field, item);
        if (field->type == FIELD_TEXT) {
            free(*(char **)value);
        } else if (field->type == FIELD_OBJECT) {
            record_free(field->record, value);
        } else if (items_of(field) != nullptr) {
            record_free_list(items_of(field), value);
        }
    }
    record_clear(record, item);
}
/* NOLINTEND(misc-no-recursion) */
