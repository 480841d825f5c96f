/* wtime tune: a contest for each collective and number of ranks, and then the file. */
#include "mpi/bench/tune/tune.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/bench/job.h"
#include "mpi/bench/options.h"
#include "mpi/bench/team.h"
#include "mpi/bench/tune/contest.h"
#include "mpi/bench/validity.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "tools/base/text.h"
#include "tools/command/files.h"
#include "tools/command/options.h"
#include "tools/command/progress.h"
#include "tools/host/origin.h"
#include "tools/report/verdicts.h"

/* For the other collectives, an MPI has only one algorithm, or picks it by a size that the ranks
 * need not agree on. */
#define TUNABLE                                                                                    \
    "barrier, bcast, reduce, allreduce, allgather, allgatherv, alltoall, reduce_scatter, "         \
    "reduce_scatter_block"

struct tuner {
    struct bench_settings settings;
    struct bench_pool pool;
    struct contest_terms terms;
    struct result result;
    tune_rule_list rules;
    char partial[PATH_MAX + 8]; /* where the rules so far are kept; empty for nowhere */
};

static int take_option(int option, const char *value, void *data)
{
    struct tuner *tuner = data;
    if (option == 'S') {
        const int status = command_parse_percent("--threshold", value, &tuner->terms.threshold);
        return status == COMMAND_CONTINUE ? command_accept(tuner->terms.threshold < 1,
                                                           "--threshold", "less than 100%", value)
                                          : status;
    }
    if (option == 'C' || option == 'Y') {
        tuner->terms.promises |= option == 'C' ? TUNE_COMMUTATIVE : TUNE_SAME_TYPES;
        return COMMAND_CONTINUE;
    }
    return option == BENCH_FORMAT
               ? command_parse_format(value, "table, csv or json", &tuner->settings.format)
               : bench_take_option(option, value, &tuner->settings);
}

static int check_request(const struct bench_settings *settings)
{
    for (size_t i = 0; i < settings->choice_count; i++) {
        char *word = memory_format(" %s,", settings->choices[i].name);
        const bool is_tunable = strstr(" " TUNABLE ",", word) != nullptr;
        free(word);
        if (!is_tunable) {
            return command_misuse("%s cannot be tuned; these can: " TUNABLE,
                                  settings->choices[i].name);
        }
    }
    if (settings->output == nullptr || strcmp(settings->output, "-") == 0) {
        return command_misuse("name the file for the MPI to read: -o FILE");
    }
    return bench_series_has(&settings->rank_counts, 1)
               ? command_misuse("one rank has nothing to tune; run: mpirun -np N wtime tune ...")
               : bench_check_settings(settings);
}

static int parse(int argc, char **argv, struct tuner *tuner)
{
    static const struct option words[] = {{"message-size", required_argument, nullptr, 'm'},
                                          {"ranks", required_argument, nullptr, BENCH_RANKS},
                                          {"time", required_argument, nullptr, BENCH_TIME},
                                          {"threshold", required_argument, nullptr, 'S'},
                                          {"commutative", no_argument, nullptr, 'C'},
                                          {"same-types", no_argument, nullptr, 'Y'},
                                          {"format", required_argument, nullptr, BENCH_FORMAT},
                                          {"output", required_argument, nullptr, 'o'},
                                          {"label", required_argument, nullptr, BENCH_LABEL},
                                          {"mpi", required_argument, nullptr, BENCH_MPI},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {":m:o:h", words, take_option};
    static char tunable[] = TUNABLE;
    char *const all[] = {tunable, nullptr};
    int world_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    bench_set_defaults(&tuner->settings, world_size);
    tuner->settings.needs_all_passes = true;
    tuner->terms.threshold = 0.1;
    int status = command_parse(argc, argv, &options, tuner);
    status = status == COMMAND_CONTINUE
                 ? bench_take_operands(optind < argc ? argv + optind : all, &tuner->settings)
                 : status;
    return status == COMMAND_CONTINUE ? check_request(&tuner->settings) : status;
}

static int in_order_of_file(const void *left, const void *right)
{
    const struct tune_rule *a = left;
    const struct tune_rule *b = right;
    int order = strcmp(a->collective, b->collective);
    order = order != 0 ? order : order_of(a->ranks, b->ranks);
    return order != 0 ? order : order_of((double)a->from_bytes, (double)b->from_bytes);
}

static void join_neighbours(tune_rule_list *rules)
{
    size_t kept = 0;
    LIST_EACH (rule, *rules) {
        struct tune_rule *last = kept > 0 ? &rules->items[kept - 1] : nullptr;
        if (last != nullptr && last->collective == rule->collective && last->ranks == rule->ranks &&
            last->end_bytes == rule->from_bytes && last->algorithm.value == rule->algorithm.value &&
            last->algorithm.is_generic == rule->algorithm.is_generic) {
            last->end_bytes = rule->end_bytes;
        } else {
            rules->items[kept++] = *rule;
        }
    }
    rules->count = kept;
}

static int write_rules(struct tuner *tuner, const char *path)
{
    struct text line;
    LIST_SORT(tuner->rules, in_order_of_file);
    join_neighbours(&tuner->rules);
    fputs("export", text_begin(&line));
    const int status = tuner->terms.library->write(path, &tuner->rules, line.stream);
    free(tuner->result.tuning.use);
    tuner->result.tuning.use = text_end(&line);
    return status;
}

static int hold_contests(const struct bench_team *team, void *context)
{
    struct tuner *tuner = context;
    wtime_sync_info info;
    int status = COMMAND_OK;
    if (wtime_sync_query(team->sync, &info) == WTIME_SUCCESS && info.crowded) {
        *LIST_ADD(tuner->result.tuning.notes) =
            memory_format("%d ranks are more than their cores, so those rules suit only a job that "
                          "is as crowded.",
                          team->ranks);
    }
    for (size_t i = 0; i < team->settings->choice_count && status == COMMAND_OK; i++) {
        const struct bench_choice *choice = &team->settings->choices[i];
        if (team->rank == 0) {
            progress_show("%s on %d ranks (%zu of %zu)", choice->name, team->ranks, i + 1,
                          team->settings->choice_count);
        }
        status = contest_hold(&tuner->terms, team, choice, &tuner->result.tuning, &tuner->rules);
        /* In case the job is ended early. */
        if (team->rank == 0 && *tuner->partial != '\0' &&
            write_rules(tuner, tuner->partial) != COMMAND_OK) {
            *tuner->partial = '\0';
        }
    }
    return status;
}

static char *summary_of(const struct tuning *tuning, double threshold)
{
    size_t changed = 0;
    double logs = 0;
    double best = 1;
    LIST_EACH (row, tuning->results) {
        if (row->algorithm != nullptr) {
            changed++;
            logs += log(row->ratio);
            best = fmin(best, row->ratio);
        }
    }
    /* A note may tell of a gain that was given up, or of a rule that only pays for the others. */
    if (changed == 0 && tuning->notes.count > 0) {
        return memory_format(
            "None of the %zu rows becomes clearly %g%% faster. The file is used with:",
            tuning->results.count, 100 * threshold);
    }
    if (changed == 0) {
        return memory_format("In none of the %zu rows is another algorithm clearly %g%% faster, so "
                             "this changes nothing:",
                             tuning->results.count, 100 * threshold);
    }
    return memory_format("%zu of %zu rows change. They take %.0f%% less time on average, and up to "
                         "%.0f%% less. To use that:",
                         changed, tuning->results.count, 100 * (1 - exp(logs / (double)changed)),
                         100 * (1 - best));
}

static int finish(struct tuner *tuner)
{
    struct tuning *tuning = &tuner->result.tuning;
    progress_clear();
    if (write_rules(tuner, tuner->settings.output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (*tuner->partial != '\0') {
        char *second = memory_format("%s" TUNE_SECOND_FILE, tuner->partial);
        unlink(tuner->partial);
        unlink(second);
        free(second);
    }
    tuning->summary = summary_of(tuning, tuner->terms.threshold);
    verdict_write(stdout, &tuner->result, tuner->settings.format);
    return COMMAND_OK;
}

static int tune(struct tuner *tuner, int rank)
{
    const struct bench_series *counts = &tuner->settings.rank_counts;
    text_list left_out = {};
    int status = rank == 0 ? command_probe(tuner->settings.output) : COMMAND_OK;
    sync_broadcast(&status, sizeof status, MPI_COMM_WORLD, true);
    status = status == COMMAND_OK ? tuner->terms.library->open() : status;
    /* Set only while reserving, so that the buffers also fit the calls that check a winner. */
    tuner->settings.is_in_place = tuner->settings.rotates = true;
    status =
        status == COMMAND_OK ? bench_reserve(&tuner->settings, &tuner->pool, &left_out) : status;
    tuner->settings.is_in_place = tuner->settings.rotates = false;
    command_name_partial(tuner->settings.output, tuner->partial);
    LIST_EACH (line, left_out) {
        *LIST_ADD(tuner->result.tuning.notes) =
            memory_format("To fit this job, it leaves out %s.", *line);
        free(*line);
    }
    free(left_out.items);
    for (size_t i = 0; i < counts->count && status == COMMAND_OK; i++) {
        const struct bench_team team = {
            .settings = &tuner->settings, .pool = &tuner->pool, .ranks = (int)counts->values[i]};
        status = bench_with_team(team, hold_contests, tuner);
    }
    return status == COMMAND_OK && rank == 0 ? finish(tuner) : status;
}

int tune_run(int argc, char **argv)
{
    static struct tuner tuner;
    int threads = 0;
    tuner.terms.library =
        strstr(job_mpi_library(), "Open MPI") != nullptr ? &tune_open_mpi : &tune_mpich;
    char *note = tuner.terms.library->prepare();
    MPI_T_init_thread(MPI_THREAD_SINGLE, &threads);
    const int rank = job_begin();
    result_clear(&tuner.result, RESULT_TUNING);
    int status = job_check_launcher();
    status = status == COMMAND_OK ? parse(argc, argv, &tuner) : status;
    if (rank == 0) {
        host_begin_result(&tuner.result, RESULT_TUNING, job_mpi_library(), command_line);
        tuner.result.origin.label = memory_copy_text(tuner.settings.label);
    }
    if (note != nullptr) {
        *LIST_ADD(tuner.result.tuning.notes) = note;
    }
    status = status == COMMAND_CONTINUE ? tune(&tuner, rank) : status;
    result_free(&tuner.result);
    free(tuner.rules.items);
    free(tuner.pool.bytes);
    MPI_T_finalize();
    return job_end(status);
}
