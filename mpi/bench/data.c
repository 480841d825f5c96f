#include "mpi/bench/data.h"

#include <string.h>

#include "opal/base/arithmetic.h"
#include "opal/base/hash.h"

/* Small whole numbers, which every type holds and reduces exactly, in any order. */
static int64_t sent_value(const struct bench_call *call, uint64_t round, int rank, int64_t index)
{
    const uint64_t hash =
        opal_hash_mix(opal_hash_mix(round << 32, (uint64_t)rank), (uint64_t)index);
    if (call->reduction.kind == BENCH_PROD && index % call->ranks != rank) {
        return hash & 1 ? 1 : -1;
    }
    return (int64_t)(hash % 100) + 1;
}

static int64_t reduce(const struct bench_call *call, int64_t a, int64_t b)
{
    switch (call->reduction.kind) {
    case BENCH_SUM:
        return a + b;
    case BENCH_PROD:
        return a * b;
    case BENCH_MIN:
        return OPAL_MIN(a, b);
    case BENCH_MAX:
        return OPAL_MAX(a, b);
    case BENCH_BAND:
        return a & b;
    case BENCH_BOR:
        return a | b;
    default:
        return a ^ b;
    }
}

static int64_t expected_value(const struct bench_call *call, uint64_t round,
                              struct bench_source source, int64_t element)
{
    const int64_t index = source.first_element + element;
    int64_t value = sent_value(call, round, source.rank, index);
    for (int other = 1; other <= source.others; other++) {
        const int rank = source.rank + other * OPAL_MAX(source.stride, 1);
        value = reduce(call, value, sent_value(call, round, rank, index));
    }
    return value;
}

static void encode(const struct bench_type *type, int64_t value, void *element)
{
    switch (type->kind) {
    case BENCH_BYTE:
        *(signed char *)element = (signed char)value;
        break;
    case BENCH_INT:
        *(int *)element = (int)value;
        break;
    case BENCH_LONG:
        *(long *)element = (long)value;
        break;
    case BENCH_FLOAT:
        *(float *)element = (float)value;
        break;
    default:
        *(double *)element = (double)value;
    }
}

void bench_write(const struct bench_call *call, uint64_t round, char *buffer, int64_t elements)
{
    for (int64_t i = 0; i < elements; i++) {
        encode(&call->type, sent_value(call, round, call->rank, i), buffer + i * call->type.size);
    }
}

void bench_spoil(const struct bench_call *call, char *buffer, int64_t elements)
{
    memset(buffer, 0x7e, (size_t)(elements * call->type.size));
}

bool bench_holds(const struct bench_call *call, uint64_t round, const char *block,
                 struct bench_source source)
{
    for (int64_t i = 0; i < call->count; i++, block += call->type.size) {
        union {
            int whole;
            long wide;
            float single;
            double real;
        } expected;
        encode(&call->type, expected_value(call, round, source, i), &expected);
        if (memcmp(block, &expected, (size_t)call->type.size) != 0) {
            return false;
        }
    }
    return true;
}
