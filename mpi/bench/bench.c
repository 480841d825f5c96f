/* wtime bench: the sweep, and where its rows go. */
#include "mpi/bench/bench.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "mpi/bench/job.h"
#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "tools/command/progress.h"
#include "tools/report/bench_table.h"
#include "tools/result/result.h"

struct sweep {
    struct bench_settings settings;
    struct bench_pool pool;
    int rank;
    json_object *result; /* null but on rank 0 */
    json_object *rows;
    bool streams;           /* rows are printed as they come, which is progress enough */
    char partial[PATH_MAX]; /* where the rows so far are kept; empty for nowhere */
    double saving_s;
};

static bool writes_file(const struct bench_settings *settings)
{
    return settings->output != NULL && strcmp(settings->output, "-") != 0;
}

static int write_result(const struct sweep *sweep, const char *path)
{
    struct opal_output output;
    if (command_open(&output, path) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (sweep->settings.format == OPAL_FORMAT_JSON) {
        opal_result_write(output.stream, sweep->result);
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
    const int status = write_result(sweep, sweep->partial);
    sweep->saving_s += wtime_now() - start_s;
    return status;
}

static int sweep_sizes(struct sweep *sweep, struct bench_row *row)
{
    const struct bench_settings *settings = &sweep->settings;
    const unsigned flow = row->choice->collective->flow;
    for (size_t i = 0; i < (flow & BENCH_MOVES ? settings->size_count : 1); i++) {
        row->bytes = flow & BENCH_MOVES ? settings->sizes[i] : 0;
        if (row->bytes % bench_type_for(settings, flow).size != 0) {
            continue;
        }
        if (sweep->rank == 0 && !sweep->streams) {
            progress_show("%s (%d of %zu), %s", row->choice->name,
                          (int)(row->choice - settings->choices) + 1, settings->choice_count,
                          opal_readable((double)row->bytes, OPAL_BYTES).text);
        }
        const int status = bench_measure_row(row, sweep->rows);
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
    struct bench_row row = {&sweep->settings, NULL, &sweep->pool, NULL, comm, 0};
    int status = wtime_sync_create(comm, &row.sync);
    if (status != WTIME_SUCCESS) {
        return command_fail("cannot synchronise the clocks: %s", wtime_strerror(status));
    }
    for (size_t i = 0; i < sweep->settings.choice_count && status == COMMAND_OK; i++) {
        row.choice = &sweep->settings.choices[i];
        status = is_wanted(row.choice, round_trips) ? sweep_sizes(sweep, &row) : COMMAND_OK;
    }
    wtime_sync_free(&row.sync);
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

static void describe_settings(json_object *result, const struct bench_settings *settings)
{
    json_object *object = json_object_new_object();
    opal_json_set_number(object, "precision", settings->sampling.precision);
    opal_json_set_number(object, "budget_s", settings->sampling.budget_s);
    opal_json_set_number(object, "root", (double)settings->root);
    opal_json_set_flag(object, "checked", settings->checks);
    opal_json_set_flag(object, "cold", settings->is_cold);
    if (settings->late_rank >= 0) {
        opal_json_set_number(object, "late_rank", (double)settings->late_rank);
        opal_json_set_number(object, "delay_s", settings->delay_s);
    }
    json_object_object_add(result, "settings", object);
}

static int begin_output(struct sweep *sweep)
{
    const struct bench_settings *settings = &sweep->settings;
    if (command_probe(settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    sweep->result = opal_result_new("bench", sync_mpi_library(), command_line);
    describe_settings(sweep->result, settings);
    opal_json_set_flag(sweep->result, "complete", false);
    sweep->rows = opal_json_add_array(sweep->result, "results");
    struct stat earlier;
    if (writes_file(settings) &&
        (stat(settings->output, &earlier) != 0 || S_ISREG(earlier.st_mode))) {
        snprintf(sweep->partial, sizeof sweep->partial, "%s.partial", settings->output);
    }
    sweep->streams = writes_file(settings) || settings->format == OPAL_FORMAT_TABLE;
    return COMMAND_OK;
}

/* The rows of a run that failed go beside an earlier file, not over it. */
static int end_output(const struct sweep *sweep, int status)
{
    const char *path = sweep->settings.output;

    progress_clear();
    opal_json_set_flag(sweep->result, "complete", status == COMMAND_OK);
    if (sweep->streams) {
        bench_write_legend(stdout, sweep->rows, OPAL_FORMAT_TABLE);
    }
    if (opal_json_length(sweep->rows) == 0 || (sweep->streams && !writes_file(&sweep->settings))) {
        return status;
    }
    if (status != COMMAND_OK && !sweep->streams && launcher_rank() >= 0) {
        /* A launcher that is ending a job stops passing its output on. */
        char rescue[64];
        snprintf(rescue, sizeof rescue, "wtime-bench-%ld.partial", (long)getpid());
        if (write_result(sweep, rescue) == COMMAND_OK) {
            fprintf(stderr, "The finished rows are also in %s.\n", rescue);
        }
    }
    if (status != COMMAND_OK && sweep->partial[0] != '\0' && access(path, F_OK) == 0) {
        fprintf(stderr, "The finished rows are in %s.\n", sweep->partial);
        path = sweep->partial;
    }
    const int written = write_result(sweep, path);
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
    bench_catch_interrupts();
    for (size_t i = 0; i < settings->rank_count_count && status == COMMAND_OK; i++) {
        status = sweep_on(sweep, settings->rank_counts[i], false);
    }
    status = status == COMMAND_OK ? sweep_on(sweep, 2, true) : status;
    return sweep->rank == 0 ? end_output(sweep, status) : status;
}

static int run(int argc, char **argv)
{
    static struct sweep sweep;
    int world_size = 0;
    sweep.rank = job_begin();
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    int status = job_check_launcher(world_size);
    status = status == COMMAND_OK ? bench_parse(argc, argv, world_size, &sweep.settings) : status;
    status = status == COMMAND_CONTINUE ? run_sweep(&sweep) : status;
    json_object_put(sweep.result);
    free(sweep.pool.bytes);
    return job_end(status);
}

const struct command command_bench = {
    "bench",
    "time MPI's collectives, with confidence intervals",
    "Usage: mpirun -np N wtime bench [COLLECTIVE...] [OPTION...]\n"
    "\n"
    "Times each call from an aligned start until the last rank leaves it.\n"
    "\n"
    "COLLECTIVE is barrier, bcast, gather[v], scatter[v], allgather[v], alltoall[v|w],\n"
    "reduce, allreduce, reduce_scatter[_block], scan or exscan; a form such as\n"
    "iallreduce or allreduce_init; pingpong; or blocking (the default), nonblocking,\n"
    "persistent or all.\n"
    "\n"
    "  -m [MIN:]MAX       sizes, doubling (1:1M); or a list: 8,64,4k; one size: 8:8\n"
    "  -i N               take exactly N samples a row\n"
    "  -x N               make N warm-up calls a row\n"
    "  -c                 check the received data\n"
    "  --precision P%     stop when the interval is within P% of the median (1%)\n"
    "  --time TIME        or when a row has taken this long (20ms)\n"
    "  --datatype TYPE    byte, char, int, long, float or double\n"
    "  --op OP            sum (the default), prod, min, max, band, bor or bxor\n"
    "  --root RANK        for rooted collectives (0)\n"
    "  --cold             use buffers that are in no cache\n"
    "  --delay RANK:TIME  make one rank late\n"
    "  --ranks LIST       rank counts, such as 2,3,8 or 2:64\n"
    "  --format FORMAT    table, csv or json; a FILE is JSON unless it ends in .csv\n"
    "  -o FILE            write the result there, and show a table\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime bench allreduce bcast -m 8:64k -o today.json\n",
    run,
};
