/* Calls whose counts and bytes are known; counting.sh has the right values. All on two ranks. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test/mpi/profile/scenario.h"

#define WORLD MPI_COMM_WORLD
#define NO_TYPE MPI_DATATYPE_NULL

static int in[64];
static int out[64];

static void barriers(void)
{
    for (int i = 0; i < 10; i++) {
        MPI_Barrier(WORLD);
        MPI_Wtime();
    }
}

/* Wherever MPI ignores an argument, it gets junk. */
static void in_place(void)
{
    const int counts[] = {1, 2};
    const int starts[] = {0, 4};
    const int even[] = {3, 3};
    const int bytes[] = {0, 16};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Allreduce(MPI_IN_PLACE, out, 3, MPI_INT, MPI_SUM, WORLD);
    MPI_Allgather(MPI_IN_PLACE, -1, NO_TYPE, out, 2, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, -1, NO_TYPE, out, counts, starts, MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, -1, NO_TYPE, out, 2, MPI_INT, WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, nullptr, nullptr, NO_TYPE, out, even, starts, MPI_INT, WORLD);
    MPI_Alltoallw(MPI_IN_PLACE, nullptr, nullptr, nullptr, out, even, bytes, types, WORLD);
    MPI_Reduce_scatter(MPI_IN_PLACE, out, counts, MPI_INT, MPI_SUM, WORLD);
    if (world_rank == 0) {
        MPI_Gather(MPI_IN_PLACE, -1, NO_TYPE, out, 5, MPI_INT, 0, WORLD);
        MPI_Gatherv(MPI_IN_PLACE, -1, NO_TYPE, out, counts, starts, MPI_INT, 0, WORLD);
        MPI_Scatter(in, 7, MPI_INT, MPI_IN_PLACE, -1, NO_TYPE, 0, WORLD);
        MPI_Scatterv(in, counts, starts, MPI_INT, MPI_IN_PLACE, -1, NO_TYPE, 0, WORLD);
    } else {
        MPI_Gather(in, 5, MPI_INT, nullptr, -1, NO_TYPE, 0, WORLD);
        MPI_Gatherv(in, 2, MPI_INT, nullptr, nullptr, nullptr, NO_TYPE, 0, WORLD);
        MPI_Scatter(nullptr, -1, NO_TYPE, out, 7, MPI_INT, 0, WORLD);
        MPI_Scatterv(nullptr, nullptr, nullptr, NO_TYPE, out, 2, MPI_INT, 0, WORLD);
    }
}

static void intercommunicator(void)
{
    MPI_Comm inter = MPI_COMM_NULL;
    const bool is_root = world_rank == 0;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - world_rank, 0, &inter);
    MPI_Bcast(out, 3, MPI_INT, is_root ? MPI_ROOT : 0, inter);
    MPI_Reduce(in, out, 4, MPI_INT, MPI_SUM, is_root ? MPI_ROOT : 0, inter);
    MPI_Gather(in, 5, is_root ? NO_TYPE : MPI_INT, out, 5, is_root ? MPI_INT : NO_TYPE,
               is_root ? MPI_ROOT : 0, inter);
    MPI_Allgather(in, 1 + world_rank, MPI_INT, out, 2 - world_rank, MPI_INT, inter);
    MPI_Sendrecv(in, 6, MPI_INT, 0, 0, out, 6, MPI_INT, 0, 0, inter, MPI_STATUS_IGNORE);
    MPI_Comm_free(&inter);
}

/* 5 GiB of type, over 1 MiB of memory on the sender. Nobody receives it, as nobody else is there.
 */
static void huge(void)
{
    static char block[1 << 20];
    MPI_Datatype type = NO_TYPE;
    MPI_Type_vector(5 << 10, sizeof block, 0, MPI_CHAR, &type);
    MPI_Type_commit(&type);
    if (world_rank == 0) {
        MPI_Bcast(block, 1, type, 0, MPI_COMM_SELF);
    }
    MPI_Type_free(&type);
}

#if MPI_VERSION >= 4
static void large_counts(void)
{
    const MPI_Count counts[] = {1, 2};
    const MPI_Aint starts[] = {0, 4};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Bcast_c(out, 3, MPI_INT, 0, WORLD);
    MPI_Allgatherv_c(MPI_IN_PLACE, 0, NO_TYPE, out, counts, starts, MPI_INT, WORLD);
    MPI_Allreduce_init_c(in, out, 2, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}
#else
static void large_counts(void)
{
    puts("absent");
}
#endif

/* Handles are freed and made anew, so a remembered size or rank would be stale. */
static void point_to_point(void)
{
    for (int size = 1; size <= 4; size++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Datatype type = NO_TYPE;
        MPI_Request requests[2];
        int own = 0;
        MPI_Comm_split(WORLD, 0, size % 2 ? -world_rank : world_rank, &comm);
        MPI_Comm_rank(comm, &own);
        MPI_Type_contiguous(size, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Send_init(in, 1, type, 1 - own, 0, comm, &requests[0]);
        MPI_Recv_init(out, 1, type, 1 - own, 0, comm, &requests[1]);
        for (int i = 0; i < 3; i++) {
            MPI_Startall(2, requests);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        }
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[1]);
        MPI_Send(in, 9, type, MPI_PROC_NULL, 0, comm);
        MPI_Type_free(&type);
        MPI_Comm_free(&comm);
    }
}

/* Open MPI swaps a buffered request for a new one when it is restarted early. */
static void buffered_and_neighbors(void)
{
    static char space[1 << 20];
    static char message[50000];
    const int dimensions[] = {2, 1};
    const int periodic[] = {0, 0};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Buffer_attach(space, sizeof space);
    MPI_Bsend_init(message, sizeof message, MPI_CHAR, 1 - world_rank, 0, WORLD, &request);
    for (int i = 0; i < 10; i++) {
        MPI_Start(&request);
        PMPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < 10; i++) {
        PMPI_Recv(message, sizeof message, MPI_CHAR, 1 - world_rank, 0, WORLD, MPI_STATUS_IGNORE);
    }
    PMPI_Request_free(&request);
    MPI_Cart_create(WORLD, 2, dimensions, periodic, 0, &grid);
    MPI_Neighbor_alltoall(in, 3, MPI_INT, out, 3, MPI_INT, grid);
}

static void windows_and_files(void)
{
    MPI_Win window = MPI_WIN_NULL;
    MPI_File file = MPI_FILE_NULL;
    int *memory = nullptr;
    MPI_Win_allocate(sizeof out, sizeof *out, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(in, 3, MPI_INT, 1 - world_rank, 0, 3, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_File_open(WORLD, "data.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 20 * world_rank, in, 5, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void *send_many(void *unused)
{
    for (int i = 0; i < 500000; i++) {
        MPI_Send(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    }
    return unused;
}

static void threads(void)
{
    pthread_t senders[4];
    for (int i = 0; i < 4 && world_rank == 0; i++) {
        pthread_create(&senders[i], nullptr, send_many, nullptr);
    }
    for (int i = 0; i < 4 && world_rank == 0; i++) {
        pthread_join(senders[i], nullptr);
    }
}

static void children(void)
{
    barriers();
    if (fork() == 0) {
        exit(0);
    }
    wait(nullptr);
    ranks_check(system("true") == 0, "a shell runs"); /* NOLINT(bugprone-command-processor) */
}

static void paused(void)
{
    MPI_Pcontrol(world_rank);
    for (int i = 0; i < 100; i++) {
        MPI_Barrier(WORLD);
    }
    MPI_Pcontrol(1);
    barriers();
    MPI_Pcontrol(1 + world_rank);
    MPI_Barrier(WORLD);
}

static long memory_after(int rounds)
{
    struct rusage usage;
    for (int i = 0; i < rounds; i++) {
        MPI_Send(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
        MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
        if (i % 1000 == 0) {
            MPI_Barrier(WORLD);
        }
    }
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void steady_memory(void)
{
    const long before_kib = memory_after(100000);
    /* The snapshots fill up meanwhile. Four bytes kept for each call would be more than this. */
    ranks_check(memory_after(1000000) - before_kib < 6000, "memory does not grow with the calls");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {SCENARIO(barriers),
                                                SCENARIO(in_place),
                                                SCENARIO(intercommunicator),
                                                SCENARIO(huge),
                                                SCENARIO(large_counts),
                                                SCENARIO(point_to_point),
                                                SCENARIO(windows_and_files),
                                                SCENARIO(threads),
                                                SCENARIO(children),
                                                SCENARIO(buffered_and_neighbors),
                                                SCENARIO(paused),
                                                SCENARIO(steady_memory)};
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
