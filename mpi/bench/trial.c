#include "mpi/bench/trial.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "mpi/bench/extent.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "tools/command/command.h"

/* A sweep samples for at least this long. If it has few rows, they get more samples than their
 * precision needs, so that their passes are spread out in time. */
static constexpr double SHORTEST_SWEEP_S = 0.1;
/* All rows together sample for about this long at most, unless the user has set the time or the
 * precision. */
static constexpr double USUAL_SWEEP_S = 0.25;

static volatile sig_atomic_t is_interrupted;

static void note_interrupt([[maybe_unused]] int number)
{
    is_interrupted = true;
}

void bench_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

static void spin(double seconds)
{
    for (const double end_s = seconds > 0 ? wtime_now() + seconds : 0;
         end_s > 0 && wtime_now() < end_s;) {
    }
}

static int start(void *argument)
{
    struct bench_trial *trial = ((struct bench_point *)argument)->trial;
    const struct bench_team *team = trial->team;
    const enum bench_form form = trial->choice->form;
    spin(team->rank == team->settings->late_rank ? team->settings->delay_s : 0);
    return form == BENCH_PERSISTENT ? MPI_Start(&trial->call.request)
                                    : trial->choice->operation->forms[form](&trial->call);
}

static int start_and_wait(void *argument)
{
    const struct bench_point *point = argument;
    const int status = start(argument);
    return status | MPI_Wait(&point->trial->call.request, MPI_STATUS_IGNORE);
}

static int start_work_and_wait(void *argument)
{
    struct bench_point *point = argument;
    double times_s[BENCH_PHASES + 1] = {wtime_now()};
    int status = start(argument);
    times_s[BENCH_WORKING] = times_s[BENCH_WAITING] = wtime_now();
    /* The clock reads on either side are a part of the work. */
    while (times_s[BENCH_WAITING] < times_s[BENCH_WORKING] + point->work_s) {
        times_s[BENCH_WAITING] = wtime_now();
    }
    status |= MPI_Wait(&point->trial->call.request, MPI_STATUS_IGNORE);
    if (point->trial->team->settings->prints_osu && !point->with_work.plan.step.is_warmup) {
        times_s[BENCH_PHASES] = wtime_now();
        for (int phase = 0; phase < BENCH_PHASES; phase++) {
            point->phases_s[phase] += times_s[phase + 1] - times_s[phase];
        }
        point->phase_calls++;
    }
    return status;
}

static void release_request(struct bench_call *call)
{
    if (call->request != MPI_REQUEST_NULL) {
        MPI_Request_free(&call->request);
    }
}

static int aim(struct bench_trial *trial, int64_t bytes)
{
    const struct bench_choice *choice = trial->choice;
    struct bench_call *call = &trial->call;
    release_request(call);
    call->bytes = bytes;
    call->count = (int)(bytes / call->type.size);
    call->root = call->rotates ? (int)(trial->round % (uint64_t)call->ranks) : call->root;
    bench_place(trial->team->pool, trial->team->settings->is_cold, choice->family->room(call),
                call);
    if (choice->family->aim != nullptr) {
        choice->family->aim(call);
    }
    trial->is_aimed = !trial->team->settings->is_cold && !call->rotates;
    return choice->form == BENCH_PERSISTENT ? choice->operation->forms[BENCH_PERSISTENT](call)
                                            : MPI_SUCCESS;
}

static int prepare(void *argument)
{
    const struct bench_point *point = argument;
    struct bench_trial *trial = point->trial;
    const int status = trial->is_aimed ? MPI_SUCCESS : aim(trial, point->bytes);
    trial->round++;
    if (trial->team->settings->checks) {
        trial->choice->family->fill(&trial->call, trial->round);
    }
    return status;
}

static int verify(void *argument)
{
    struct bench_trial *trial = ((struct bench_point *)argument)->trial;
    trial->got_wrong_data |=
        trial->team->settings->checks && !trial->choice->family->check(&trial->call, trial->round);
    return trial->got_wrong_data || is_interrupted;
}

static void add_points(struct bench_trial *trial, const struct bench_series *sizes, double rows)
{
    const struct bench_team *team = trial->team;
    const struct measure_pace pace = {.takes_turns = true,
                                      .least_s = SHORTEST_SWEEP_S / rows,
                                      .usual_s = team->settings->has_effort ? INFINITY
                                                                            : USUAL_SWEEP_S / rows,
                                      .may_skip = !team->settings->needs_all_passes,
                                      .tick_s = wtime_tick()};
    wtime_measure_options options = team->settings->sampling;
    options.prepare = prepare;
    options.verify = verify;
    list_reserve(&trial->points.any, sizes->count, sizeof *trial->points.items);
    for (size_t i = 0; i < sizes->count; i++) {
        struct bench_point *point = LIST_ADD(trial->points);
        point->trial = trial;
        point->bytes = sizes->values[i];
        point->alone = measure_begin(team->sync,
                                     trial->choice->form == BENCH_BLOCKING ? start : start_and_wait,
                                     point, options, pace);
        point->with_work = measure_begin(team->sync, start_work_and_wait, point, options, pace);
        trial->call.largest_bytes = OPAL_MAX(trial->call.largest_bytes, point->bytes);
    }
}

int bench_trial_begin(struct bench_trial *trial, const struct bench_team *team,
                      const struct bench_choice *choice, const struct bench_series *sizes,
                      double rows)
{
    *trial = (struct bench_trial){
        .team = team,
        .choice = choice,
        .group = MPI_COMM_NULL,
        .call = bench_describe(team->settings, choice, team->ranks, team->rank)};
    trial->call.comm = team->comm;
    if (trial->call.ranks < team->ranks) {
        PMPI_Comm_split(team->comm, team->rank / trial->call.ranks, 0, &trial->group);
        trial->call.comm = trial->group;
    }
    add_points(trial, sizes, rows);
    int error = choice->family->set_up(&trial->call);
    if (error != MPI_SUCCESS) {
        MPI_Error_class(error, &error);
    }
    sync_allreduce(&error, 1, MPI_INT, MPI_MAX, team->comm, true);
    trial->is_set_up = error == MPI_SUCCESS;
    if (!trial->is_set_up) {
        char why[MPI_MAX_ERROR_STRING];
        int length = 0;
        MPI_Error_string(error, why, &length);
        return command_fail("the MPI cannot set up %s between these ranks: %s", choice->name, why);
    }
    return COMMAND_OK;
}

void bench_trial_end(struct bench_trial *trial)
{
    struct bench_call *call = &trial->call;
    if (trial->is_set_up && trial->choice->family->tear_down != nullptr) {
        trial->choice->family->tear_down(call);
    }
    if (trial->group != MPI_COMM_NULL) {
        PMPI_Comm_free(&trial->group);
    }
    LIST_EACH (point, trial->points) {
        measure_plan_free(&point->alone.plan);
        measure_plan_free(&point->with_work.plan);
    }
    free(trial->points.items);
    free(call->counts);
    free(call->offsets);
    free(call->types);
    free(call->requests);
    free(call->statuses);
}

/* Adds as much work as the call takes alone. With full overlap the time stays the same, and with
 * none it doubles. */
static int measure_overlap(struct bench_point *point)
{
    const double alone_s = point->alone.plan.step.median_s;
    point->work_s = alone_s - point->trial->team->settings->delay_s;
    SYNC_PASS(measure_pass(&point->with_work));
    const double added_s = point->with_work.plan.step.median_s - alone_s;
    point->overlaps[point->overlap_count++] = fmax(fmin(1 - added_s / point->work_s, 1), 0);
    return WTIME_SUCCESS;
}

int bench_take_pass(struct bench_point *point)
{
    struct bench_trial *trial = point->trial;
    trial->is_aimed = false;
    int status = measure_pass(&point->alone);
    if (status == WTIME_SUCCESS && trial->choice->form == BENCH_NONBLOCKING &&
        !isnan(point->alone.plan.step.median_s)) {
        status = measure_overlap(point);
    }
    release_request(&trial->call);
    return status;
}

struct bench_failure bench_find_failure(const struct bench_trial *trial)
{
    int found[] = {trial->got_wrong_data ? trial->team->rank : -1, is_interrupted};
    sync_allreduce(found, 2, MPI_INT, MPI_MAX, trial->team->comm, true);
    return (struct bench_failure){.wrong_rank = found[0], .is_interrupt = found[1]};
}
