/* Maps for the command, whose keys may be numbers from a file. */
#ifndef TOOLS_BASE_MAP_H
#define TOOLS_BASE_MAP_H

#include <math.h>

#include "opal/base/map.h"
#include "tools/base/memory.h"

/* Any number that is no id or rank, such as an unknown one, gets this key. */
#define MAP_NO_KEY UINT64_MAX

static inline uint64_t map_key(double number)
{
    return number >= 0 && number < 0x1p63 ? (uint64_t)number : MAP_NO_KEY;
}

/* The value under that key, which is added, zeroed, if it is not there. */
static inline void *map_at(struct opal_map *map, uint64_t first, uint64_t second, size_t size)
{
    void *value = opal_map_find(map, first, second);
    return value != nullptr ? value
                            : memory_checked(opal_map_add(map, first, second, size, nullptr));
}
#define MAP_AT(type, map, first, second) ((type *)map_at(&(map), first, second, sizeof(type)))

/* For maps from one id to another. An id that is not there gives an unknown one. */
static inline void map_set_id(struct opal_map *map, double id, double other)
{
    if (map_key(id) != MAP_NO_KEY) {
        *MAP_AT(double, *map, 0, map_key(id)) = other;
    }
}

static inline double map_id(const struct opal_map *map, double id)
{
    const double *other = opal_map_find(map, 0, map_key(id));
    return other != nullptr ? *other : NAN;
}

/* Declares `item`, a pointer to each value in turn, in no order. */
#define MAP_EACH(type, item, map)                                                                  \
    for (size_t item##_slot = 0; item##_slot < (map).capacity; item##_slot++)                      \
        for (type *item = (map).slots[item##_slot].value; item != nullptr; item = nullptr)

#endif
