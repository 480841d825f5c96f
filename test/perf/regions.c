/* A region's begin and end, beside one call of the MPI's own MPI_Wtime. */
#include <mpi.h>

#include "opal/base/compiler.h"
#include "opal/wtime.h"
#include "test/perf/compare.h"
#include "test/perf/own_timer.h"
#include "test/support/random.h"

enum {
    NAMES = 10000,
    TIMES = 50000,
};

static char names[NAMES][24];
static int shuffled[TIMES];
static const wtime_region *handle;

static void pair(const char *name)
{
    wtime_region_begin(name);
    wtime_region_end(name);
}

static void among_many(int times, const char *parent, bool at_random)
{
    wtime_region_begin(parent);
    for (int i = 0; i < times; i++) {
        pair(names[at_random ? shuffled[i] : i % NAMES]);
    }
    wtime_region_end(parent);
}

static void in_order(int times)
{
    among_many(times, "in order", false);
}

static void at_random(int times)
{
    among_many(times, "at random", true);
}

REPEAT(theirs, own_timer())
REPEAT(two_reads, wtime_ns(); wtime_ns())
REPEAT(by_name, pair("update_halo"))
REPEAT(by_handle, wtime_region_enter(handle); wtime_region_leave(handle))

int main(void)
{
    MPI_Init(nullptr, nullptr);
    find_own_timer();
    wtime_region_handle("by handle", &handle);
    for (int i = 0; i < TIMES; i++) {
        snprintf(names[i % NAMES], sizeof names[0], "solver_stage_%d", i % NAMES);
        shuffled[i] = (int)random_below(NAMES);
    }
    struct contender all[] = {
        {"the MPI's own MPI_Wtime", theirs, 0},   {"two ordered reads: the floor", two_reads, 0},
        {"a pair by name", by_name, 0},           {"a pair by handle", by_handle, 0},
        {"10,000 names, in a loop", in_order, 0}, {"10,000 names, at random", at_random, 0}};
    compare(all, OPAL_COUNT_OF(all), TIMES);
    for (size_t i = 1; i < OPAL_COUNT_OF(all); i++) {
        print_ratio(all[i].name, all[i].median_ns, all[0].name, all[0].median_ns);
    }
    return MPI_Finalize();
}
