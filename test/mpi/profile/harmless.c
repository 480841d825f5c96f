/* Programs that a tool can easily hang, slow down or mislead. */
#include <malloc.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "test/mpi/profile/scenario.h"
#include "test/support/work.h"

#define WORLD MPI_COMM_WORLD

enum {
    ROUNDS = 200
};

static int value;

static void check_sums(const char *what)
{
    const long ones[] = {1, 1, 1};
    bool are_right = true;
    for (int i = 0; i < ROUNDS; i++) {
        long sums[3] = {};
        are_right &= MPI_Allreduce(ones, sums, 3, MPI_LONG, MPI_SUM, WORLD) == MPI_SUCCESS &&
                     sums[0] == world_size && sums[2] == world_size;
    }
    ranks_check(are_right, what);
}

/* Rank 1 makes no call until rank 0 has made all of its own, which it shows by a file. So any
 * exchange in those calls would hang. */
static void run_ahead(MPI_Comm comm, bool is_broadcast, const char *what)
{
    const int nothing[] = {0, 0};
    for (int waited = 0; world_rank == 1 && access("ahead", F_OK) != 0 && waited < 20000;
         waited++) {
        work_sleep_ns(1000000);
    }
    const bool was_ahead = world_rank == 0 || unlink("ahead") == 0;
    /* Few, because an MPI holds a sender back once its queue is full. */
    for (int i = 0; i < 4; i++) {
        work_sleep_ns(world_rank == 0 ? 2000000 : 0);
        if (is_broadcast) {
            MPI_Bcast(&value, 1, MPI_INT, 0, comm);
        } else {
            MPI_Alltoallv(&value, nothing, nothing, MPI_INT, &world_size, nothing, nothing, MPI_INT,
                          comm);
        }
    }
    if (world_rank == 0) {
        fclose(fopen("ahead", "w"));
    }
    ranks_check(was_ahead, what);
}

static void running_ahead(void)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_group(WORLD, &group);
    MPI_Comm_create_group(WORLD, group, 0, &comm);
    /* The MPI itself may hold the first broadcast back, to connect. */
    PMPI_Bcast(&value, 1, MPI_INT, 0, comm);
    run_ahead(comm, true, "a root runs ahead on a new communicator");
    run_ahead(WORLD, true, "and on MPI_COMM_WORLD");
#ifdef MPICH
    run_ahead(WORLD, false, "and a rank through all-to-alls in which it trades nothing");
#endif
}

/* It counts on a small broadcast's root not blocking. */
static void crossing(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        MPI_Recv(&value, 1, MPI_INT, world_rank == 1 ? 0 : MPI_PROC_NULL, 0, WORLD,
                 MPI_STATUS_IGNORE);
        MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
        MPI_Send(&value, 1, MPI_INT, world_rank == 0 ? 1 : MPI_PROC_NULL, 0, WORLD);
    }
    check_sums("a message that is sent after a broadcast, and received before it");
}

static int errors;
static jmp_buf before_error;

static void count_error([[maybe_unused]] MPI_Comm *comm, [[maybe_unused]] int *code, ...)
{
    errors++;
}

static void jump_out(MPI_Comm *comm, int *code, ...)
{
    count_error(comm, code);
    longjmp(before_error, 1);
}

static void handle_errors(MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(function, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    errors = 0;
}

static void failing(void)
{
    int sum = 0;
    handle_errors(count_error);
    PMPI_Barrier((MPI_Comm)0);
    const int plain_errors = errors;
    MPI_Barrier((MPI_Comm)0);
    ranks_check(errors == 2 * plain_errors && errors > 0,
                "an invalid communicator runs the error handler no more often");
    if (world_rank == 1) {
        MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_OP_NULL, WORLD);
#ifdef MPICH
        MPI_Allreduce(&value, &value, 1, MPI_INT, MPI_SUM, WORLD);
#endif
        MPI_Test(nullptr, nullptr, nullptr);
    }
    check_sums("collectives that one rank had refused");
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static int meet_in_callback([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] int key,
                            [[maybe_unused]] void *attribute, [[maybe_unused]] void *state)
{
    return MPI_Barrier(WORLD);
}

static void calling_back(void)
{
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet_in_callback, &key, nullptr);
    MPI_Comm_split(WORLD, world_rank == 0 ? 0 : MPI_UNDEFINED, 0, &own);
    if (own != MPI_COMM_NULL) {
        MPI_Comm_set_attr(own, key, nullptr);
        MPI_Comm_free(&own);
    } else {
        MPI_Barrier(WORLD);
    }
    check_sums("a barrier that one rank makes from a callback");
}

static void jumping(void)
{
    handle_errors(jump_out);
    for (volatile int ranks = 1; ranks <= 2; ranks++) {
        if (world_rank < ranks && setjmp(before_error) == 0) {
            MPI_Send(&value, 1, MPI_INT, 999, 0, WORLD);
        }
        check_sums(ranks == 1 ? "an error handler that leaves by longjmp" : "  on all ranks");
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* One rank frees and then sends, and the other receives and then frees; with a duplication pending.
 */
static void freeing(void)
{
    for (int i = 0; i < 20; i++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Comm_idup(WORLD, &comm, &request);
        MPI_Barrier(WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Barrier(comm);
        MPI_Recv(&value, 1, MPI_INT, world_rank == 1 ? 0 : MPI_PROC_NULL, 0, WORLD,
                 MPI_STATUS_IGNORE);
        MPI_Comm_free(&comm);
        MPI_Ssend(&value, 1, MPI_INT, world_rank == 0 ? 1 : MPI_PROC_NULL, 0, WORLD);
    }
    check_sums("communicators that are freed in different orders");
}

/* Ends with rank 1 late, to show that all this has left the numbers in step. */
static void awkward(void)
{
    running_ahead();
    crossing();
    failing();
    calling_back();
    jumping();
    freeing();
    work_sleep_ns(world_rank == 1 ? 100000000 : 0);
    MPI_Allgather(&world_rank, 1, MPI_INT, (int[2]){}, 1, MPI_INT, WORLD);
}

static int64_t heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* Prints what each communicator takes. */
static void many_comms(void)
{
    const int count = 1500;
    const int64_t before = heap_bytes();
    for (int i = 0; i < count; i++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(WORLD, 0, 0, &comm);
        MPI_Barrier(comm);
    }
    printf("%lld\n", (long long)((heap_bytes() - before) / count));
}

static void print_peak(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss / 1024);
}

/* Trades 26 messages a step, each with a tag of its own. That fills as many lanes as
 * 26 neighbours do. Prints its peak in MB, after MPI_Finalize. */
static void many_neighbors(void)
{
    MPI_Request requests[52];
    int values[26];
    const int64_t end_ns = work_clock_ns(CLOCK_MONOTONIC) + 2000000000;
    atexit(print_peak);
    for (int step = 0, goes_on = 1; goes_on; step++) {
        for (int i = 0; i < 26; i++) {
            const int shift = 1 + i % (world_size - 1);
            MPI_Irecv(&values[i], 1, MPI_INT, (world_rank + world_size - shift) % world_size, i,
                      WORLD, &requests[i]);
            MPI_Isend(&step, 1, MPI_INT, (world_rank + shift) % world_size, i, WORLD,
                      &requests[26 + i]);
        }
        MPI_Waitall(52, requests, (MPI_Status[52]){{}});
        goes_on = work_clock_ns(CLOCK_MONOTONIC) < end_ns;
        MPI_Allreduce(MPI_IN_PLACE, &goes_on, 1, MPI_INT, MPI_MIN, WORLD);
    }
}

static struct sigaction earlier;

static void pass_on(int number, siginfo_t *info, void *context)
{
    if (earlier.sa_handler == SIG_DFL) {
        signal(number, SIG_DFL);
        raise(number);
    } else {
        earlier.sa_sigaction(number, info, context);
    }
}

/* Its handler calls the one before it, or else dies. */
static void chaining(void)
{
    const struct sigaction own = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    sigaction(SIGTERM, &own, &earlier);
    raise(SIGTERM);
    puts("alive");
}

static volatile sig_atomic_t is_asked;

static void ask_for_checkpoint(int number)
{
    is_asked = number;
}

/* It sets a handler only where nobody has one. */
static void polite(void)
{
    if (signal(SIGTERM, ask_for_checkpoint) != SIG_DFL) {
        signal(SIGTERM, SIG_DFL);
    }
    raise(SIGTERM);
    ranks_check(is_asked, "it gets its checkpoint");
}

/* Its handler is from before MPI_Init. The child resets it, as Python's subprocess does. */
static void forking(void)
{
    if (vfork() == 0) {           /* NOLINT(*insecureAPI.vfork,*unsafe-functions) */
        signal(SIGTERM, SIG_DFL); /* NOLINT(clang-analyzer-unix.Vfork) */
        _exit(0);
    }
    raise(SIGTERM);
    ranks_check(is_asked, "its handler stays");
}

static void splitting(void)
{
    for (int i = 0; i < 5; i++) {
        MPI_Comm comm = MPI_COMM_NULL;
        MPI_Comm_split(WORLD, 0, -world_rank, &comm);
        work_sleep_ns(world_rank == 5 ? 200000000 : 1000000);
        MPI_Barrier(comm);
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(awkward), SCENARIO(many_comms), SCENARIO(many_neighbors), SCENARIO(chaining),
        SCENARIO(polite),  SCENARIO(forking),    SCENARIO(splitting)};
    if (argc > 1 && strcmp(argv[1], "forking") == 0) {
        signal(SIGTERM, ask_for_checkpoint);
    }
    if (argc > 2) {
        MPI_Pcontrol(1);
    }
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
