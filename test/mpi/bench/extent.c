/* The default sweep fits itself to jobs far larger than this machine can start. */
#include "mpi/bench/extent.h"

#include <math.h>

#include "mpi/bench/names.h"
#include "mpi/bench/options.h"
#include "test/support/tap.h"

static struct bench_settings settings;

static struct bench_extent extent_of(const char *name, int ranks, double room_bytes)
{
    bench_set_defaults(&settings, ranks);
    settings.room_bytes = room_bytes;
    bench_choose(&settings, name);
    return bench_extent_of(&settings, settings.choices, ranks);
}

int main(void)
{
    struct bench_extent extent = extent_of("alltoallv", 2048, INFINITY);
    tap_check(extent.largest == 1 << 20 && extent.limit == BENCH_WITHIN_LIMITS,
              "2,048 ranks have all sizes");
    extent = extent_of("alltoallv", 2049, INFINITY);
    tap_check(extent.largest == 1 << 19 && extent.limit == BENCH_PAST_COUNTS &&
                  extent.first_left_out == 1 << 20,
              "with one more, the last displacement of 1 MiB blocks would be 2^31");
    tap_equal(extent_of("alltoall", 2049, INFINITY).largest, 1 << 20,
              "  which a call without any does not mind");
    tap_equal(extent_of("reduce_scatter", 8192, INFINITY).largest, 1 << 19,
              "a reduction's whole count must fit too");
    extent = extent_of("alltoall", 4096, 0x1p29);
    tap_check(extent.largest == 1 << 16 && extent.limit == BENCH_PAST_MEMORY,
              "two buffers of 4,096 blocks fit in 512 MiB");
    tap_equal(extent_of("allreduce", 4096, 0x1p29).largest, 1 << 20,
              "  while an allreduce keeps its sizes");

    extent_of("all", 1000000, 0x1p29);
    size_t with_rows = 0;
    for (size_t i = 0; i < settings.choice_count; i++) {
        with_rows += bench_extent_of(&settings, &settings.choices[i], 1000000).sizes.count > 0;
    }
    tap_check(with_rows == settings.choice_count && with_rows >= 34,
              "a million ranks have rows of every collective");
    return tap_done();
}
