/* One row of `wtime bench`: one operation at one size. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "mpi/bench/bench.h"
#include "mpi/job/messages.h"

static volatile sig_atomic_t is_interrupted;

struct trial {
    const struct bench_row *row;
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
    const struct bench_row *row = trial->row;
    int status = MPI_SUCCESS;
    if (trial->round == 0 || row->settings->is_cold) {
        bench_place(row->pool, row->settings->is_cold, &trial->call);
        if (row->choice->form == BENCH_PERSISTENT) {
            release_request(&trial->call);
            status = row->choice->collective->forms[BENCH_PERSISTENT](&trial->call);
        }
    }
    trial->round++;
    if (row->settings->checks) {
        bench_fill(&trial->call, trial->round);
    }
    return status;
}

static int verify(void *argument)
{
    struct trial *trial = argument;
    trial->got_wrong_data |=
        trial->row->settings->checks && !bench_received_right(&trial->call, trial->round);
    return trial->got_wrong_data || is_interrupted;
}

static struct bench_call describe_call(const struct bench_row *row)
{
    const struct bench_settings *settings = row->settings;
    struct bench_call call = {.comm = row->comm,
                              .root = (int)settings->root,
                              .flow = row->choice->collective->flow,
                              .reduction = settings->reduction,
                              .request = MPI_REQUEST_NULL};
    MPI_Comm_rank(row->comm, &call.rank);
    MPI_Comm_size(row->comm, &call.ranks);
    call.type = bench_type_for(settings, call.flow);
    call.count = (int)(row->bytes / call.type.size);
    call.counts = command_allocate((size_t)call.ranks, sizeof *call.counts);
    call.offsets = command_allocate((size_t)call.ranks, sizeof *call.offsets);
    call.types = command_allocate((size_t)call.ranks, sizeof(MPI_Datatype));
    const int64_t stride = call.flow & BENCH_BYTE_OFFSETS ? row->bytes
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
static void add_figures(json_object *row, const wtime_measurement *result, double scale)
{
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"samples", (double)result->samples},
        {"dropped", (double)result->dropped},
        {"median_s", result->median_s * scale},
        {"ci_low_s", result->ci_low_s * scale},
        {"ci_high_s", result->ci_high_s * scale},
        {"min_s", result->min_s * scale},
        {"mean_s", result->mean_s * scale},
        {"p99_s", result->p99_s * scale},
        {"mean_local_s", result->mean_local_s * scale},
        {"clock_error_s", result->clock_error_s},
        {"start_skew_s", result->start_skew_s},
        {"slowest_rank", result->slowest_rank},
        {"slowest_share", result->slowest_share},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(figures); i++) {
        opal_json_set_number(row, figures[i].key, figures[i].value);
    }
    opal_json_set_flag(row, "converged", result->converged);
    opal_json_set_flag(row, "disturbed", result->disturbed);
    opal_json_set_flag(row, "resolved", result->resolved);
    opal_json_set_textf(row, "marks", "%s%s%s", result->converged ? "" : "~",
                        result->disturbed ? "!" : "", result->resolved ? "" : "?");
}

static void add_ranks(json_object *row, const struct bench_call *call,
                      const wtime_measurement *result, double scale)
{
    const double own[] = {result->own_mean_s * scale, (double)result->own_last};
    double *all = row != NULL ? command_allocate((size_t)call->ranks, sizeof own) : NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Igather(own, 2, MPI_DOUBLE, all, 2, MPI_DOUBLE, 0, call->comm, &request);
    sync_wait(&request);
    for (int field = 0; field < 2 && all != NULL; field++) {
        json_object *values = opal_json_add_array(row, field == 0 ? "rank_mean_s" : "rank_last");
        for (int rank = 0; rank < call->ranks; rank++) {
            json_object_array_add(values, opal_json_new_number(all[2 * rank + field]));
        }
    }
    free(all);
}

static void add_row(json_object *results, const struct trial *trial,
                    const wtime_measurement *result, double overlap)
{
    const struct bench_call *call = &trial->call;
    const double scale = call->flow & BENCH_ROUND_TRIP ? 0.5 : 1;
    json_object *row = results != NULL ? opal_json_add_row(results) : NULL;
    if (row != NULL) {
        opal_json_set_text(row, "collective", trial->row->choice->name);
        opal_json_set_number(row, "bytes", (double)trial->row->bytes);
        opal_json_set_number(row, "ranks", call->ranks);
        add_figures(row, result, scale);
        opal_json_set_number(row, "overlap", overlap);
        opal_json_set_text(row, "datatype", call->flow & BENCH_MOVES ? call->type.name : NULL);
        opal_json_set_text(row, "op", call->flow & BENCH_REDUCES ? call->reduction.name : NULL);
    }
    add_ranks(row, call, result, scale);
}

static int explain_failure(const struct trial *trial, int status)
{
    int found[] = {trial->got_wrong_data ? trial->call.rank : -1, is_interrupted};
    sync_allreduce(found, 2, MPI_INT, MPI_MAX, trial->call.comm, true);
    const char *name = trial->row->choice->name;
    if (found[0] >= 0) {
        return command_fail("%s of %lld bytes gave rank %d wrong data", name,
                            (long long)trial->row->bytes, found[0]);
    }
    return found[1] ? command_fail("interrupted in %s; the finished rows are kept", name)
                    : command_fail("%s: %s", name, wtime_strerror(status));
}

int bench_measure_row(const struct bench_row *row, json_object *results)
{
    const enum bench_form form = row->choice->form;
    struct trial trial = {row, describe_call(row),
                          .begin = form == BENCH_PERSISTENT ? start_persistent
                                                            : row->choice->collective->forms[form]};
    trial.delay_s = trial.call.rank == row->settings->late_rank ? row->settings->delay_s : 0;
    wtime_measure_options options = row->settings->sampling;
    options.prepare = prepare;
    options.verify = verify;

    wtime_measurement alone;
    double overlap = NAN;
    int status = wtime_measure(row->sync, form == BENCH_BLOCKING ? call_blocking : call_and_wait,
                               &trial, &options, &alone);
    if (status == WTIME_SUCCESS && form == BENCH_NONBLOCKING) {
        /* As much work as the call takes alone: full overlap adds nothing, and none doubles it. */
        wtime_measurement with_work;
        const double call_s = alone.median_s - row->settings->delay_s;
        trial.work_s = call_s;
        status = wtime_measure(row->sync, call_and_wait, &trial, &options, &with_work);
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
