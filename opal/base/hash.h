#ifndef OPAL_BASE_HASH_H
#define OPAL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Multiplying by 2^64 over the golden ratio mixes into the high bits; the shift folds those back
 * into the low ones. */
static inline uint64_t opal_hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t opal_hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = size;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = opal_hash_mix(hash, word);
    }
    if (next != bytes) {
        memcpy(&word, next + size - sizeof word, sizeof word); /* overlaps what went before */
    } else {
        for (; size > 0; size--) {
            word = word << 8 | *next++;
        }
    }
    return opal_hash_mix(opal_hash_mix(hash, word), 0);
}

#endif
