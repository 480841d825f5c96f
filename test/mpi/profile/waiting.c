/* Ranks that are late on purpose. The program works out who truly kept whom waiting, on the clock
 * that all test hosts share, and prints each rank's blame as a JSON array. */
#include <pthread.h>

#include "test/mpi/profile/scenario.h"
#include "test/support/truth.h"
#include "test/support/work.h"

enum {
    ROUNDS = 12,
    MOST_RANKS = 4,
    LATE_NS = 30000000 /* far more than a time slice, or a poor clock's error */,
};

enum call {
    ALLREDUCE,
    BCAST,
    REDUCE,
    SCAN
};

static double caused_s[MOST_RANKS];

static bool depends_on(enum call call, int rank, int other)
{
    return call == BCAST    ? other == 0
           : call == REDUCE ? rank == 0
           : call == SCAN   ? other < rank
                            : true;
}

static void make_call(enum call call, MPI_Comm comm)
{
    int in = 0;
    int out = 0;
    if (call == ALLREDUCE) {
        MPI_Allreduce(&in, &out, 1, MPI_INT, MPI_SUM, comm);
    } else if (call == BCAST) {
        MPI_Bcast(&in, 1, MPI_INT, 0, comm);
    } else if (call == REDUCE) {
        MPI_Reduce(&in, &out, 1, MPI_INT, MPI_SUM, 0, comm);
    } else {
        MPI_Scan(&in, &out, 1, MPI_INT, MPI_SUM, comm);
    }
}

/* The profiler does not see the PMPI_ calls. */
static void run_rounds(enum call call, MPI_Comm comm, int late_rank)
{
    int64_t entered_ns[MOST_RANKS][ROUNDS];
    int world_ranks[MOST_RANKS];
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int round = 0; round < ROUNDS; round++) {
        PMPI_Barrier(comm);
        work_sleep_ns(rank == late_rank || late_rank < 0 ? LATE_NS : 0);
        entered_ns[rank][round] = true_ns();
        make_call(call, comm);
    }
    PMPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, entered_ns, ROUNDS, MPI_INT64_T, comm);
    PMPI_Allgather(&world_rank, 1, MPI_INT, world_ranks, 1, MPI_INT, comm);
    for (int round = 0; round < ROUNDS; round++) {
        int last = rank;
        for (int other = 0; other < size; other++) {
            last =
                depends_on(call, rank, other) && entered_ns[other][round] > entered_ns[last][round]
                    ? other
                    : last;
        }
        caused_s[world_ranks[last]] +=
            (double)(entered_ns[last][round] - entered_ns[rank][round]) * 1e-9;
    }
}

static void print_truth(void)
{
    PMPI_Allreduce(MPI_IN_PLACE, caused_s, MOST_RANKS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (world_rank == 0) {
        printf("[%f, %f, %f, %f]\n", caused_s[0], caused_s[1], caused_s[2], caused_s[3]);
    }
}

#define ON_WORLD(name, call, late_rank)                                                            \
    static void name(void)                                                                         \
    {                                                                                              \
        run_rounds(call, MPI_COMM_WORLD, late_rank);                                               \
        print_truth();                                                                             \
    }

ON_WORLD(allreduce, ALLREDUCE, 1)
ON_WORLD(nobody, ALLREDUCE, -1)
ON_WORLD(late_bcast_root, BCAST, 0)
ON_WORLD(late_bcast_leaf, BCAST, 1)
ON_WORLD(late_reduce_root, REDUCE, 0)
ON_WORLD(late_reduce_leaf, REDUCE, 1)
ON_WORLD(late_scan_first, SCAN, 0)
ON_WORLD(late_scan_last, SCAN, 1)

/* The first two ranks, in reverse order; freed with calls not yet exchanged. */
static void split(void)
{
    MPI_Comm pair = MPI_COMM_NULL;
    PMPI_Comm_split(MPI_COMM_WORLD, world_rank < 2 ? 0 : MPI_UNDEFINED, -world_rank, &pair);
    if (pair != MPI_COMM_NULL) {
        run_rounds(ALLREDUCE, pair, 0);
        MPI_Comm_free(&pair);
    } else {
        work_sleep_ns((int64_t)ROUNDS * LATE_NS);
    }
    print_truth();
}

/* A broadcast that lets the early rank through, and then the call that it waits in. */
static void short_lived(void)
{
    for (int round = 0; round < 15; round++) {
        MPI_Comm comm = MPI_COMM_NULL;
        int64_t entered_ns[2][2];
        entered_ns[world_rank][0] = true_ns();
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        work_sleep_ns(world_rank == 1 ? LATE_NS : 0);
        make_call(BCAST, comm);
        entered_ns[world_rank][1] = true_ns();
        make_call(ALLREDUCE, comm);
        MPI_Comm_free(&comm);
        PMPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, entered_ns, 2, MPI_INT64_T, MPI_COMM_WORLD);
        for (int call = 0; call < 2; call++) {
            const int64_t wait_ns = entered_ns[1 - world_rank][call] - entered_ns[world_rank][call];
            caused_s[1 - world_rank] += wait_ns > 0 ? (double)wait_ns * 1e-9 : 0;
        }
    }
    print_truth();
}

static void duplicating(void)
{
    MPI_Comm parent = MPI_COMM_NULL;
    int made = 0;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    for (int i = 0; i < 24; i++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(parent, &comm, &request);
        make_call(i % 2 ? SCAN : ALLREDUCE, parent);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        make_call(BCAST, comm);
        made += MPI_Comm_free(&comm) == MPI_SUCCESS;
    }
    ranks_check(made == 24, "no deadlock");
}

static int deleted;

static int note_deletion(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)state;
    deleted++;
    return MPI_SUCCESS;
}

static void free_then_send(void)
{
    int key = MPI_KEYVAL_INVALID;
    bool deleted_at_once = true;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &key, NULL);
    for (int i = 0; i < 40; i++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Comm_set_attr(comm, key, NULL);
        for (int j = 0; j < 5; j++) {
            MPI_Barrier(comm);
        }
        if (world_rank == 0) {
            MPI_Comm_free(&comm);
            MPI_Barrier(MPI_COMM_WORLD);
            MPI_Ssend(&i, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        } else {
            MPI_Barrier(MPI_COMM_WORLD);
            MPI_Recv(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Comm_free(&comm);
        }
        deleted_at_once = deleted_at_once && deleted == i + 1;
    }
    ranks_check(deleted_at_once, "no deadlock, and the program's callbacks are not put off");
}

/* Each pair of three ranks, never freed. */
static void overlapping(void)
{
    MPI_Comm pairs[3];
    int calls = 0;
    for (int absent = 0; absent < 3; absent++) {
        MPI_Comm_split(MPI_COMM_WORLD, world_rank == absent ? MPI_UNDEFINED : 0, 0, &pairs[absent]);
    }
    for (int i = 0; i < 100; i++) {
        if (pairs[i % 3] != MPI_COMM_NULL) {
            make_call((enum call)(i % 4), pairs[i % 3]);
            calls++;
        }
    }
    ranks_check(calls >= 66, "no deadlock");
}

static void *reduce_often(void *comm)
{
    for (int i = 0; i < 70; i++) {
        make_call((enum call)(i % 4), *(MPI_Comm *)comm);
    }
    return NULL;
}

static void threads(void)
{
    MPI_Comm comms[2] = {MPI_COMM_WORLD};
    pthread_t other;
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    pthread_create(&other, NULL, reduce_often, &comms[1]);
    reduce_often(&comms[0]);
    ranks_check(pthread_join(other, NULL) == 0, "no deadlock");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(allreduce),       SCENARIO(nobody),           SCENARIO(late_bcast_root),
        SCENARIO(late_bcast_leaf), SCENARIO(late_reduce_root), SCENARIO(late_reduce_leaf),
        SCENARIO(late_scan_first), SCENARIO(late_scan_last),   SCENARIO(split),
        SCENARIO(short_lived),     SCENARIO(duplicating),      SCENARIO(free_then_send),
        SCENARIO(overlapping),     SCENARIO(threads)};
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
