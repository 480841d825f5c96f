/* For `wtime run --global` on drifting test hosts: ranks that pass messages round a ring, and make
 * no collective. With an argument, rank 0's clock loses time on the way, as in a suspend. */
#include <stdatomic.h>

#include "test/support/ranks.h"
#include "test/support/truth.h"
#include "test/support/work.h"

static double previous_s;
static bool has_gone_back;

static void take_steps(int count)
{
    for (int i = 0; i < count; i++) {
        const double now_s = MPI_Wtime();
        has_gone_back = has_gone_back || now_s < previous_s;
        previous_s = now_s;
        work_sleep_ns(2000000);
        MPI_Sendrecv_replace(&i, 1, MPI_INT, (world_rank + 1) % world_size, 0,
                             (world_rank + world_size - 1) % world_size, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
    }
}

/* The least by which the ranks' clocks must differ. wtime does not see the reductions. */
static double proven_spread_s(void)
{
    const double before_s = (double)true_ns() * 1e-9;
    const double now_s = MPI_Wtime();
    const double after_s = (double)true_ns() * 1e-9;
    return ranks_largest(now_s - after_s) + ranks_largest(before_s - now_s);
}

/* A busy machine can make the ranks miss each other, so later windows get their chance. */
static void check_spread(const char *what)
{
    const double limit_s = 250e-6;
    double spread_s = 1;
    for (int i = 0; i < 30 && spread_s > limit_s; i++) {
        take_steps(500);
        spread_s = proven_spread_s();
    }
    ranks_note("spread", spread_s);
    ranks_check(spread_s <= limit_s, what);
}

int main(int argc, [[maybe_unused]] char **argv)
{
    ranks_begin(MPI_THREAD_SINGLE);
    check_spread("the clocks stay together, though their hosts drift");
    if (argc > 1) {
        _Atomic int64_t *lost_ns = dlsym(RTLD_DEFAULT, "faulty_host_lost_ns");
        work_sleep_ns(400000000);
        *lost_ns = world_rank == 0 ? 300000000 : 0;
        check_spread("and come together again after rank 0's has lost time");
    }
    ranks_check(!has_gone_back, "no rank steps back");
    return MPI_Finalize();
}
