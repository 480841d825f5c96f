#include "opal/base/map.h"

#include <errno.h>
#include <stdlib.h>

void *opal_map_find_name(const struct opal_map *map, const void *owner, const char *name,
                         size_t name_offset, uint64_t *second)
{
    for (*second = opal_hash_bytes(name, strlen(name));; ++*second) {
        char *value = opal_map_find(map, (uintptr_t)owner, *second);
        if (value == nullptr || strcmp(value + name_offset, name) == 0) {
            return value;
        }
    }
}

static bool make_room(struct opal_map *map)
{
    if (2 * map->count < map->capacity) {
        return true;
    }
    const size_t capacity = map->capacity > 0 ? 2 * map->capacity : 64;
    const struct opal_map larger = {calloc(capacity, sizeof *map->slots), capacity, map->count};
    if (larger.slots == nullptr) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value != nullptr) {
            *opal_map_slot(&larger, map->slots[i].first, map->slots[i].second) = map->slots[i];
        }
    }
    free(map->slots);
    *map = larger;
    return true;
}

void *opal_map_add(struct opal_map *map, uint64_t first, uint64_t second, size_t size,
                   const char *name)
{
    const int saved_errno = errno;
    const size_t name_size = name != nullptr ? strlen(name) + 1 : 0;
    char *value = make_room(map) ? calloc(1, size + name_size + sizeof(void *)) : nullptr;
    errno = saved_errno;
    if (value == nullptr) {
        return nullptr;
    }
    if (name != nullptr) {
        memcpy(value + size, name, name_size);
    }
    *opal_map_slot(map, first, second) = (struct opal_map_slot){first, second, value};
    map->count++;
    return value;
}

void **opal_map_sorted(const struct opal_map *map, int (*compare)(const void *, const void *),
                       size_t *count)
{
    void **values = malloc((map->count + 1) * sizeof *values);
    *count = 0;
    if (values == nullptr) {
        return nullptr;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value != nullptr) {
            values[(*count)++] = map->slots[i].value;
        }
    }
    qsort(values, *count, sizeof *values, compare);
    return values;
}

void opal_map_free(struct opal_map *map)
{
    for (size_t i = 0; i < map->capacity; i++) {
        free(map->slots[i].value);
    }
    free(map->slots);
    *map = (struct opal_map){};
}
