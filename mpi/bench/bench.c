/* wtime bench: for each number of ranks, nine passes over all the rows. */
#include "mpi/bench/bench.h"

#include <stdlib.h>

#include "mpi/bench/extent.h"
#include "mpi/bench/job.h"
#include "mpi/bench/options.h"
#include "mpi/bench/output.h"
#include "mpi/bench/row.h"
#include "mpi/bench/team.h"
#include "mpi/job/facts.h"
#include "mpi/job/launcher.h"
#include "mpi/job/messages.h"
#include "tools/command/command.h"
#include "tools/command/progress.h"

struct sweep {
    struct bench_settings settings;
    struct bench_pool pool;
    struct bench_output output;         /* empty but on rank 0 */
    LIST_OF(struct bench_trial) trials; /* for the current number of ranks */
};

static bool runs_on(const struct bench_settings *settings, const struct bench_choice *choice,
                    int ranks)
{
    const struct bench_series counts = bench_ranks_of(settings, choice);
    return bench_series_has(&counts, ranks);
}

static int begin_trials(struct sweep *sweep, const struct bench_team *team)
{
    const struct bench_settings *settings = team->settings;
    const struct bench_choice *end = settings->choices + settings->choice_count;
    double rows = 0;
    for (const struct bench_choice *choice = settings->choices; choice < end; choice++) {
        if (runs_on(settings, choice, team->ranks)) {
            rows += (double)bench_extent_of(settings, choice, team->ranks).sizes.count;
        }
    }
    int status = COMMAND_OK;
    list_reserve(&sweep->trials.any, settings->choice_count, sizeof *sweep->trials.items);
    for (const struct bench_choice *choice = settings->choices;
         choice < end && status == COMMAND_OK; choice++) {
        if (runs_on(settings, choice, team->ranks)) {
            const struct bench_extent extent = bench_extent_of(settings, choice, team->ranks);
            status = bench_trial_begin(LIST_ADD(sweep->trials), team, choice, &extent.sizes, rows);
        }
    }
    return status;
}

static void add_drafts(void *context, bench_row_list *rows)
{
    const struct sweep *sweep = context;
    LIST_EACH (trial, sweep->trials) {
        LIST_EACH (point, trial->points) {
            if (point->alone.kept > 0) {
                bench_add_draft(point, rows);
            }
        }
    }
}

static int explain_failure(struct bench_point *point, int code)
{
    const struct bench_failure failure = bench_find_failure(point->trial);
    const char *name = point->trial->choice->name;
    if (failure.wrong_rank >= 0) {
        point->alone.kept = 0; /* so that it gets no row */
        return command_fail("%s of %lld bytes gave rank %d wrong data", name,
                            (long long)point->bytes, failure.wrong_rank);
    }
    return failure.is_interrupt ? command_fail("interrupted in %s; the rows so far are kept", name)
                                : command_fail("%s: %s", name, wtime_strerror(code));
}

typedef LIST_OF(struct bench_point *) point_list;

/* By size first, so that each row finds the buffers in the caches, as it would in a loop. */
static int in_order_of_turns(const void *left, const void *right)
{
    const struct bench_point *a = *(struct bench_point *const *)left;
    const struct bench_point *b = *(struct bench_point *const *)right;
    return a->bytes != b->bytes ? order_of((double)a->bytes, (double)b->bytes)
                                : order_of((double)(a->trial - b->trial), 0);
}

static int take_pass(struct sweep *sweep, const point_list *points, int pass)
{
    int64_t shown_bytes = -1;
    LIST_EACH (turn, *points) {
        struct bench_point *point = *turn;
        const struct bench_team *team = point->trial->team;
        if (team->rank == 0 && !sweep->settings.is_quiet && point->bytes != shown_bytes) {
            shown_bytes = point->bytes;
            progress_show("%d ranks, pass %d of %d, %s", team->ranks, pass + 1, MEASURE_PASSES,
                          opal_readable((double)point->bytes, OPAL_BYTES).text);
        }
        const int code = bench_take_pass(point);
        if (code != WTIME_SUCCESS) {
            return explain_failure(point, code);
        }
        if (team->rank == 0) {
            bench_output_save(&sweep->output, add_drafts, sweep);
        }
    }
    return COMMAND_OK;
}

static int take_passes(struct sweep *sweep)
{
    point_list points = {};
    LIST_EACH (trial, sweep->trials) {
        LIST_EACH (point, trial->points) {
            *LIST_ADD(points) = point;
        }
    }
    LIST_SORT(points, in_order_of_turns);
    int status = COMMAND_OK;
    for (int pass = 0; pass < MEASURE_PASSES && status == COMMAND_OK; pass++) {
        status = take_pass(sweep, &points, pass);
    }
    free(points.items);
    return status;
}

static void end_trial(struct bench_trial *trial, struct bench_output *output)
{
    LIST_EACH (point, trial->points) {
        if (point->alone.kept == 0) {
            continue;
        }
        bench_add_row(point, output != nullptr ? &output->result.bench.results : nullptr);
        if (output != nullptr) {
            bench_output_last_row(output);
        }
    }
    bench_trial_end(trial);
}

static int sweep_team(const struct bench_team *team, void *context)
{
    struct sweep *sweep = context;
    int status = begin_trials(sweep, team);
    status = status == COMMAND_OK ? take_passes(sweep) : status;
    LIST_EACH (trial, sweep->trials) {
        end_trial(trial, team->rank == 0 ? &sweep->output : nullptr);
    }
    sweep->trials.count = 0;
    return status;
}

/* Runs each number of ranks once, with all the operations that use that number. */
static int sweep_teams(struct sweep *sweep)
{
    const struct bench_settings *settings = &sweep->settings;
    int status = COMMAND_OK;
    for (size_t i = 0; i < settings->choice_count; i++) {
        const struct bench_series counts = bench_ranks_of(settings, &settings->choices[i]);
        for (size_t j = 0; j < counts.count && status == COMMAND_OK; j++) {
            const struct bench_team team = {
                .settings = settings, .pool = &sweep->pool, .ranks = (int)counts.values[j]};
            size_t first = 0;
            while (!runs_on(settings, &settings->choices[first], team.ranks)) {
                first++;
            }
            status = first == i ? bench_with_team(team, sweep_team, sweep) : status;
        }
    }
    return status;
}

/* Collective. */
static void add_placement(struct sweep *sweep)
{
    const struct job_text own[] = {job_host(), job_binding()};
    struct job_text *all = job_gather(own, sizeof own, MPI_COMM_WORLD);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int rank = 0; all != nullptr && rank < size; rank++) {
        const char *binding = all[2 * rank + 1].text;
        *LIST_ADD(sweep->output.result.bench.ranks) =
            (struct bench_rank){.rank = rank,
                                .host = memory_copy_text(all[2 * rank].text),
                                .binding = memory_copy_text(*binding != '\0' ? binding : nullptr)};
    }
    free(all);
}

static int run_sweep(struct sweep *sweep, int rank)
{
    text_list left_out = {};
    int status = bench_reserve(&sweep->settings, &sweep->pool, &left_out);
    status = status == COMMAND_OK && rank == 0
                 ? bench_output_begin(&sweep->output, &sweep->settings)
                 : status;
    sweep->output.result.bench.left_out = left_out;
    sync_broadcast(&status, sizeof status, MPI_COMM_WORLD, true);
    if (status != COMMAND_OK) {
        return status;
    }
    if (launcher_rank() < 0) {
        command_note("this is one rank alone; for more, run: mpirun -np N wtime bench ...");
    }
    bench_tell_left_out(&left_out);
    add_placement(sweep);
    bench_catch_interrupts();
    status = sweep_teams(sweep);
    return rank == 0 ? bench_output_end(&sweep->output, status) : status;
}

int bench_run(int argc, char **argv)
{
    static struct sweep sweep;
    int world_size = 0;
    result_clear(&sweep.output.result, RESULT_BENCH);
    const int rank = job_begin();
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    int status = job_check_launcher();
    status = status == COMMAND_OK ? bench_parse(argc, argv, world_size, &sweep.settings) : status;
    status = status == COMMAND_CONTINUE ? run_sweep(&sweep, rank) : status;
    result_free(&sweep.output.result);
    free(sweep.trials.items);
    free(sweep.pool.bytes);
    return job_end(status);
}
