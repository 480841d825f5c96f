/* An unmodified program whose last rank is 30 ms late to each of 5 reductions. The argument may be
 * "sessions", for no MPI_Init; "mixed", for a session that overlaps it; "afresh", for a session
 * that ends before it; or "callback", for steps inside MPI_Finalize. Rank 0 prints what went wrong,
 * or "steps right"; and "one clock" if the ranks' timers agree, though rank 0 started last. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "test/support/work.h"

static void take_steps(MPI_Comm comm)
{
    int rank = 0;
    int size = 0;
    int wrong = 0;
    int stray = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int step = 0; step < 5; step++) {
        int sum = 0;
        work_sleep_ns(rank == size - 1 ? 30000000 : 0);
        MPI_Allreduce(&step, &sum, 1, MPI_INT, MPI_SUM, comm);
        wrong += sum != step * size;
    }
    double times_s[2] = {MPI_Wtime(), 0};
    PMPI_Barrier(comm);
    times_s[1] = -MPI_Wtime();
    PMPI_Allreduce(MPI_IN_PLACE, times_s, 2, MPI_DOUBLE, MPI_MAX, comm);
    PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &stray, MPI_STATUS_IGNORE);
    wrong += stray;
    PMPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, comm);
    if (rank == 0) {
        puts(wrong == 0 ? "steps right" : "a wrong sum, or a stray message");
        puts(times_s[0] <= -times_s[1] + 0.02 ? "one clock" : "clocks apart");
    }
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static int use_session(const char *way)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    if (strcmp(way, "afresh") == 0) {
        int provided = 0;
        MPI_Session_finalize(&session);
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
        take_steps(MPI_COMM_WORLD);
        return MPI_Finalize() != MPI_SUCCESS || provided != MPI_THREAD_MULTIPLE;
    }
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "steps", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    if (strcmp(way, "mixed") == 0) {
        MPI_Init(nullptr, nullptr);
    }
    take_steps(comm);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    if (strcmp(way, "mixed") == 0) {
        MPI_Finalize();
    }
    /* Nothing of wtime's may be left for exit to do. */
    fflush(stdout);
    _exit(0);
}
#else
static int use_session([[maybe_unused]] const char *way)
{
    return puts("no sessions") < 0;
}
#endif

static int step_at_end([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] int key,
                       [[maybe_unused]] void *value, [[maybe_unused]] void *state)
{
    take_steps(MPI_COMM_WORLD);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    int key = MPI_KEYVAL_INVALID;
    if (argc > 1 && strcmp(argv[1], "callback") != 0) {
        return use_session(argv[1]);
    }
    MPI_Init(nullptr, nullptr);
    if (argc > 1) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, step_at_end, &key, nullptr);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    } else {
        take_steps(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
