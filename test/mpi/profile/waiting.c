/* Each kind of call, on two ranks, with rank 1 late for it. Rank 0 makes the call in a region named
 * after the kind, and prints how late rank 1 truly was as JSON. Kinds whose names start with "no_"
 * must show no waiting. */
#include <pthread.h>

#include "opal/wtime.h"
#include "test/mpi/profile/scenario.h"
#include "test/support/truth.h"
#include "test/support/work.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum {
    LATE_NS = 20000000,
    LARGE = 1 << 20,
};

static char large[LARGE];
static int in[4];
static int out[4];
static int other;
static int flag;
static int indices[2];
static MPI_Request requests[2];
static MPI_Status statuses[2];
static int64_t entered_ns;

static void begin(const char *kind)
{
    PMPI_Barrier(WORLD);
    work_sleep_ns(world_rank == 1 ? LATE_NS : 0);
    wtime_region_begin(world_rank == 0 ? kind : "late");
    entered_ns = true_ns();
}

static void end(const char *kind)
{
    int64_t both_ns[2];
    wtime_region_end(world_rank == 0 ? kind : "late");
    PMPI_Allgather(&entered_ns, 1, MPI_INT64_T, both_ns, 1, MPI_INT64_T, WORLD);
    if (world_rank == 0) {
        printf("{\"%s\": %f}\n", kind, (double)(both_ns[1] - both_ns[0]) * 1e-9);
    }
}

#define KIND(kind, early, late)                                                                    \
    begin(#kind);                                                                                  \
    if (world_rank == 0) {                                                                         \
        early;                                                                                     \
    } else {                                                                                       \
        late;                                                                                      \
    }                                                                                              \
    end(#kind)
#define ALIKE(kind, both)                                                                          \
    begin(#kind);                                                                                  \
    both;                                                                                          \
    end(#kind)
#define SEND MPI_Send(out, 1, MPI_INT, other, 5, WORLD)
#define RECEIVE MPI_Recv(in, 1, MPI_INT, other, 5, WORLD, IGNORE)
#define WAIT MPI_Wait(requests, IGNORE)
#define UNTIL_FOUND(poll)                                                                          \
    for (flag = 0; !flag;) {                                                                       \
        poll;                                                                                      \
    }

/* The second of two requests, from any source. */
static void expect(void)
{
    requests[0] = MPI_REQUEST_NULL;
    MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
}

static void messages(void)
{
    MPI_Message message = MPI_MESSAGE_NULL;
    KIND(receive, RECEIVE, SEND);
    KIND(synchronous_send, MPI_Ssend(out, 1, MPI_INT, 1, 5, WORLD), RECEIVE);
    KIND(large_send, MPI_Send(large, LARGE, MPI_CHAR, 1, 5, WORLD),
         MPI_Recv(large, LARGE, MPI_CHAR, MPI_ANY_SOURCE, 5, WORLD, IGNORE));
    KIND(no_small_send, SEND, RECEIVE);
    KIND(any_source, MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE), SEND);
    KIND(any_tag, MPI_Recv(in, 1, MPI_INT, 1, MPI_ANY_TAG, WORLD, statuses), SEND);
    KIND(probe, MPI_Probe(MPI_ANY_SOURCE, 5, WORLD, IGNORE); RECEIVE, SEND);
    KIND(matching_probe, MPI_Mprobe(1, MPI_ANY_TAG, WORLD, &message, IGNORE);
         MPI_Mrecv(in, 1, MPI_INT, &message, IGNORE), SEND);
    KIND(late_receiver, MPI_Issend(out, 1, MPI_INT, 1, 5, WORLD, requests); WAIT, expect();
         MPI_Wait(&requests[1], IGNORE));
    ALIKE(exchange,
          MPI_Sendrecv_replace(in, 1, MPI_INT, other, 1, MPI_ANY_SOURCE, 1, WORLD, IGNORE));
    if (world_rank == 1) {
        MPI_Send(out, 1, MPI_INT, 0, 12, WORLD);
    }
    KIND(out_of_order, RECEIVE; MPI_Recv(in, 1, MPI_INT, 1, 12, WORLD, IGNORE), SEND);
    if (world_rank == 0) {
        expect();
    } else {
        SEND;
    }
    KIND(behind_a_wildcard, RECEIVE; MPI_Wait(&requests[1], IGNORE), SEND);
    for (int tag = 0; tag < 300; tag++) {
        MPI_Sendrecv_replace(in, 1, MPI_INT, other, tag, other, tag, WORLD, IGNORE);
    }
    ALIKE(after_many_tags,
          MPI_Sendrecv_replace(in, 1, MPI_INT, other, 300, other, 300, WORLD, IGNORE));
    MPI_Irecv(in, 1, MPI_INT, other, 5, WORLD, requests);
    MPI_Cancel(requests);
    WAIT;
    KIND(after_cancelling, MPI_Ssend(out, 1, MPI_INT, 1, 5, WORLD), RECEIVE);
}

static void completions(void)
{
    KIND(wait_all, expect(); MPI_Waitall(2, requests, MPI_STATUSES_IGNORE), SEND);
    KIND(wait_any, expect(); MPI_Waitany(2, requests, indices, IGNORE), SEND);
    KIND(wait_some, expect(); MPI_Waitsome(2, requests, &flag, indices, statuses), SEND);
    KIND(test, expect(); UNTIL_FOUND(MPI_Test(&requests[1], &flag, IGNORE)), SEND);
    KIND(test_each, expect();
         UNTIL_FOUND(MPI_Test(&requests[0], &flag, IGNORE); MPI_Test(&requests[1], &flag, IGNORE)),
         SEND);
    KIND(test_all, expect();
         UNTIL_FOUND(MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE)), SEND);
    KIND(test_any, expect(); UNTIL_FOUND(MPI_Testany(2, requests, indices, &flag, IGNORE)), SEND);
    KIND(test_some, expect();
         UNTIL_FOUND(MPI_Testsome(2, requests, &flag, indices, MPI_STATUSES_IGNORE)), SEND);
    KIND(test_status, expect(); UNTIL_FOUND(MPI_Request_get_status(requests[1], &flag, IGNORE));
         MPI_Wait(&requests[1], IGNORE), SEND);
    KIND(test_probe, UNTIL_FOUND(MPI_Iprobe(MPI_ANY_SOURCE, 5, WORLD, &flag, IGNORE));
         RECEIVE, SEND);
    KIND(no_work_between_polls, expect();
         UNTIL_FOUND(work_spin_ns(200000); MPI_Test(&requests[1], &flag, IGNORE)), SEND);
    if (world_rank == 0) {
        MPI_Recv_init(in, 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, requests);
    } else {
        MPI_Ssend_init(out, 1, MPI_INT, 0, 5, WORLD, requests);
    }
    ALIKE(persistent, MPI_Start(requests); WAIT);
    ALIKE(persistent_again, MPI_Startall(1, requests); WAIT);
    MPI_Request_free(requests);
}

static void collectives(void)
{
    const int pair[] = {2};
    const int open_ends[] = {0};
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    ALIKE(barrier, MPI_Barrier(WORLD));
    ALIKE(late_root, MPI_Bcast(in, 1, MPI_INT, 1, WORLD));
    ALIKE(no_late_leaf, MPI_Bcast(in, 1, MPI_INT, 0, WORLD));
    ALIKE(gather, MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, 0, WORLD));
    ALIKE(nonblocking, MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD, requests); WAIT);
    ALIKE(split, MPI_Comm_split(WORLD, 0, other, &comm));
    ALIKE(scan_in_reverse, MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, comm));
    KIND(message_in_reverse, expect(); MPI_Recv(in, 1, MPI_INT, 0, 2, comm, IGNORE);
         MPI_Wait(&requests[1], IGNORE), MPI_Send(out, 1, MPI_INT, 1, 2, comm); SEND);
    MPI_Comm_free(&comm);
    ALIKE(duplicating, MPI_Comm_idup(WORLD, &comm, requests); WAIT);
    KIND(freed_while_receiving, MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 2, comm, requests);
         MPI_Comm_free(&comm); WAIT, MPI_Send(out, 1, MPI_INT, 0, 2, comm); MPI_Comm_free(&comm));
    MPI_Comm_group(WORLD, &group);
    ALIKE(from_a_group, MPI_Comm_create_group(WORLD, group, 0, &comm));
    ALIKE(on_that, MPI_Barrier(comm));
    PMPI_Comm_dup(WORLD, &comm);
    ALIKE(made_unseen, MPI_Barrier(comm));
    MPI_Cart_create(WORLD, 1, pair, open_ends, 0, &comm);
    ALIKE(neighbors, MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, comm));
    MPI_Dist_graph_create_adjacent(WORLD, world_rank == 0, &other, pair, world_rank == 1, &other,
                                   pair, MPI_INFO_NULL, 0, &comm);
    ALIKE(one_way_neighbors,
          MPI_Ineighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, comm, requests);
          WAIT);
    ALIKE(two_groups, MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, other, 9, &comm));
    ALIKE(across_them, MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, comm));
    KIND(message_across, MPI_Recv(in, 1, MPI_INT, 0, 2, comm, IGNORE),
         MPI_Send(out, 1, MPI_INT, 0, 2, comm));
    ALIKE(merging, MPI_Intercomm_merge(comm, world_rank, &merged));
}

static void windows_and_files(void)
{
    MPI_Win window = MPI_WIN_NULL;
    MPI_File file = MPI_FILE_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Group partner = MPI_GROUP_NULL;
    void *base = nullptr;
    ALIKE(window, MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &window));
    MPI_Win_fence(0, window);
    ALIKE(fence, MPI_Put(out, 1, MPI_INT, other, 0, 1, MPI_INT, window);
          MPI_Win_fence(MPI_MODE_NOSUCCEED, window));
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, &other, &partner);
    KIND(no_analysis, MPI_Win_post(partner, 0, window);
         MPI_Win_wait(window), MPI_Win_start(partner, 0, window); MPI_Win_complete(window));
    ALIKE(window_freed, MPI_Win_free(&window));
    ALIKE(file, MPI_File_open(WORLD, "waiting.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                              MPI_INFO_NULL, &file));
    ALIKE(file_written,
          MPI_File_write_at_all(file, 4 * (MPI_Offset)world_rank, out, 1, MPI_INT, IGNORE));
    ALIKE(file_resized, MPI_File_set_size(file, 64));
    ALIKE(file_closed, MPI_File_close(&file));
}

#if MPI_VERSION >= 4
static void newer_calls(void)
{
    MPI_Allreduce_init(out, in, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
    ALIKE(persistent_collective, MPI_Start(requests); WAIT);
    MPI_Request_free(requests);
    if (world_rank == 0) {
        MPI_Precv_init(in, 2, 1, MPI_INT, 1, 3, WORLD, MPI_INFO_NULL, requests);
    } else {
        MPI_Psend_init(out, 2, 1, MPI_INT, 0, 3, WORLD, MPI_INFO_NULL, requests);
    }
    MPI_Start(requests);
    KIND(partitioned, WAIT, MPI_Pready_range(0, 1, requests[0]); WAIT);
    MPI_Start(requests);
    KIND(test_partition, UNTIL_FOUND(MPI_Parrived(requests[0], 1, &flag));
         WAIT, MPI_Pready(0, requests[0]); MPI_Pready(1, requests[0]); WAIT);
    MPI_Request_free(requests);
    ALIKE(nonblocking_exchange,
          MPI_Isendrecv(out, 1, MPI_INT, other, 1, in, 1, MPI_INT, other, 1, WORLD, requests);
          WAIT);
}
#else
static void newer_calls(void)
{
}
#endif

static void kinds(void)
{
    other = 1 - world_rank;
    messages();
    completions();
    collectives();
    windows_and_files();
    newer_calls();
}

/* A message and a collective that the profiler cannot see put the numbers out of step. */
static void unseen(void)
{
    other = 1 - world_rank;
    (world_rank == 0 ? PMPI_Recv(in, 1, MPI_INT, 1, 5, WORLD, IGNORE) : SEND);
    (world_rank == 0 ? PMPI_Barrier(WORLD) : MPI_Barrier(WORLD));
    KIND(no_receive, RECEIVE, SEND);
    ALIKE(no_barrier, MPI_Barrier(WORLD));
}

static void *listen_to_main(void *unused)
{
    MPI_Recv(in, 1, MPI_INT, world_rank, 0, WORLD, IGNORE);
    return unused;
}

static void idle_threads(void)
{
    pthread_t helper;
    MPI_Barrier(WORLD);
    pthread_create(&helper, nullptr, listen_to_main, nullptr);
    work_sleep_ns(20 * (int64_t)LATE_NS);
    MPI_Send(out, 1, MPI_INT, world_rank, 0, WORLD);
    pthread_join(helper, nullptr);
}

static void *make_one_call(void *unused)
{
    MPI_Barrier(MPI_COMM_SELF);
    return unused;
}

static void *receive_on(void *comm)
{
    MPI_Recv(in, 1, MPI_INT, 1, 0, *(MPI_Comm *)comm, IGNORE);
    return nullptr;
}

/* One thread is gone at once. Another is still receiving when its communicator is freed. */
static void brief_threads(void)
{
    pthread_t helper;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm copy = comm;
    pthread_create(&helper, nullptr, world_rank == 0 ? receive_on : make_one_call, &copy);
    work_sleep_ns(world_rank == 0 ? 10 * (int64_t)LATE_NS : 15 * (int64_t)LATE_NS);
    MPI_Send(out, 1, MPI_INT, world_rank == 1 ? 0 : MPI_PROC_NULL, 0, comm);
    MPI_Comm_free(&comm);
    pthread_join(helper, nullptr);
}

/* Rank 0 is held up by a partner that has posted, and then works. */
static void no_progress(void)
{
    for (int i = 0; i < 5; i++) {
        MPI_Iallreduce(MPI_IN_PLACE, large, LARGE / 4, MPI_INT, MPI_MAX, WORLD, requests);
        work_sleep_ns(world_rank == 1 ? 4 * LATE_NS : 0);
        WAIT;
    }
}

/* Many requests from any source, whose handles pass from thread to thread; and then a long wait. */
static void *trade(void *tag)
{
    for (int i = 0; i < 300; i++) {
        int value = 0;
        MPI_Request both[2];
        MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, *(int *)tag, WORLD, &both[0]);
        MPI_Isend(out, 1, MPI_INT, world_rank, *(int *)tag, WORLD, &both[1]);
        MPI_Wait(&both[0], IGNORE);
        MPI_Wait(&both[1], IGNORE);
    }
    work_sleep_ns(world_rank == 1 ? 10 * (int64_t)LATE_NS : 0);
    int value = 0;
    MPI_Sendrecv(out, 1, MPI_INT, 1 - world_rank, *(int *)tag + 9, &value, 1, MPI_INT,
                 1 - world_rank, *(int *)tag + 9, WORLD, IGNORE);
    return nullptr;
}

static void busy_threads(void)
{
    int tags[] = {1, 2, 3};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        pthread_create(&threads[i], nullptr, trade, &tags[i]);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], nullptr);
    }
}

/* Set-up in which rank 0 is late is left out; then rank 1 is. */
static void paused(void)
{
    MPI_Pcontrol(0);
    work_sleep_ns(world_rank == 0 ? 10 * (int64_t)LATE_NS : 0);
    MPI_Barrier(WORLD);
    MPI_Pcontrol(1);
    for (int i = 0; i < 6; i++) {
        work_sleep_ns(world_rank == 1 ? 2 * LATE_NS : LATE_NS / 4);
        MPI_Barrier(WORLD);
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {SCENARIO(kinds),         SCENARIO(unseen),
                                                SCENARIO(idle_threads),  SCENARIO(busy_threads),
                                                SCENARIO(brief_threads), SCENARIO(no_progress),
                                                SCENARIO(paused)};
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
