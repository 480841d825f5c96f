#include "tools/report/osu_table.h"

#include <ctype.h>
#include <string.h>

#include "tools/report/bench_table.h"

enum {
    SIZE_COLUMNS = 10,
    CELL_COLUMNS = 20,
    MOST_CELLS = 16,
};

struct line {
    size_t count;
    struct cell {
        const char *heading;
        double value;
        int decimals;
    } cells[MOST_CELLS];
};

static void add(struct line *line, const char *heading, double value)
{
    line->cells[line->count++] = (struct cell){.heading = heading, .value = value, .decimals = 2};
}

const char *const osu_tails[OSU_TAILS] = {"50", "90", "99"};

static void add_tails(struct line *line, struct osu_columns columns, const char *const *headings,
                      const double *values)
{
    for (size_t i = 0; i < columns.tail_count; i++) {
        add(line, headings[columns.tails[i]], values[columns.tails[i]]);
    }
}

static void add_rates(struct line *line, const struct bench_row *row, struct osu_columns columns)
{
    const double to_mean = row->median_s / row->mean_local_s;
    const bool has_rate = strcmp(row->collective, "message_rate") == 0;
    add(line, has_rate ? "MB/s" : "Bandwidth (MB/s)", row->megabytes_per_s * to_mean);
    if (has_rate && !columns.hides_rate) {
        add(line, "Messages/s", row->messages_per_s * to_mean);
    }
    /* These are percentiles of the rate, and so of the quick windows. */
    static const char *const headings[] = {"P50 Tail BW(MB/s)", "P90 Tail BW(MB/s)",
                                           "P99 Tail BW(MB/s)"};
    const double megabytes = row->megabytes_per_s * row->median_s;
    add_tails(line, columns, headings,
              (double[]){row->megabytes_per_s, megabytes / row->p10_s, megabytes / row->p1_s});
}

static void add_overlap(struct line *line, const struct bench_row *row, struct osu_columns columns)
{
    const double in_mpi_s = row->post_s + row->wait_s;
    add(line, "Overall(us)", (in_mpi_s + row->work_s) * 1e6);
    add(line, "Compute(us)", row->work_s * 1e6);
    if (columns.is_full) {
        add(line, "Coll. Init(us)", row->post_s * 1e6);
        add(line, "MPI_Test(us)", 0); /* none is made, as by default in OSU */
        add(line, "MPI_Wait(us)", row->wait_s * 1e6);
    }
    add(line, "Pure Comm.(us)", row->mean_local_s * 1e6);
    if (columns.is_full) {
        add(line, "Min Comm.(us)", row->min_local_s * 1e6);
        add(line, "Max Comm.(us)", row->max_local_s * 1e6);
    }
    add(line, "Overlap(%)", fmax(100 * (1 - in_mpi_s / row->mean_local_s), 0));
}

static struct line line_of(const struct bench_row *row, struct osu_columns columns)
{
    struct line line = {};
    if (!isnan(row->messages_per_s)) {
        add_rates(&line, row, columns);
        return line;
    }
    if (!isnan(row->overlap)) {
        add_overlap(&line, row, columns);
    } else {
        add(&line, "Avg Latency(us)", row->mean_local_s * 1e6);
    }
    if (columns.is_full && isnan(row->overlap)) {
        add(&line, "Min Latency(us)", row->min_local_s * 1e6);
        add(&line, "Max Latency(us)", row->max_local_s * 1e6);
        line.cells[line.count++] = (struct cell){.heading = "Iterations", .value = row->samples};
    }
    static const char *const headings[] = {"P50 Tail Lat(us)", "P90 Tail Lat(us)",
                                           "P99 Tail Lat(us)"};
    add_tails(&line, columns, headings,
              (double[]){row->median_s * 1e6, row->p90_s * 1e6, row->p99_s * 1e6});
    return line;
}

static int width_of(const struct cell *cell)
{
    return cell->decimals > 0 ? CELL_COLUMNS : 12;
}

static void write_headings(FILE *stream, const struct bench *bench, const struct bench_row *row,
                           const struct line *line)
{
    fprintf(stream, "\n# wtime bench %s on %.0f ranks, in OSU's columns\n", row->collective,
            row->ranks);
    if (!isnan(row->messages_per_s)) {
        fprintf(stream, "# [ pairs: %.0f ] [ window size: %.0f ]\n", row->ranks / 2,
                bench->settings.window);
    }
    if (row->datatype != nullptr) {
        fputs("# Datatype: MPI_", stream);
        for (const char *letter = row->datatype; *letter != '\0'; letter++) {
            fputc(toupper((unsigned char)*letter), stream);
        }
        fprintf(stream, ".\n%-*s", SIZE_COLUMNS, "# Size");
    } else {
        fputc('#', stream);
    }
    for (size_t i = 0; i < line->count; i++) {
        fprintf(stream, "%*s", width_of(&line->cells[i]) - (i == 0 && row->datatype == nullptr),
                line->cells[i].heading);
    }
    fprintf(stream, "%*s\n", bench->settings.checked == FLAG_YES ? CELL_COLUMNS : 0,
            bench->settings.checked == FLAG_YES ? "Validation" : "");
}

void osu_write_row(FILE *stream, const struct bench *bench, size_t index,
                   struct osu_columns columns)
{
    const struct bench_row *row = &bench->results.items[index];
    const struct line line = line_of(row, columns);
    if (bench_starts_series(&bench->results, index)) {
        write_headings(stream, bench, row, &line);
    }
    if (row->datatype != nullptr) {
        const bool is_one_block = strstr(row->collective, "reduce_scatter") != nullptr &&
                                  strstr(row->collective, "_whole") == nullptr;
        fprintf(stream, "%-*.0f", SIZE_COLUMNS,
                row->bytes * (is_one_block ? row->ranks / bench->settings.groups : 1));
    }
    for (size_t i = 0; i < line.count; i++) {
        fprintf(stream, "%*.*f", width_of(&line.cells[i]), line.cells[i].decimals,
                line.cells[i].value);
    }
    /* A row that fails the check is not printed. */
    fprintf(stream, "%*s\n", bench->settings.checked == FLAG_YES ? CELL_COLUMNS : 0,
            bench->settings.checked == FLAG_YES ? "Pass" : "");
}
