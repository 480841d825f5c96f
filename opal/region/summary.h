/* Regions added up by their path in the tree: over threads, and then over ranks. */
#ifndef OPAL_REGION_SUMMARY_H
#define OPAL_REGION_SUMMARY_H

#include "opal/region/line.h"
#include "opal/region/tree.h"
#include "opal/text/table.h"

/* The least and the most that one rank has of something, and which ranks those are. */
struct opal_extremes {
    int64_t least_ns;
    int64_t most_ns;
    int64_t least_rank;
    int64_t most_rank;
};

struct opal_region_figures {
    int64_t count;
    int64_t total_ns;
    int64_t min_ns;
    int64_t max_ns;
    int64_t user_ns;
    int64_t system_ns;
    int64_t self_mpi_ns;
    int64_t self_wait_ns;             /* the part of self_mpi_ns that was waiting */
    const struct opal_region *source; /* only from opal_region_walk */
    int64_t ranks;                    /* that have the region; 0 until opal_region_summary_assign */
    struct opal_extremes wall;
    struct opal_extremes cpu;
};

/* Regions come parents first, and the outermost have depth 0. */
typedef void (*opal_region_visitor)(void *context, int depth, const char *name,
                                    const struct opal_region_figures *figures);

/* Every thread's regions, with those that are open counted up to now. Safe in signal handlers.
 * Returns the number of mismatched ends. */
int64_t opal_region_walk(struct opal_regions *regions, opal_region_visitor visit, void *context);

/* Starts zeroed. */
struct opal_region_summary {
    struct opal_map by_name;
    struct opal_region_row *first;
    struct opal_region_row *last_top;
    struct opal_region_row *latest; /* the last one visited */
    struct opal_region_row **ordered;
    bool failed; /* for want of memory */
};

/* A visitor, whose context is a summary. */
void opal_region_summary_add(void *summary, int depth, const char *name,
                             const struct opal_region_figures *figures);

/* Labels the summary's totals as those of one rank, so that it can be added to other ranks'
 * summaries. */
void opal_region_summary_assign(struct opal_region_summary *summary, int rank);

void opal_region_summary_walk(const struct opal_region_summary *summary, opal_region_visitor visit,
                              void *context);

/* Fills `ordered` with the rows, parents first, and returns how many there are. */
size_t opal_region_summary_order(struct opal_region_summary *summary);

/* Only after opal_region_summary_order. */
struct opal_region_line opal_region_line_of(const struct opal_region_row *row);

/* For one process, and for several ranks. */
extern const struct opal_column opal_region_columns[];
extern const struct opal_column opal_region_rank_columns[];

/* The table and a line on mismatched ends. Returns a wtime code. */
int opal_region_summary_write(struct opal_region_summary *summary,
                              const struct opal_column *columns, int64_t mismatches, FILE *stream,
                              wtime_format format);

void opal_region_summary_free(struct opal_region_summary *summary);

struct opal_region_row {
    struct opal_region_row *parent;
    struct opal_region_row *first_child;
    struct opal_region_row *last_child;
    struct opal_region_row *next_sibling;
    struct opal_region_figures figures;
    int64_t children_ns;
    int64_t mpi_ns;
    int64_t wait_ns;
    int depth;
    char name[];
};

struct opal_region_row *opal_region_row_after(const struct opal_region_row *row);

#endif
