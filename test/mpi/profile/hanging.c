/* Jobs that hang, and jobs that only seem to. */
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "test/mpi/profile/scenario.h"
#include "test/support/work.h"

#define WORLD MPI_COMM_WORLD

static int value;

/* Neither inlined nor ending in a jump to the MPI, so that each compiler gives the same site. */
[[gnu::noinline]] static void sum(MPI_Comm comm)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm); /* sum */
    value = 0;
}

static void rest([[maybe_unused]] int number)
{
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, nullptr);
}

/* A rank that hangs would keep a core busy, which other tests need. */
static void go_gently(void)
{
    const struct itimerval often = {.it_interval.tv_usec = 2000, .it_value.tv_usec = 2000};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = rest, .sa_flags = SA_RESTART}, nullptr);
    setitimer(ITIMER_PROF, &often, nullptr);
}

static void wrong_tag(void)
{
    sum(WORLD);
    go_gently();
    if (world_rank == 1) {
        MPI_Send(&value, 1, MPI_INT, 2, 7, WORLD);
    } else if (world_rank == 2) {
        work_sleep_ns(300000000);
        MPI_Recv(&value, 1, MPI_INT, 1, 8, WORLD, MPI_STATUS_IGNORE); /* wrong tag */
    }
    sum(WORLD);
}

static void skipping(void)
{
    MPI_Comm pair = MPI_COMM_NULL;
    MPI_Comm_split(WORLD, world_rank > 0, 0, &pair);
    MPI_Comm_set_name(pair, "workers");
    go_gently();
    if (world_rank != 2) {
        sum(pair);
    }
}

static void mismatch(void)
{
    go_gently();
    if (world_rank == 1) {
        MPI_Barrier(WORLD); /* mismatch */
    } else {
        MPI_Gather(&(int){}, 1, MPI_INT, (int[3]){}, 1, MPI_INT, 0, WORLD);
        MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void two_roots(void)
{
    go_gently();
    MPI_Bcast(&value, 1, MPI_INT, !world_rank, WORLD);
}

/* Each has got the message of one neighbour, and waits for the other's. */
static void ring(void)
{
    const int next = (world_rank + 1) % world_size;
    const int last = (world_rank + world_size - 1) % world_size;
    int values[2];
    MPI_Request requests[3];
    MPI_Status statuses[3];
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(WORLD, &copy);
    go_gently();
    MPI_Irecv(&values[0], 1, MPI_INT, last, 1, copy, &requests[0]);
    MPI_Isend(&value, 1, MPI_INT, next, 1, copy, &requests[1]);
    MPI_Irecv(&values[1], 1, MPI_INT, next, 2, copy, &requests[2]);
    MPI_Waitall(3, requests, statuses);
}

static void anybody(void)
{
    go_gently();
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}

static void polling(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Issend(&value, 1, MPI_INT, !world_rank, 5, WORLD, &request);
    for (int is_done = 0; !is_done;) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    }
}

static __attribute__((noinline)) void long_computation(void)
{
    while (access("go", F_OK) != 0) {
        work_sleep_ns(20000000);
    }
    value++;
}

/* Rank 0 has an unreceived message on its way to rank 1, which waits for its next: no cycle. */
static void healthy(void)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int sent = 0;
    if (world_rank != 2) {
        go_gently();
    }
    if (world_rank == 0) {
        MPI_Isend(&sent, 1, MPI_INT, 1, 1, WORLD, &requests[0]);
        MPI_Irecv(&value, 1, MPI_INT, 2, 0, WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
        MPI_Send(&value, 1, MPI_INT, 1, 2, WORLD);
    } else if (world_rank == 1) {
        MPI_Recv(&value, 1, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&value, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    } else {
        long_computation();
        MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD);
    }
}

/* Ranks 0 and 1 wait for each other, whatever rank 2 goes on to do. */
static void two_of_three(void)
{
    int values[2];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    if (world_rank == 2) {
        work_sleep_ns(1000 * INT64_C(1000000000));
    }
    go_gently();
    MPI_Irecv(&values[0], 1, MPI_INT, 2, 0, WORLD, &requests[0]);
    MPI_Irecv(&values[1], 1, MPI_INT, !world_rank, 0, WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
}

static void with_threads(void)
{
    anybody();
}

static void endless(void)
{
    for (int step = 0;; step++) {
        work_sleep_ns(world_rank == 1 ? 90000000 : 10000000);
        sum(WORLD);
        if (step == 8) {
            MPI_Pcontrol(2);
        }
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(wrong_tag), SCENARIO(skipping),     SCENARIO(mismatch),    SCENARIO(two_roots),
        SCENARIO(ring),      SCENARIO(anybody),      SCENARIO(polling),     SCENARIO(healthy),
        SCENARIO(endless),   SCENARIO(two_of_three), SCENARIO(with_threads)};
    char path[64];
    snprintf(path, sizeof path, "%s.pids", argc > 1 ? argv[1] : "");
    FILE *pids = fopen(path, "a");
    if (pids == nullptr || fprintf(pids, "%ld\n", (long)getpid()) < 0 || fclose(pids) != 0) {
        return 1;
    }
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
