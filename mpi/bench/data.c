/* The data that -c sends, and what each rank should then receive. */
#include "mpi/bench/data.h"

#include <string.h>

#include "opal/base/arithmetic.h"
#include "opal/base/hash.h"

int64_t bench_send_blocks(const struct bench_call *call)
{
    if (!(call->flow & BENCH_MOVES) ||
        ((call->flow & BENCH_FROM_ROOT) && call->rank != call->root)) {
        return 0;
    }
    return call->flow & BENCH_SENDS_EACH ? call->ranks : 1;
}

int64_t bench_receive_blocks(const struct bench_call *call)
{
    if (!(call->flow & BENCH_MOVES) ||
        (call->flow & (call->rank == call->root ? BENCH_ONE_BUFFER : BENCH_TO_ROOT))) {
        return 0;
    }
    return call->flow & BENCH_RECEIVES_EACH ? call->ranks : 1;
}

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

static int64_t expected_value(const struct bench_call *call, uint64_t round, int block,
                              int64_t element)
{
    const unsigned flow = call->flow;
    const int64_t index =
        (flow & BENCH_SENDS_EACH ? (int64_t)call->rank * call->count : 0) + element;
    if (!(flow & BENCH_REDUCES)) {
        const int source = flow & BENCH_FROM_ROOT    ? call->root
                           : flow & BENCH_ROUND_TRIP ? 1 - call->rank
                                                     : block;
        return sent_value(call, round, source, index);
    }
    const int sources = flow & BENCH_BELOW_SELF   ? call->rank
                        : flow & BENCH_UP_TO_SELF ? call->rank + 1
                                                  : call->ranks;
    int64_t value = sent_value(call, round, 0, index);
    for (int source = 1; source < sources; source++) {
        value = reduce(call, value, sent_value(call, round, source, index));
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

void bench_fill(const struct bench_call *call, uint64_t round)
{
    const int64_t elements = bench_send_blocks(call) * call->count;
    for (int64_t i = 0; i < elements; i++) {
        encode(&call->type, sent_value(call, round, call->rank, i),
               call->send + i * call->type.size);
    }
    /* No right value has these bytes. */
    memset(call->receive, 0x7e,
           (size_t)(bench_receive_blocks(call) * call->count * call->type.size));
}

bool bench_received_right(const struct bench_call *call, uint64_t round)
{
    /* MPI leaves rank 0's result of an exclusive scan undefined. */
    const int64_t blocks =
        (call->flow & BENCH_BELOW_SELF) && call->rank == 0 ? 0 : bench_receive_blocks(call);
    const char *received = call->receive;
    for (int block = 0; block < blocks; block++) {
        for (int64_t i = 0; i < call->count; i++, received += call->type.size) {
            union {
                int whole;
                long wide;
                float single;
                double real;
            } expected;
            encode(&call->type, expected_value(call, round, block, i), &expected);
            if (memcmp(received, &expected, (size_t)call->type.size) != 0) {
                return false;
            }
        }
    }
    return true;
}
