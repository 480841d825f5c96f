/* No message can ask a rank whether it runs the tool: if it does not, the message hangs or is taken
 * for the program's. MPI's name service can. Rank 0 calls the roll there, and a rank answers only
 * once it has seen the call, so that whoever is counted is sure to wait for the verdict. */
#include "mpi/job/join.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mpi/interpose/forward.h"
#include "mpi/interpose/interpose.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "opal/base/arithmetic.h"
#include "opal/base/hash.h"

#define PATIENCE_S 3.0
#define VERDICT_PATIENCE_S 600.0

enum {
    VERDICT = -1
};

struct entry {
    char name[96];
    char value[MPI_MAX_PORT_NAME];
};

/* A name server may outlive the job, or serve several. */
static struct entry entry_for(int rank, const char *value)
{
    static const char *const job_variables[] = {"PMIX_NAMESPACE", "SLURM_JOB_ID", "SLURM_STEP_ID"};
    uint64_t job = opal_hash_bytes(tool_name, strlen(tool_name));
    for (size_t i = 0; i < OPAL_COUNT_OF(job_variables); i++) {
        const char *text = getenv(job_variables[i]);
        job = opal_hash_mix(job, text != NULL ? opal_hash_bytes(text, strlen(text)) : 0);
    }
    struct entry entry;
    snprintf(entry.name, sizeof entry.name, "wtime-%llx-%d", (unsigned long long)job, rank);
    snprintf(entry.value, sizeof entry.value, "%s", value);
    return entry;
}

static bool publish(int rank, const char *value)
{
    const struct entry entry = entry_for(rank, value);
    return PMPI_Publish_name(entry.name, MPI_INFO_NULL, entry.value) == MPI_SUCCESS;
}

static void withdraw(int rank, const char *value)
{
    const struct entry entry = entry_for(rank, value);
    PMPI_Unpublish_name(entry.name, MPI_INFO_NULL, entry.value);
}

/* Whether the entry appears in time, and with this value. */
static bool appears(int rank, const char *value, double patience_s)
{
    struct entry entry = entry_for(rank, "");
    const double deadline_s = wtime_now() + patience_s;
    struct timespec pause = {0, 100 * OPAL_NS_PER_US};
    while (PMPI_Lookup_name(entry.name, MPI_INFO_NULL, entry.value) != MPI_SUCCESS) {
        if (wtime_now() > deadline_s) {
            return false;
        }
        nanosleep(&pause, NULL);
        pause.tv_nsec = OPAL_MIN(pause.tv_nsec * 3 / 2, 100 * OPAL_NS_PER_MS);
    }
    return strcmp(entry.value, value) == 0;
}

/* Ranks count the same collectives only if no other tool hides some of them on some ranks. */
static void describe_wrapping(char text[32])
{
    uint64_t hash = 0;
    for (const char *const *name = interpose_collectives; *name != NULL; name++) {
        hash = opal_hash_mix(hash + 1, interpose_is_ours(dlsym(RTLD_DEFAULT, *name)));
    }
    snprintf(text, 32, "%llx", (unsigned long long)hash);
}

static bool call_roll(int size, const char *wrapping, const char *otherwise)
{
    if (!publish(0, wrapping)) {
        interpose_say("this MPI has no name service to tell whether all ranks take part, so %s. If "
                      "they all do, set WTIME_ALL_RANKS=1",
                      otherwise);
        return false;
    }
    for (int rank = 1; rank < size; rank++) {
        if (!appears(rank, wrapping, PATIENCE_S)) {
            interpose_say("rank %d does not take part, so %s", rank, otherwise);
            publish(VERDICT, "no");
            return false;
        }
    }
    return publish(VERDICT, "yes");
}

static bool answer_roll(int rank, const char *wrapping, const char *otherwise)
{
    if (!appears(0, wrapping, PATIENCE_S)) {
        interpose_say("rank %d cannot see that rank 0 takes part, so %s", rank, otherwise);
        return false;
    }
    return publish(rank, wrapping) && appears(VERDICT, "yes", VERDICT_PATIENCE_S);
}

/* A failed look-up is raised on MPI_COMM_WORLD or, since MPI 4, on MPI_COMM_SELF. */
static void swap_error_handlers(MPI_Errhandler handlers[2])
{
    const MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    for (int i = 0; i < 2; i++) {
        MPI_Errhandler old = MPI_ERRHANDLER_NULL;
        PMPI_Comm_get_errhandler(comms[i], &old);
        PMPI_Comm_set_errhandler(comms[i], handlers[i]);
        handlers[i] = old;
    }
}

static bool join_by_roll_call(MPI_Comm *world, int size, const char *otherwise)
{
    int rank = 0;
    char wrapping[32];
    MPI_Errhandler handlers[] = {MPI_ERRORS_RETURN, MPI_ERRORS_RETURN};
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    describe_wrapping(wrapping);
    swap_error_handlers(handlers);
    const bool joined = (rank == 0 ? call_roll(size, wrapping, otherwise)
                                   : answer_roll(rank, wrapping, otherwise)) &&
                        sync_private_comm(MPI_COMM_WORLD, world) == WTIME_SUCCESS;
    if (joined) {
        withdraw(rank, wrapping);
    }
    if (joined && rank == 0) {
        withdraw(VERDICT, "yes");
    }
    swap_error_handlers(handlers);
    return joined;
}

bool interpose_join_world(wtime_sync *sync, const char *otherwise)
{
    const char *promise = getenv("WTIME_ALL_RANKS");
    MPI_Comm parent = MPI_COMM_NULL;
    MPI_Comm world = MPI_COMM_NULL;
    int rank = 0;
    int size = 0;
    PMPI_Comm_get_parent(&parent);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (parent != MPI_COMM_NULL) {
        if (rank == 0) {
            interpose_say("these ranks were spawned, so %s", otherwise);
        }
        return false;
    }
    if (size == 1 && launcher_size() > 1) {
        if (launcher_rank() == 0) {
            interpose_say(
                "the launcher started %d ranks, but each is alone, so %s. Use the mpirun of %s",
                launcher_size(), otherwise, sync_mpi_library());
        }
        return false;
    }
    const bool joined = size == 1 || (promise != NULL && strcmp(promise, "1") == 0)
                            ? sync_private_comm(MPI_COMM_WORLD, &world) == WTIME_SUCCESS
                            : join_by_roll_call(&world, size, otherwise);
    return joined && sync_attach(sync, world, world, SYNC_USUAL_ROUNDS) == WTIME_SUCCESS;
}

static void (*finalize_handler)(void);

static int run_finalize_handler(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm;
    (void)key;
    (void)value;
    (void)state;
    const int saved_errno = errno;
    const bool was_busy = interpose_is_busy;
    interpose_is_busy = true;
    finalize_handler();
    interpose_is_busy = was_busy;
    errno = saved_errno;
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, and the oldest of them last. */
void interpose_at_finalize(void (*handler)(void))
{
    int key = MPI_KEYVAL_INVALID;
    finalize_handler = handler;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, run_finalize_handler, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}
