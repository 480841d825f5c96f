/* Planted ways for ranks to hold each other up. Work is sleep, so that it takes as long on any
 * machine. */
#include <stdlib.h>

#include "test/mpi/profile/scenario.h"
#include "test/support/truth.h"
#include "test/support/work.h"

enum {
    STEPS = 8,
    LARGE = 1 << 22,
};

static char in[LARGE];
static char out[LARGE];

static void work_ms(int ms)
{
    work_sleep_ns(ms * INT64_C(1000000));
}

static void reduce_all(void)
{
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void swap_edges(void)
{
    const int sides[] = {world_rank > 0 ? world_rank - 1 : MPI_PROC_NULL,
                         world_rank + 1 < world_size ? world_rank + 1 : MPI_PROC_NULL};
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int i = 0; i < 2; i++) {
        MPI_Irecv(&in[i], 1, MPI_CHAR, sides[i], 1 - i, MPI_COMM_WORLD, &requests[i]);
        MPI_Isend(&out[i], 1, MPI_CHAR, sides[i], i, MPI_COMM_WORLD, &requests[2 + i]);
    }
    MPI_Waitall(4, requests, statuses);
}

/* Rank 1 is the last in the reduction, but only because it has waited for rank 0. */
static void victim(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank == 0 ? 50 : 3);
        swap_edges();
        work_ms(world_rank == 1 ? 8 : 3);
        reduce_all();
    }
}

static void halo(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank == 2 ? 50 : 10);
        swap_edges();
    }
}

/* A small wait in a collective, before a large one in messages. */
static void masked(void)
{
    work_ms(world_rank == 0 ? 40 : 0);
    MPI_Bcast(in, 1, MPI_INT, 0, MPI_COMM_WORLD);
    halo();
}

static void moving(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank == step / 2 % world_size ? 60 : 6);
        swap_edges();
    }
}

static void overlapped(void)
{
    for (int step = 0; step < STEPS; step++) {
        MPI_Request request = MPI_REQUEST_NULL;
        work_ms(world_rank == step % world_size ? 60 : 6);
        MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void pipeline(void)
{
    for (int step = 0; step < STEPS; step++) {
        MPI_Recv(in, 1, MPI_INT, world_rank > 0 ? MPI_ANY_SOURCE : MPI_PROC_NULL, step,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        work_ms(15);
        MPI_Send(out, 1, MPI_INT, world_rank + 1 < world_size ? world_rank + 1 : MPI_PROC_NULL,
                 step, MPI_COMM_WORLD);
        reduce_all();
    }
}

static void two(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank < 2 ? 10 : 40 + 5 * world_rank);
        reduce_all();
    }
}

/* Test hosts are dealt the ranks in turn. The slow ones differ a little, so that one is clearly
 * last. */
static void odd_ranks(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank % 2 == 1 ? 46 + 2 * world_rank : 10);
        reduce_all();
    }
}

static void tail(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(10);
        reduce_all();
    }
    work_ms(world_rank == 0 ? 400 : 0);
}

/* A large message holds its sender back, in a collective too. */
static void late_leaf(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank == 1 ? 50 : 0);
        MPI_Bcast(in, 1 << 19, MPI_CHAR, 0, MPI_COMM_WORLD);
    }
}

static void late_root(void)
{
    for (int step = 0; step < STEPS; step++) {
        work_ms(world_rank == 0 ? 50 : 0);
        MPI_Reduce(out, in, 1 << 17, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    }
}

/* Of three ranks, the last comes last, but trades nothing and has less to do afterwards. The other
 * two must not tie at the barrier, where the trace and the profile may each pick another. */
static void bystander(void)
{
    const int counts[] = {world_rank == 1, world_rank == 0, 0};
    const int offsets[] = {0, 0, 0};
    for (int step = 0; step < STEPS; step++) {
        MPI_Barrier(MPI_COMM_WORLD);
        work_ms(25 * world_rank);
        MPI_Alltoallv(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, MPI_COMM_WORLD);
        work_ms(world_rank == 2 ? 10 : 30 + 12 * world_rank);
    }
}

static void shift(int size, int steps)
{
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(out, size, MPI_CHAR, (world_rank + 1) % world_size, 0, in, size, MPI_CHAR,
                     (world_rank + world_size - 1) % world_size, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static void large_messages(void)
{
    memset(out, 1, sizeof out);
    shift(LARGE, 1000);
}

static void slow_link(void)
{
    for (int step = 0; step < STEPS; step++) {
        shift(1 << 19, 1);
        work_ms(2);
        reduce_all();
    }
}

/* All ranks have the same work, and need a core for it. */
static void even(void)
{
    for (int step = 0; step < 60; step++) {
        work_burn_ns(2000000);
        reduce_all();
    }
}

/* For TEST_SECONDS, rank 0 waits 100 us in each step. There is no collective. */
static void short_waits(void)
{
    const int64_t end_ns = true_ns() + (int64_t)(test_setting("TEST_SECONDS") * 1e9);
    for (int goes_on = 1; goes_on;) {
        const int wants_more = true_ns() < end_ns;
        work_spin_ns(world_rank == 1 ? 200000 : 100000);
        MPI_Sendrecv(&wants_more, 1, MPI_INT, 1 - world_rank, 0, &goes_on, 1, MPI_INT,
                     1 - world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        goes_on = goes_on && wants_more;
    }
}

/* Ends without MPI_Finalize, when all ranks have saved their figures. */
static void cut_short(void)
{
    victim();
    MPI_Pcontrol(2);
    PMPI_Barrier(MPI_COMM_WORLD);
    MPI_Abort(MPI_COMM_WORLD, 3);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(victim),         SCENARIO(halo),      SCENARIO(masked),    SCENARIO(moving),
        SCENARIO(overlapped),     SCENARIO(pipeline),  SCENARIO(two),       SCENARIO(odd_ranks),
        SCENARIO(tail),           SCENARIO(late_leaf), SCENARIO(late_root), SCENARIO(bystander),
        SCENARIO(large_messages), SCENARIO(slow_link), SCENARIO(even),      SCENARIO(short_waits),
        SCENARIO(cut_short)};
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
