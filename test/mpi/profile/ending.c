/* Jobs that end badly, or that the profiler sees only part of. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "opal/wtime.h"
#include "test/mpi/profile/scenario.h"
#include "test/support/work.h"

static char *program;
static volatile sig_atomic_t handled;

static void handle(int number)
{
    handled = number;
}

static void barriers(void)
{
    for (int i = 0; i < 10; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* Rank 1 ends the job while rank 0 waits for it. */
static void wait_on_rank_0(void)
{
    int nothing = 0;
    barriers();
    if (world_rank == 0) {
        MPI_Recv(&nothing, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    work_sleep_ns(100000000);
}

static void aborts(void)
{
    wait_on_rank_0();
    MPI_Abort(MPI_COMM_WORLD, 7);
}

static void saves_and_aborts(void)
{
    barriers();
    MPI_Pcontrol(2);
    barriers();
    MPI_Abort(MPI_COMM_WORLD, 7);
}

static void abort_job(MPI_Comm *comm, [[maybe_unused]] int *code, ...)
{
    MPI_Abort(*comm, 7);
}

static void aborts_in_handler(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(abort_job, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Pcontrol(0);
    MPI_Send(&world_rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
}

static void exits(void)
{
    barriers();
    wtime_region_begin("open");
    exit(3); /* exit */
}

static void crashes(void)
{
    wait_on_rank_0();
    raise(SIGSEGV);
}

/* The instruction that faults is the first of its line. */
static void traps(void)
{
    barriers();
    __builtin_trap(); /* trap */
}

static int last_signal;

static void is_signalled(void)
{
    barriers();
    raise(last_signal);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static __attribute__((noinline)) int descend(volatile const char *above)
{
    volatile char here[256] = {(char)(*above + 1)};
    return handled == 0 ? descend(here) + here[1] : 0;
}

static void overflows(void)
{
    barriers();
    descend("");
}

/* Past the first saving, in calls that any signal would interrupt; and with a descriptor that must
 * get its old number back. */
static void is_undisturbed(void)
{
    const int events = epoll_create1(0);
    const int number = open("/dev/null", O_RDONLY);
    const int64_t end_ns = work_clock_ns(CLOCK_MONOTONIC) + 1300000000;
    int interruptions = 0;
    int renumberings = 0;
    while (work_clock_ns(CLOCK_MONOTONIC) < end_ns) {
        struct epoll_event event;
        work_burn_ns(1000000);
        interruptions += epoll_wait(events, &event, 1, 2) < 0 && errno == EINTR;
        interruptions += poll(nullptr, 0, 2) < 0 && errno == EINTR;
        interruptions += nanosleep(&(struct timespec){.tv_nsec = 2000000}, nullptr) < 0;
        for (int i = 0; i < 200; i++) {
            close(number);
            renumberings += open("/dev/null", O_RDONLY) != number;
        }
        MPI_Barrier(MPI_COMM_SELF);
    }
    ranks_check(interruptions == 0, "no system call is interrupted");
    ranks_check(renumberings == 0, "no descriptor is taken from it");
}

static int open_and_close([[maybe_unused]] struct dl_phdr_info *object,
                          [[maybe_unused]] size_t size, void *)
{
    for (int i = 0; i < 30; i++) {
        work_burn_ns(5000000);
        work_sleep_ns(5000000);
        dlclose(dlopen(nullptr, RTLD_LAZY));
    }
    return 1;
}

/* The profiler's thread needs the loader's lock too, to read what it has sampled. */
static void holds_the_loader(void)
{
    ranks_check(dl_iterate_phdr(open_and_close, nullptr) == 1,
                "it closes libraries while it lists them");
}

static void is_terminated(void)
{
    const pid_t own = getpid();
    pid_t pids[2];
    PMPI_Allgather(&own, sizeof own, MPI_BYTE, pids, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    wait_on_rank_0();
    /* Rank 0 first, since a launcher may kill the other outright at the first death. */
    kill(pids[0], SIGTERM);
    for (int i = 0; i < 5000 && access("p.rank0.json", F_OK) != 0; i++) {
        work_sleep_ns(100000);
    }
    raise(SIGTERM);
}

static void survives(void)
{
    raise(SIGTERM);
    raise(SIGHUP);
    ranks_check(handled == SIGTERM, "its handler runs, and an ignored signal stays ignored");
    barriers();
}

static void spawns(void)
{
    MPI_Comm other = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    MPI_Comm_get_parent(&other);
    const bool is_child = other != MPI_COMM_NULL;
    if (!is_child) {
        char *arguments[] = {"profile", "-o", "p.json", program, "spawns", nullptr};
        MPI_Comm_spawn(getenv("WTIME"), arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                       MPI_ERRCODES_IGNORE);
    }
    MPI_Intercomm_merge(other, is_child, &merged);
    for (int i = 0; i < 10; i++) {
        MPI_Barrier(merged);
    }
    MPI_Comm_free(&merged);
    MPI_Comm_disconnect(&other);
}

static void regions(void)
{
    static const char awkward[] = "=1+1,\"<script>alert('x')</script>\n\xff";
    setlocale(LC_ALL, "");
    wtime_region_begin("step");
    wtime_region_begin(world_rank == 0 ? "only on 0" : awkward);
    work_sleep_ns(world_rank * 20000000);
    wtime_region_end(world_rank == 0 ? "only on 0" : awkward);
    wtime_region_begin("exchange");
    barriers();
    wtime_region_end("exchange");
    wtime_region_end("step");
    ranks_check(chdir("/") == 0, "it leaves its folder");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(barriers),       SCENARIO(aborts),           SCENARIO(aborts_in_handler),
        SCENARIO(exits),          SCENARIO(crashes),          SCENARIO(traps),
        SCENARIO(is_terminated),  SCENARIO(survives),         SCENARIO(spawns),
        SCENARIO(regions),        SCENARIO(is_signalled),     SCENARIO(overflows),
        SCENARIO(is_undisturbed), SCENARIO(holds_the_loader), SCENARIO(saves_and_aborts)};
    last_signal = argc > 2 ? (int)strtol(argv[2], nullptr, 10) : 0;
    if (argc > 1 && strcmp(argv[1], "exits") == 0) {
        wtime_region_begin("before MPI");
    }
    program = argv[0];
    if (argc > 1 && strcmp(argv[1], "survives") == 0) {
        const struct sigaction action = {.sa_handler = handle};
        sigaction(SIGTERM, &action, nullptr);
        signal(SIGHUP, SIG_IGN);
    }
    return argc > 1 ? play(argv[1], scenarios, OPAL_COUNT_OF(scenarios)) : 2;
}
