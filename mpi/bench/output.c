#include "mpi/bench/output.h"

#include <string.h>
#include <unistd.h>

#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "tools/command/files.h"
#include "tools/command/progress.h"
#include "tools/host/origin.h"
#include "tools/report/bench_table.h"
#include "tools/result/write.h"

static bool writes_file(const struct bench_settings *settings)
{
    return settings->output != nullptr && strcmp(settings->output, "-") != 0;
}

static int save(const struct bench_output *output, const char *path)
{
    const struct bench_settings *settings = output->settings;
    const struct bench *bench = &output->result.bench;
    struct opal_output file;
    if (command_open(&file, path) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    LIST_EACH (row, bench->results) {
        row->complete = bench->complete;
    }
    if (settings->format == OPAL_FORMAT_JSON) {
        result_write(file.stream, &output->result);
    } else if (settings->format == OPAL_FORMAT_TABLE && settings->prints_osu) {
        for (size_t i = 0; i < bench->results.count; i++) {
            osu_write_row(file.stream, bench, i, settings->osu);
        }
    } else {
        bench_write_table(file.stream, &bench->results, false, settings->format);
    }
    if (settings->format == OPAL_FORMAT_TABLE && settings->shows_histograms) {
        bench_write_histograms(file.stream, &bench->results);
    }
    if (settings->format == OPAL_FORMAT_TABLE && bench->complete == FLAG_NO) {
        fputs("# The run did not finish.\n", file.stream);
    }
    return command_commit(&file);
}

void bench_output_save(struct bench_output *output,
                       void (*add_drafts)(void *context, bench_row_list *rows), void *context)
{
    const double start_s = wtime_now();
    if (output->partial[0] == '\0' || output->saving_s > 0.02 * start_s) {
        return;
    }
    bench_row_list *rows = &output->result.bench.results;
    const size_t finished = rows->count;
    add_drafts(context, rows);
    if (save(output, output->partial) != COMMAND_OK) {
        output->partial[0] = '\0';
    }
    while (rows->count > finished) {
        record_free(&bench_row_record, &rows->items[--rows->count]);
    }
    output->saving_s += wtime_now() - start_s;
}

static double number_if(bool applies, int64_t number)
{
    return applies ? (double)number : NAN;
}

static struct bench_conditions conditions_of(const struct bench_settings *settings)
{
    const bool is_delayed = settings->late_rank >= 0;
    unsigned flows = 0;
    for (size_t i = 0; i < settings->choice_count; i++) {
        flows |= settings->choices[i].operation->flow;
    }
    return (struct bench_conditions){.precision = settings->sampling.precision,
                                     .budget_s = settings->sampling.budget_s,
                                     .root = number_if(!settings->rotates, settings->root),
                                     .rotating_root = flag_of(settings->rotates),
                                     .in_place = flag_of(settings->is_in_place),
                                     .groups = (double)settings->groups,
                                     .window = number_if(flows & BENCH_STREAMS, settings->window),
                                     .dims =
                                         number_if(flows & BENCH_NEIGHBOURS, settings->dimensions),
                                     .checked = flag_of(settings->checks),
                                     .cold = flag_of(settings->is_cold),
                                     .late_rank = number_if(is_delayed, settings->late_rank),
                                     .delay_s = is_delayed ? settings->delay_s : NAN};
}

int bench_output_begin(struct bench_output *output, const struct bench_settings *settings)
{
    if (command_probe(settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    output->settings = settings;
    host_begin_result(&output->result, RESULT_BENCH, job_mpi_library(), command_line);
    output->result.origin.label = memory_copy_text(settings->label);
    output->result.bench.settings = conditions_of(settings);
    output->result.bench.complete = FLAG_NO;
    command_name_partial(settings->output, output->partial);
    output->shows_rows =
        writes_file(settings) ? !settings->is_quiet : settings->format == OPAL_FORMAT_TABLE;
    return COMMAND_OK;
}

void bench_output_last_row(struct bench_output *output)
{
    const struct bench *bench = &output->result.bench;
    progress_clear();
    if (output->shows_rows && output->settings->prints_osu) {
        osu_write_row(stdout, bench, bench->results.count - 1, output->settings->osu);
    } else if (output->shows_rows) {
        bench_print_last_row(stdout, &bench->results);
    }
}

/* The rows of a run that failed go beside an earlier file, not over it. */
int bench_output_end(struct bench_output *output, int status)
{
    const struct bench_settings *settings = output->settings;
    const bench_row_list *rows = &output->result.bench.results;
    const char *path = settings->output;

    progress_clear();
    output->result.bench.complete = flag_of(status == COMMAND_OK);
    if (output->shows_rows && !settings->prints_osu) {
        bench_write_legend(stdout, rows, OPAL_FORMAT_TABLE);
    }
    if (output->shows_rows && settings->shows_histograms) {
        bench_write_histograms(stdout, rows);
    }
    if (rows->count == 0) {
        return status;
    }
    if (status != COMMAND_OK && !writes_file(settings) && launcher_rank() >= 0) {
        /* A launcher that is ending a job stops passing its output on. */
        char rescue[64];
        snprintf(rescue, sizeof rescue, "wtime-bench-%ld.partial", (long)getpid());
        if (save(output, rescue) == COMMAND_OK) {
            fprintf(stderr, "The rows so far are also in %s.\n", rescue);
        }
    }
    if (output->shows_rows && !writes_file(settings)) {
        return status;
    }
    if (status != COMMAND_OK && output->partial[0] != '\0' && access(path, F_OK) == 0) {
        fprintf(stderr, "The rows so far are in %s.\n", output->partial);
        path = output->partial;
    }
    const int written = save(output, path);
    if (written == COMMAND_OK && path != output->partial) {
        unlink(output->partial);
    }
    return status != COMMAND_OK ? status : written;
}
