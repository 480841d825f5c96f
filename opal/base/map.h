/* A hash table from two words to a pointer, which only grows. Starts zeroed. */
#ifndef OPAL_BASE_MAP_H
#define OPAL_BASE_MAP_H

#include "opal/base/compiler.h"
#include "opal/base/hash.h"

struct opal_map_slot {
    uint64_t first;
    uint64_t second;
    void *value; /* null in an empty slot */
};

struct opal_map {
    struct opal_map_slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
};

OPAL_INLINE struct opal_map_slot *opal_map_slot(const struct opal_map *map, uint64_t first,
                                                uint64_t second)
{
    for (size_t i = opal_hash_mix(first << 20 | first >> 44, second);; i++) {
        struct opal_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (OPAL_LIKELY(slot->first == first && slot->second == second) || slot->value == nullptr) {
            return slot;
        }
    }
}

OPAL_INLINE void *opal_map_find(const struct opal_map *map, uint64_t first, uint64_t second)
{
    return OPAL_LIKELY(map->capacity > 0) ? opal_map_slot(map, first, second)->value : nullptr;
}

/* Finds a value by its owner and its name, which is stored `name_offset` bytes into the value. Also
 * stores the key's second word, for opal_map_add: the name's hash or, after a collision, the next
 * free number. */
void *opal_map_find_name(const struct opal_map *map, const void *owner, const char *name,
                         size_t name_offset, uint64_t *second);

/* A new zeroed value of `size` bytes, with `name` after them unless that is null. Null without
 * memory. Keeps errno. */
void *opal_map_add(struct opal_map *map, uint64_t first, uint64_t second, size_t size,
                   const char *name);

/* A new array of the values, sorted by a qsort comparison, which the caller frees. Without memory,
 * null and a count of 0. */
void **opal_map_sorted(const struct opal_map *map, int (*compare)(const void *, const void *),
                       size_t *count);

/* Frees the values too. */
void opal_map_free(struct opal_map *map);

#endif
