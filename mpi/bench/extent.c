#include "mpi/bench/extent.h"

#include <math.h>

#include "mpi/bench/names.h"
#include "opal/base/arithmetic.h"

bool bench_can_be_in_place(unsigned flow)
{
    return (flow & BENCH_COLLECTIVE) && (flow & BENCH_MOVES) && !(flow & BENCH_ONE_BUFFER);
}

struct bench_call bench_describe(const struct bench_settings *settings,
                                 const struct bench_choice *choice, int ranks, int rank)
{
    const unsigned flow = choice->operation->flow;
    const int in_group = flow & BENCH_PAIRED ? ranks : ranks / (int)settings->groups;
    return (struct bench_call){.rank = rank % in_group,
                               .ranks = in_group,
                               .root = (int)settings->root,
                               .flow = flow,
                               .type = bench_type_for(settings, flow),
                               .reduction = settings->reduction,
                               .messages = flow & BENCH_STREAMS ? (int)settings->window : 1,
                               .dimensions = (int)settings->dimensions,
                               .is_in_place = settings->is_in_place && bench_can_be_in_place(flow),
                               .rotates =
                                   settings->rotates && (flow & (BENCH_FROM_ROOT | BENCH_TO_ROOT)),
                               .request = MPI_REQUEST_NULL};
}

struct bench_series bench_ranks_of(const struct bench_settings *settings,
                                   const struct bench_choice *choice)
{
    const unsigned flow = choice->operation->flow;
    if (!(flow & BENCH_PAIRED)) {
        return settings->rank_counts;
    }
    struct bench_series counts = settings->pair_counts;
    if (counts.count == 0) {
        bench_series_add(&counts, flow & BENCH_ALL_PAIRS ? settings->world_size / 2 : 1);
    }
    for (size_t i = 0; i < counts.count; i++) {
        counts.values[i] *= 2;
    }
    return counts;
}

/* Computes in doubles, so that no size that the user types can overflow. `call` is the root's,
 * which needs the most memory. */
static enum bench_limit limit_of(const struct bench_settings *settings,
                                 const struct bench_choice *choice, const struct bench_call *call,
                                 double bytes)
{
    const struct bench_room room = choice->family->room(call);
    const double blocks = (double)OPAL_MAX(room.send, room.receive);
    const double count = bytes / call->type.size;
    double largest_int = call->flow & BENCH_REDUCES ? count * blocks : count;
    if (call->flow & (BENCH_OFFSETS | BENCH_BYTE_OFFSETS)) {
        largest_int = fmax(count, (blocks - 1) * (call->flow & BENCH_OFFSETS ? count : bytes));
    }
    const bool is_cut = (settings->limit_bytes > 0 && bytes * blocks > settings->limit_bytes) ||
                        (!settings->has_sizes && 2 * bytes * blocks > settings->room_bytes);
    if (is_cut) {
        return BENCH_PAST_MEMORY;
    }
    return largest_int > INT_MAX ? BENCH_PAST_COUNTS : BENCH_WITHIN_LIMITS;
}

struct bench_extent bench_extent_of(const struct bench_settings *settings,
                                    const struct bench_choice *choice, int ranks)
{
    const int root = choice->operation->flow & BENCH_PAIRED ? 0 : (int)settings->root;
    const struct bench_call call = bench_describe(settings, choice, ranks, root);
    struct bench_extent extent = {.first_left_out = INT64_MAX};
    if (!(call.flow & BENCH_MOVES)) {
        bench_series_add(&extent.sizes, 0);
        return extent;
    }
    for (size_t i = 0; i < settings->sizes.count; i++) {
        const int64_t bytes = settings->sizes.values[i];
        const enum bench_limit limit = limit_of(settings, choice, &call, (double)bytes);
        if (limit == BENCH_WITHIN_LIMITS && bytes % call.type.size == 0) {
            bench_series_add(&extent.sizes, bytes);
            extent.largest = OPAL_MAX(extent.largest, bytes);
        } else if (limit != BENCH_WITHIN_LIMITS && bytes < extent.first_left_out) {
            extent.first_left_out = bytes;
            extent.limit = limit;
        }
    }
    return extent;
}
