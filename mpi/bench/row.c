#include "mpi/bench/row.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "mpi/bench/collectives.h"
#include "mpi/bench/data.h"
#include "mpi/bench/job.h"
#include "mpi/job/messages.h"
#include "tools/command/command.h"

static volatile sig_atomic_t is_interrupted;

struct trial {
    const struct bench_task *task;
    struct bench_call call;
    int (*begin)(struct bench_call *call);
    double delay_s;
    double work_s; /* between the start of a nonblocking call and its wait */
    uint64_t round;
    bool got_wrong_data;
};

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

void bench_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void spin(double seconds)
{
    for (const double end_s = seconds > 0 ? wtime_now() + seconds : 0;
         end_s > 0 && wtime_now() < end_s;) {
    }
}

static int call_blocking(void *argument)
{
    struct trial *trial = argument;
    spin(trial->delay_s);
    return trial->begin(&trial->call);
}

static int call_and_wait(void *argument)
{
    struct trial *trial = argument;
    const int status = call_blocking(trial);
    spin(trial->work_s);
    return status | MPI_Wait(&trial->call.request, MPI_STATUS_IGNORE);
}

static int start_persistent(struct bench_call *call)
{
    return MPI_Start(&call->request);
}

static void release_request(struct bench_call *call)
{
    if (call->request != MPI_REQUEST_NULL) {
        MPI_Request_free(&call->request);
    }
}

static int prepare(void *argument)
{
    struct trial *trial = argument;
    const struct bench_task *task = trial->task;
    int status = MPI_SUCCESS;
    if (trial->round == 0 || task->settings->is_cold) {
        bench_place(task->pool, task->settings->is_cold, &trial->call);
        if (task->choice->form == BENCH_PERSISTENT) {
            release_request(&trial->call);
            status = task->choice->collective->forms[BENCH_PERSISTENT](&trial->call);
        }
    }
    trial->round++;
    if (task->settings->checks) {
        bench_fill(&trial->call, trial->round);
    }
    return status;
}

static int verify(void *argument)
{
    struct trial *trial = argument;
    trial->got_wrong_data |=
        trial->task->settings->checks && !bench_received_right(&trial->call, trial->round);
    return trial->got_wrong_data || is_interrupted;
}

static struct bench_call describe_call(const struct bench_task *task)
{
    const struct bench_settings *settings = task->settings;
    struct bench_call call = {.comm = task->comm,
                              .root = (int)settings->root,
                              .flow = task->choice->collective->flow,
                              .reduction = settings->reduction,
                              .request = MPI_REQUEST_NULL};
    MPI_Comm_rank(task->comm, &call.rank);
    MPI_Comm_size(task->comm, &call.ranks);
    call.type = bench_type_for(settings, call.flow);
    call.count = (int)(task->bytes / call.type.size);
    call.counts = memory_allocate((size_t)call.ranks, sizeof *call.counts);
    call.offsets = memory_allocate((size_t)call.ranks, sizeof *call.offsets);
    call.types = memory_allocate((size_t)call.ranks, sizeof(MPI_Datatype));
    const int64_t stride = call.flow & BENCH_BYTE_OFFSETS ? task->bytes
                           : call.flow & BENCH_OFFSETS    ? call.count
                                                          : 0;
    for (int rank = 0; rank < call.ranks; rank++) {
        call.counts[rank] = call.count;
        call.offsets[rank] = (int)(rank * stride);
        call.types[rank] = call.type.handle;
    }
    return call;
}

/* `scale` turns a round trip into one way. */
static struct bench_row row_of(const struct trial *trial, const wtime_measurement *result,
                               double scale, double overlap)
{
    const struct bench_call *call = &trial->call;
    return (struct bench_row){
        .collective = memory_copy_text(trial->task->choice->name),
        .ranks = call->ranks,
        .bytes = (double)trial->task->bytes,
        .median_s = result->median_s * scale,
        .ci_low_s = result->ci_low_s * scale,
        .ci_high_s = result->ci_high_s * scale,
        .min_s = result->min_s * scale,
        .mean_s = result->mean_s * scale,
        .p99_s = result->p99_s * scale,
        .mean_local_s = result->mean_local_s * scale,
        .samples = (double)result->samples,
        .dropped = (double)result->dropped,
        .slowest_rank = result->slowest_rank,
        .slowest_share = result->slowest_share,
        .overlap = overlap,
        .clock_error_s = result->clock_error_s,
        .start_skew_s = result->start_skew_s,
        .datatype = memory_copy_text(call->flow & BENCH_MOVES ? call->type.name : NULL),
        .op = memory_copy_text(call->flow & BENCH_REDUCES ? call->reduction.name : NULL),
        .converged = flag_of(result->converged),
        .disturbed = flag_of(result->disturbed),
        .resolved = flag_of(result->resolved),
        .marks = memory_format("%s%s%s", result->converged ? "" : "~", result->disturbed ? "!" : "",
                               result->resolved ? "" : "?"),
    };
}

static void add_row(bench_row_list *results, const struct trial *trial,
                    const wtime_measurement *result, double overlap)
{
    const struct bench_call *call = &trial->call;
    const double scale = call->flow & BENCH_ROUND_TRIP ? 0.5 : 1;
    const double own[] = {result->own_mean_s * scale, (double)result->own_last};
    double *all = job_gather(own, sizeof own, call->comm);
    if (results != NULL) {
        struct bench_row row = row_of(trial, result, scale, overlap);
        for (int rank = 0; rank < call->ranks; rank++) {
            *LIST_ADD(row.rank_mean_s) = all[2 * rank];
            *LIST_ADD(row.rank_last) = all[2 * rank + 1];
        }
        *LIST_ADD(*results) = row;
    }
    free(all);
}

static int explain_failure(const struct trial *trial, int status)
{
    int found[] = {trial->got_wrong_data ? trial->call.rank : -1, is_interrupted};
    sync_allreduce(found, 2, MPI_INT, MPI_MAX, trial->call.comm, true);
    const char *name = trial->task->choice->name;
    if (found[0] >= 0) {
        return command_fail("%s of %lld bytes gave rank %d wrong data", name,
                            (long long)trial->task->bytes, found[0]);
    }
    return found[1] ? command_fail("interrupted in %s; the finished rows are kept", name)
                    : command_fail("%s: %s", name, wtime_strerror(status));
}

int bench_measure_row(const struct bench_task *task, bench_row_list *results)
{
    const enum bench_form form = task->choice->form;
    struct trial trial = {.task = task,
                          .call = describe_call(task),
                          .begin = form == BENCH_PERSISTENT
                                       ? start_persistent
                                       : task->choice->collective->forms[form]};
    trial.delay_s = trial.call.rank == task->settings->late_rank ? task->settings->delay_s : 0;
    wtime_measure_options options = task->settings->sampling;
    options.prepare = prepare;
    options.verify = verify;

    wtime_measurement alone;
    double overlap = NAN;
    int status = wtime_measure(task->sync, form == BENCH_BLOCKING ? call_blocking : call_and_wait,
                               &trial, &options, &alone);
    if (status == WTIME_SUCCESS && form == BENCH_NONBLOCKING) {
        /* As much work as the call takes alone: full overlap adds nothing, and none doubles it. */
        wtime_measurement with_work;
        const double call_s = alone.median_s - task->settings->delay_s;
        trial.work_s = call_s;
        status = wtime_measure(task->sync, call_and_wait, &trial, &options, &with_work);
        overlap = fmax(fmin(1 - (with_work.median_s - alone.median_s) / call_s, 1), 0);
    }
    if (status == WTIME_SUCCESS) {
        /* Only rank 0 sees a whole round trip. */
        alone.mean_local_s =
            trial.call.flow & BENCH_ROUND_TRIP ? alone.own_mean_s : alone.mean_local_s;
        add_row(results, &trial, &alone, overlap);
    } else {
        status = explain_failure(&trial, status);
    }
    release_request(&trial.call);
    free(trial.call.counts);
    free(trial.call.offsets);
    free(trial.call.types);
    return status;
}
