/* A summary of regions as a table. */
#include <math.h>
#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "opal/region/summary.h"

#define COLUMN_ALONE(member, heading_alone, heading, unit) {#member, heading_alone, unit},
#define COLUMN(member, heading_alone, heading, unit) {#member, heading, unit},
#define VALUE(member, heading_alone, heading, unit) line.member,

const struct opal_column opal_region_columns[] = {
    {"name", "region", OPAL_TEXT}, OPAL_REGION_TOTALS(COLUMN_ALONE){nullptr, nullptr, OPAL_TEXT}};

const struct opal_column opal_region_rank_columns[] = {
    {"name", "region", OPAL_TEXT},
    OPAL_REGION_TOTALS(COLUMN) OPAL_REGION_SPREAD(COLUMN){nullptr, nullptr, OPAL_TEXT}};

static double seconds(int64_t ns)
{
    return (double)ns / 1e9;
}

struct opal_region_line opal_region_line_of(const struct opal_region_row *row)
{
    const struct opal_region_figures *is = &row->figures;
    const double ranks = (double)OPAL_MAX(is->ranks, 1);
    const double mean_s = seconds(is->total_ns) / ranks;
    const double cpu_mean_s = (seconds(is->user_ns) + seconds(is->system_ns)) / ranks;
    /* Factors that blank what was not measured. */
    const double cpu = cpu_mean_s > 0 ? 1 : NAN;
    const double mpi = row->mpi_ns > 0 ? 1 : NAN;
    return (struct opal_region_line){
        .depth = row->depth,
        .count = (double)is->count,
        .total_s = seconds(is->total_ns),
        .self_s = seconds(OPAL_MAX(is->total_ns - row->children_ns, 0)),
        .min_s = seconds(is->min_ns),
        .max_s = seconds(is->max_ns),
        .user_s = cpu * seconds(is->user_ns),
        .system_s = cpu * seconds(is->system_ns),
        .mpi_s = mpi * seconds(row->mpi_ns),
        .ranks = (double)is->ranks,
        .rank_min_s = seconds(is->wall.least_ns),
        .min_rank = (double)is->wall.least_rank,
        .rank_mean_s = mean_s,
        .rank_max_s = seconds(is->wall.most_ns),
        .max_rank = (double)is->wall.most_rank,
        .imbalance = mean_s > 0 ? seconds(is->wall.most_ns) / mean_s - 1 : 0,
        .mpi_share = mpi * (double)row->mpi_ns / (double)OPAL_MAX(is->total_ns, 1),
        .cpu_min_s = cpu * seconds(is->cpu.least_ns),
        .cpu_min_rank = cpu * (double)is->cpu.least_rank,
        .cpu_mean_s = cpu * cpu_mean_s,
        .cpu_max_s = cpu * seconds(is->cpu.most_ns),
        .cpu_max_rank = cpu * (double)is->cpu.most_rank,
        .cpu_imbalance = cpu_mean_s > 0 ? seconds(is->cpu.most_ns) / cpu_mean_s - 1 : NAN,
        .self_mpi_s = mpi * seconds(is->self_mpi_ns),
    };
}

static struct opal_cell cell_of(const struct opal_table *table, size_t index, size_t column)
{
    const struct opal_region_row *row = ((struct opal_region_row *const *)table->data)[index];
    if (column == 0) {
        return (struct opal_cell){.text = row->name, .indent = row->depth};
    }
    const struct opal_region_line line = opal_region_line_of(row);
    const double values[] = {OPAL_REGION_TOTALS(VALUE) OPAL_REGION_SPREAD(VALUE)};
    return (struct opal_cell){.number = values[column - 1]};
}

size_t opal_region_summary_order(struct opal_region_summary *summary)
{
    size_t count = 0;
    free(summary->ordered);
    summary->ordered = malloc((summary->by_name.count + 1) * sizeof *summary->ordered);
    summary->failed = summary->failed || summary->ordered == nullptr;
    for (struct opal_region_row *row = summary->first;
         row != nullptr && summary->ordered != nullptr; row = opal_region_row_after(row)) {
        row->children_ns = 0;
        row->mpi_ns = row->figures.self_mpi_ns;
        row->wait_ns = row->figures.self_wait_ns;
        summary->ordered[count++] = row;
    }
    /* Backwards, every child comes before its parent. */
    for (size_t i = count; i-- > 0;) {
        const struct opal_region_row *row = summary->ordered[i];
        if (row->parent != nullptr) {
            row->parent->children_ns =
                opal_add_saturating(row->parent->children_ns, row->figures.total_ns);
            row->parent->mpi_ns = opal_add_saturating(row->parent->mpi_ns, row->mpi_ns);
            row->parent->wait_ns = opal_add_saturating(row->parent->wait_ns, row->wait_ns);
        }
    }
    return count;
}

int opal_region_summary_write(struct opal_region_summary *summary,
                              const struct opal_column *columns, int64_t mismatches, FILE *stream,
                              wtime_format format)
{
    const size_t rows = opal_region_summary_order(summary);
    const struct opal_table table = {columns, rows, cell_of, summary->ordered};
    if (summary->failed) {
        return WTIME_ERR_MEMORY;
    }
    stream = stream != nullptr ? stream : stdout;
    opal_table_write(stream, &table, format == WTIME_CSV ? OPAL_FORMAT_CSV : OPAL_FORMAT_TABLE);
    if (mismatches > 0 && format == WTIME_TABLE) {
        fprintf(stream, "ends that did not match the innermost open region: %s\n",
                opal_exact((double)mismatches).text);
    }
    return fflush(stream) != 0 || ferror(stream) ? WTIME_ERR_WRITE : WTIME_SUCCESS;
}
