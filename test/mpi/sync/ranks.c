/* The global clock on real ranks. Arguments: how many clocks they have, and the checks to make. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "opal/base/compiler.h"
#include "test/mpi/sync/truth.h"
#include "test/support/ranks.h"
#include "test/support/work.h"

enum {
    UPDATES = 8,
    LOOKS = 200,
};

static int expected_clocks;
static int early_status;
static int intercepted_calls;

/* A profiler would count these. */
OPAL_EXPORT int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                         MPI_Comm comm)
{
    intercepted_calls++;
    return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

OPAL_EXPORT int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                              MPI_Op op, MPI_Comm comm)
{
    intercepted_calls++;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

static _Atomic bool stop_reading;
static _Atomic int steps_back;

static void *read_meanwhile(void *sync)
{
    double previous_s = 0;
    for (int i = 0; !stop_reading; i++) {
        const double now_s = wtime_sync_now(sync);
        steps_back += now_s < previous_s;
        previous_s = now_s;
        if (i % 2000 == 0) {
            work_sleep_ns(50000);
        }
    }
    return nullptr;
}

/* Until the first update, the rate is unknown and the bound grows at the drift limit. After it, the
 * estimate may lie at one end of the rates that are possible, and the far end may be drawing
 * nearer. Only the wander is then sure to widen the bound, and that takes seconds to show. */
static bool bound_grows(const wtime_sync *sync, const struct look *first, const struct look *last,
                        bool is_new)
{
    const double later_s = 100;
    double later_bound_s = 0;
    wtime_sync_info info;
    wtime_sync_query(sync, &info);
    wtime_sync_convert(sync, last->local_s + later_s, &later_bound_s);
    return info.clock_leader == 0 ||
           (later_bound_s >= WTIME_SYNC_MAX_WANDER_PER_S * later_s * later_s / 2 &&
            (!is_new || last->bound_s - first->bound_s >= 0.9 * WTIME_SYNC_MAX_DRIFT * 0.03));
}

static void check_bound_on(MPI_Comm comm, wtime_sync *sync)
{
    static struct look looks[UPDATES * LOOKS];
    const int64_t origin_ns = origin_of_rank_0(comm);
    pthread_t reader;
    stop_reading = false;
    pthread_create(&reader, nullptr, read_meanwhile, sync);
    bool grows = true;
    for (int i = 0; i < UPDATES * LOOKS; i++) {
        looks[i] = look_at(sync, origin_ns);
        if (i % LOOKS == LOOKS / 2) {
            work_sleep_ns(30000000);
        } else if (i % LOOKS == LOOKS - 1) {
            grows = grows && bound_grows(sync, &looks[i - LOOKS + 1], &looks[i], i < LOOKS);
            wtime_sync_update(sync);
        }
    }
    stop_reading = true;
    pthread_join(reader, nullptr);

    int violations = 0;
    int converted_violations = 0;
    double worst_s = 0;
    for (int i = 0; i < UPDATES * LOOKS; i++) {
        double bound_s = 0;
        const double converted_s = wtime_sync_convert(sync, looks[i].local_s, &bound_s);
        violations += proven_error_s(&looks[i], looks[i].global_s) > looks[i].bound_s;
        converted_violations += proven_error_s(&looks[i], converted_s) > bound_s;
        steps_back += i > 0 && looks[i].global_s < looks[i - 1].global_s;
        worst_s = fmax(worst_s, proven_error_s(&looks[i], looks[i].global_s));
    }
    ranks_note("worst error", worst_s);
    ranks_note("last bound", wtime_sync_error(sync));
    ranks_check(violations == 0 && wtime_sync_error(sync) < 0.5,
                "the true error is within the bound");
    ranks_check(converted_violations == 0, "so is that of stamps converted afterwards");
    ranks_check(grows, "the bound grows between updates");
    ranks_check(steps_back == 0, "updates never step the time back, in any thread");
}

static void check_bound(void)
{
    wtime_sync *sync = nullptr;
    wtime_sync_info info = {};
    MPI_Request wildcard = MPI_REQUEST_NULL;
    int matched = 0;
    MPI_Irecv(&matched, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);
    errno = EDOM;
    const int status = wtime_sync_create(MPI_COMM_WORLD, &sync);
    ranks_check(status == WTIME_SUCCESS && errno == EDOM, "it is created, and errno is kept");
    check_bound_on(MPI_COMM_WORLD, sync);
    wtime_sync_query(sync, &info);
    ranks_check(info.clocks == expected_clocks && info.clock_leader == world_rank % expected_clocks,
                "ranks share a model exactly where they share a clock");
    ranks_check(info.recoveries == 0, "sound clocks never contradict the model");
    MPI_Test(&wildcard, &matched, MPI_STATUS_IGNORE);
    ranks_check(!matched && intercepted_calls == 0,
                "neither the program nor a profiler sees its traffic");
    MPI_Cancel(&wildcard);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    ranks_check(wtime_sync_free(&sync) == WTIME_SUCCESS && sync == nullptr, "it is freed");
}

static void check_split(void)
{
    MPI_Comm half = MPI_COMM_NULL;
    wtime_sync *sync = nullptr;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &half);
    wtime_sync_create(half, &sync);
    const struct look look = look_at(sync, origin_of_rank_0(half));
    MPI_Comm_free(&half);
    ranks_check(proven_error_s(&look, look.global_s) <= look.bound_s &&
                    wtime_sync_update(sync) == WTIME_SUCCESS,
                "on a split communicator it is that one's rank 0 that counts");
    wtime_sync_free(&sync);
}

static void check_start(void)
{
    wtime_sync *sync = nullptr;
    wtime_sync_create(MPI_COMM_WORLD, &sync);
    bool agreed = true;
    bool never_early = true;
    bool counted = true;
    for (int i = 0; i < 20; i++) {
        wtime_start start;
        int missed = -1;
        wtime_sync_start(sync, &start);
        never_early = never_early && wtime_sync_now(sync) >= start.instant_s - 1e-9;
        wtime_sync_missed(sync, &missed);
        PMPI_Allreduce(MPI_IN_PLACE, &start.missed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        counted = counted && missed == start.missed;
        agreed = ranks_largest(start.instant_s) == start.instant_s && agreed;
    }
    ranks_check(agreed && never_early, "all ranks agree on the start, and none leaves before it");
    ranks_check(counted, "all learn how many missed it");
    wtime_sync_free(&sync);
}

static void check_suspend(void)
{
    _Atomic int64_t *lost_ns = dlsym(RTLD_DEFAULT, "faulty_host_lost_ns");
    wtime_sync *sync = nullptr;
    wtime_sync_info info;
    wtime_sync_create(MPI_COMM_WORLD, &sync);
    for (int sleeper = 1; sleeper >= 0; sleeper--) {
        const double before_s = wtime_sync_now(sync);
        work_sleep_ns(700000000);
        *lost_ns += world_rank == sleeper ? 300000000 : 0;
        int missed = 0;
        wtime_sync_start(sync, nullptr);
        wtime_sync_missed(sync, &missed);
        ranks_check(missed > 0, "a start after a jump is missed, not waited out");
        wtime_sync_update(sync);
        wtime_sync_query(sync, &info);
        ranks_check(world_rank > 0 || info.offset_s == 0, "rank 0 has no offset from itself");
        const struct look look = look_at(sync, 0);
        const double latest_s = ranks_largest(look.global_s - look.latest_s - look.bound_s);
        ranks_check(info.recoveries == 2 - sleeper && look.global_s > before_s + 0.65 &&
                        look.global_s - look.earliest_s + look.bound_s >= latest_s &&
                        look.bound_s < 0.1,
                    sleeper ? "a suspended host is noticed, and brought back"
                            : "so is rank 0, with no step back on the others");
    }
    wtime_sync_free(&sync);
}

static void check_misuse(void)
{
    wtime_sync *sync = nullptr;
    ranks_check(early_status == WTIME_ERR_MPI_STATE, "a call before MPI_Init is refused");
    ranks_check(wtime_sync_create(MPI_COMM_NULL, &sync) == WTIME_ERR_NULL_COMM && sync == nullptr &&
                    wtime_sync_create(MPI_COMM_WORLD, nullptr) == WTIME_ERR_ARGUMENT &&
                    wtime_sync_update(nullptr) == WTIME_ERR_ARGUMENT &&
                    wtime_sync_start(nullptr, nullptr) == WTIME_ERR_ARGUMENT &&
                    wtime_sync_free(&sync) == WTIME_ERR_ARGUMENT,
                "so are null arguments");
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - world_rank % 2, 0, &inter);
    ranks_check(wtime_sync_create(inter, &sync) == WTIME_ERR_INTERCOMM, "and an intercommunicator");
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

static void check_crowded(void)
{
    wtime_sync *sync = nullptr;
    wtime_sync_info info;
    wtime_sync_create(MPI_COMM_WORLD, &sync);
    wtime_sync_query(sync, &info);
    ranks_check(info.crowded, "it knows that there are more ranks than cores");
    wtime_sync_free(&sync);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*check)(void);
    } checks[] = {{"bound", check_bound},     {"split", check_split},   {"start", check_start},
                  {"suspend", check_suspend}, {"misuse", check_misuse}, {"crowded", check_crowded}};
    wtime_sync *sync = nullptr;
    early_status = wtime_sync_create(MPI_COMM_WORLD, &sync);
    ranks_begin(MPI_THREAD_FUNNELED);
    expected_clocks = (int)strtol(argv[1], nullptr, 10);
    for (int i = 2; i < argc; i++) {
        for (size_t j = 0; j < OPAL_COUNT_OF(checks); j++) {
            if (strcmp(argv[i], checks[j].name) == 0) {
                checks[j].check();
            }
        }
    }
    MPI_Finalize();
    return wtime_sync_create(MPI_COMM_WORLD, &sync) != WTIME_ERR_MPI_STATE;
}
