/* An unmodified program, for `wtime run --global`. Argument: the right MPI_WTIME_IS_GLOBAL, or
 * "local" where the clock is expected to stay local. */
#include <math.h>

#include "test/support/ranks.h"
#include "test/support/truth.h"
#include "test/support/work.h"

static int is_global(void)
{
    int *value = nullptr;
    int found = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &value, &found);
    return found ? *value : -1;
}

/* The least by which the ranks' clocks must differ. */
static double proven_spread_s(void)
{
    const double before_s = (double)true_ns() * 1e-9;
    const double now_s = MPI_Wtime();
    const double after_s = (double)true_ns() * 1e-9;
    return ranks_largest(now_s - after_s) + ranks_largest(before_s - now_s);
}

static void check_causality(void)
{
    int early = 0;
    double sent_s = 0;
    for (int i = 0; i < 200 && world_rank < 2; i++) {
        if (i % 2 == world_rank) {
            sent_s = MPI_Wtime();
            MPI_Send(&sent_s, 1, MPI_DOUBLE, 1 - world_rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(&sent_s, 1, MPI_DOUBLE, 1 - world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            early += PMPI_Wtime() < sent_s;
        }
    }
    ranks_check(early == 0, "no receive is stamped before its send");
}

int main(int argc, char **argv)
{
    const bool stays_local = argc > 1 && strcmp(argv[1], "local") == 0;
    double previous_s = stays_local ? 0 : MPI_Wtime();
    ranks_begin(MPI_THREAD_SINGLE);
    if (stays_local) {
        for (int i = 0; i < 100; i++) {
            MPI_Barrier(MPI_COMM_WORLD);
        }
        ranks_check(is_global() <= 0, "MPI_WTIME_IS_GLOBAL is not 1");
        return MPI_Finalize();
    }
    const int exact = argc > 1 && strcmp(argv[1], "1") == 0;
    bool forwards = true;
    /* A flurry first, as programs have, which must not put the updates off for long. */
    for (int i = 0; i < 300 && !exact; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    for (int i = 0; i < 150; i++) {
        const double now_s = i % 2 ? MPI_Wtime() : PMPI_Wtime();
        forwards = forwards && now_s >= previous_s;
        previous_s = now_s;
        work_sleep_ns(exact ? 0 : 15000000);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    ranks_check(forwards, "no rank steps back, at MPI_Init or later");
    ranks_check(is_global() == exact,
                exact ? "MPI_WTIME_IS_GLOBAL is 1" : "MPI_WTIME_IS_GLOBAL is 0");
    /* A busy machine can spoil an update, so later ones get their chance. Drift would only grow. */
    double spread_s = proven_spread_s();
    for (int i = 0; i < 500 && !exact && spread_s > 0.5e-3; i++) {
        work_sleep_ns(15000000);
        MPI_Barrier(MPI_COMM_WORLD);
        spread_s = proven_spread_s();
    }
    ranks_note("spread", spread_s);
    /* Left alone, the test hosts' 450 ppm would have made 1 ms of it. */
    ranks_check(spread_s <= (exact ? 1e-9 : 0.5e-3), "all ranks read one time");
    if (exact) {
        check_causality();
    }
    return MPI_Finalize();
}
