/* wtime bench: the sweep, and where its rows go. */
#include "mpi/bench/bench.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "mpi/bench/collectives.h"
#include "mpi/bench/job.h"
#include "mpi/bench/options.h"
#include "mpi/bench/row.h"
#include "mpi/job/facts.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "tools/command/files.h"
#include "tools/command/progress.h"
#include "tools/host/origin.h"
#include "tools/report/bench_table.h"
#include "tools/result/write.h"

struct sweep {
    struct bench_settings settings;
    struct bench_pool pool;
    int rank;
    struct result result;       /* empty but on rank 0 */
    bench_row_list *rows;       /* null but on rank 0 */
    bool streams;               /* rows are printed as they come, which is progress enough */
    char partial[PATH_MAX + 8]; /* where the rows so far are kept; empty for nowhere */
    double saving_s;
};

static bool writes_file(const struct bench_settings *settings)
{
    return settings->output != NULL && strcmp(settings->output, "-") != 0;
}

static int save(const struct sweep *sweep, const char *path)
{
    struct opal_output output;
    if (command_open(&output, path) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (sweep->settings.format == OPAL_FORMAT_JSON) {
        result_write(output.stream, &sweep->result);
    } else {
        bench_write_table(output.stream, sweep->rows, false, sweep->settings.format);
    }
    return command_commit(&output);
}

/* In case the job is killed outright. After every row, while that takes under 5% of the time. */
static int save_rows_so_far(struct sweep *sweep)
{
    const double start_s = wtime_now();
    if (sweep->partial[0] == '\0' || sweep->saving_s > 0.05 * start_s) {
        return COMMAND_OK;
    }
    const int status = save(sweep, sweep->partial);
    sweep->saving_s += wtime_now() - start_s;
    return status;
}

static int sweep_sizes(struct sweep *sweep, struct bench_task *task)
{
    const struct bench_settings *settings = &sweep->settings;
    const unsigned flow = task->choice->collective->flow;
    for (size_t i = 0; i < (flow & BENCH_MOVES ? settings->size_count : 1); i++) {
        task->bytes = flow & BENCH_MOVES ? settings->sizes[i] : 0;
        if (task->bytes % bench_type_for(settings, flow).size != 0) {
            continue;
        }
        if (sweep->rank == 0 && !sweep->streams && !settings->is_quiet) {
            progress_show("%s (%d of %zu), %s", task->choice->name,
                          (int)(task->choice - settings->choices) + 1, settings->choice_count,
                          opal_readable((double)task->bytes, OPAL_BYTES).text);
        }
        const int status = bench_measure_row(task, sweep->rows);
        if (status != COMMAND_OK) {
            return status;
        }
        if (sweep->rank == 0 && sweep->streams) {
            bench_print_last_row(stdout, sweep->rows);
        }
        if (save_rows_so_far(sweep) != COMMAND_OK) {
            sweep->partial[0] = '\0';
        }
    }
    return COMMAND_OK;
}

static bool is_wanted(const struct bench_choice *choice, bool round_trips)
{
    return ((choice->collective->flow & BENCH_ROUND_TRIP) != 0) == round_trips;
}

static int sweep_comm(struct sweep *sweep, MPI_Comm comm, bool round_trips)
{
    struct bench_task task = {.settings = &sweep->settings, .pool = &sweep->pool, .comm = comm};
    int status = wtime_sync_create(comm, &task.sync);
    if (status != WTIME_SUCCESS) {
        return command_fail("cannot synchronise the clocks: %s", wtime_strerror(status));
    }
    for (size_t i = 0; i < sweep->settings.choice_count && status == COMMAND_OK; i++) {
        task.choice = &sweep->settings.choices[i];
        status = is_wanted(task.choice, round_trips) ? sweep_sizes(sweep, &task) : COMMAND_OK;
    }
    wtime_sync_free(&task.sync);
    return status;
}

/* The ranks that are left out sleep, to keep off the cores and the network. */
static int sweep_on(struct sweep *sweep, int64_t ranks, bool round_trips)
{
    bool has_work = false;
    for (size_t i = 0; i < sweep->settings.choice_count; i++) {
        has_work = has_work || is_wanted(&sweep->settings.choices[i], round_trips);
    }
    if (!has_work) {
        return COMMAND_OK;
    }
    const struct timespec nap = {0, 2 * OPAL_NS_PER_MS};
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    int status = COMMAND_OK;
    PMPI_Comm_split(MPI_COMM_WORLD, sweep->rank < ranks ? 0 : MPI_UNDEFINED, 0, &comm);
    if (comm != MPI_COMM_NULL) {
        status = sweep_comm(sweep, comm, round_trips);
        PMPI_Comm_free(&comm);
    }
    PMPI_Ibcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; PMPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        nanosleep(&nap, NULL);
    }
    return status;
}

static struct bench_conditions conditions_of(const struct bench_settings *settings)
{
    const bool is_delayed = settings->late_rank >= 0;
    return (struct bench_conditions){.precision = settings->sampling.precision,
                                     .budget_s = settings->sampling.budget_s,
                                     .root = (double)settings->root,
                                     .checked = flag_of(settings->checks),
                                     .cold = flag_of(settings->is_cold),
                                     .late_rank = is_delayed ? (double)settings->late_rank : NAN,
                                     .delay_s = is_delayed ? settings->delay_s : NAN};
}

/* Collective. */
static void add_placement(struct sweep *sweep)
{
    const struct job_text own[] = {job_host(), job_binding()};
    struct job_text *all = job_gather(own, sizeof own, MPI_COMM_WORLD);
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int rank = 0; all != NULL && rank < size; rank++) {
        const char *binding = all[2 * rank + 1].text;
        *LIST_ADD(sweep->result.bench.ranks) =
            (struct bench_rank){.rank = rank,
                                .host = memory_copy_text(all[2 * rank].text),
                                .binding = memory_copy_text(*binding != '\0' ? binding : NULL)};
    }
    free(all);
}

static int begin_output(struct sweep *sweep)
{
    const struct bench_settings *settings = &sweep->settings;
    if (command_probe(settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    host_begin_result(&sweep->result, RESULT_BENCH, job_mpi_library(), command_line);
    sweep->result.origin.label = memory_copy_text(settings->label);
    sweep->result.bench.settings = conditions_of(settings);
    sweep->result.bench.complete = FLAG_NO;
    sweep->rows = &sweep->result.bench.results;
    struct stat earlier;
    if (writes_file(settings) &&
        (stat(settings->output, &earlier) != 0 || S_ISREG(earlier.st_mode))) {
        snprintf(sweep->partial, sizeof sweep->partial, "%s.partial", settings->path);
    }
    sweep->streams =
        writes_file(settings) ? !settings->is_quiet : settings->format == OPAL_FORMAT_TABLE;
    return COMMAND_OK;
}

/* The rows of a run that failed go beside an earlier file, not over it. */
static int end_output(struct sweep *sweep, int status)
{
    const char *path = sweep->settings.output;

    progress_clear();
    sweep->result.bench.complete = flag_of(status == COMMAND_OK);
    if (sweep->streams) {
        bench_write_legend(stdout, sweep->rows, OPAL_FORMAT_TABLE);
    }
    if (sweep->rows->count == 0 || (sweep->streams && !writes_file(&sweep->settings))) {
        return status;
    }
    if (status != COMMAND_OK && !writes_file(&sweep->settings) && launcher_rank() >= 0) {
        /* A launcher that is ending a job stops passing its output on. */
        char rescue[64];
        snprintf(rescue, sizeof rescue, "wtime-bench-%ld.partial", (long)getpid());
        if (save(sweep, rescue) == COMMAND_OK) {
            fprintf(stderr, "The finished rows are also in %s.\n", rescue);
        }
    }
    if (status != COMMAND_OK && sweep->partial[0] != '\0' && access(path, F_OK) == 0) {
        fprintf(stderr, "The finished rows are in %s.\n", sweep->partial);
        path = sweep->partial;
    }
    const int written = save(sweep, path);
    if (written == COMMAND_OK && path != sweep->partial) {
        unlink(sweep->partial);
    }
    return status != COMMAND_OK ? status : written;
}

static int run_sweep(struct sweep *sweep)
{
    const struct bench_settings *settings = &sweep->settings;
    int status = bench_reserve(settings, &sweep->pool);
    status = status == COMMAND_OK && sweep->rank == 0 ? begin_output(sweep) : status;
    sync_broadcast(&status, sizeof status, MPI_COMM_WORLD, true);
    if (status != COMMAND_OK) {
        return status;
    }
    if (launcher_rank() < 0) {
        command_note("this is one rank alone; for more, run: mpirun -np N wtime bench ...");
    }
    add_placement(sweep);
    bench_catch_interrupts();
    for (size_t i = 0; i < settings->rank_count_count && status == COMMAND_OK; i++) {
        status = sweep_on(sweep, settings->rank_counts[i], false);
    }
    status = status == COMMAND_OK ? sweep_on(sweep, 2, true) : status;
    return sweep->rank == 0 ? end_output(sweep, status) : status;
}

int bench_run(int argc, char **argv)
{
    static struct sweep sweep;
    int world_size = 0;
    result_clear(&sweep.result, RESULT_BENCH);
    sweep.rank = job_begin();
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    int status = job_check_launcher();
    status = status == COMMAND_OK ? bench_parse(argc, argv, world_size, &sweep.settings) : status;
    status = status == COMMAND_CONTINUE ? run_sweep(&sweep) : status;
    result_free(&sweep.result);
    free(sweep.pool.bytes);
    return job_end(status);
}
