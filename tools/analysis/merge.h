/* Adding up the profiles of single ranks: at MPI_Finalize, or later from a killed job's files.
 * Needs no MPI. Parts come from opal_result_parse, and may be anything that it lets through. */
#ifndef TOOLS_ANALYSIS_MERGE_H
#define TOOLS_ANALYSIS_MERGE_H

#include "mpi/job/limits.h"
#include "opal/region/summary.h"
#include "tools/result/json.h"
#include "tools/site/resolve.h"

/* Starts zeroed. */
struct profile_merge {
    json_object *ranks;
    json_object *job; /* the fields that all parts share */
    double mismatched_region_ends;
    struct opal_map calls;
    struct opal_map sites;
    struct opal_map blames; /* by site and rank */
    struct opal_map places; /* frames that have been resolved */
    struct opal_region_summary regions;
    struct opal_resolver resolver;
};

void profile_merge_add(struct profile_merge *merge, const json_object *part);

/* Adds the job's fields to the result, and frees the rest. */
void profile_merge_finish(struct profile_merge *merge, json_object *result);

/* ---- places.c ---- */

/* An object of "location", "function", "file" and "line", which the merge owns. */
json_object *profile_merge_place(struct profile_merge *merge, const json_object *frame);

/* A new array: each frame as "function at location". */
json_object *profile_merge_stack(struct profile_merge *merge, const json_object *frames);

void profile_merge_free_places(struct profile_merge *merge);

/* ---- pairs.c: what one rank has for each other rank. Starts zeroed. ---- */

struct profile_pairs {
    struct opal_map by_rank;
};

void profile_pairs_add(struct profile_pairs *pairs, double rank, double amount, double count);

/* Sets the row's lists of ranks, amounts and (unless its key is null) counts, and frees the pairs.
 * In a large job only the largest amounts are kept. Returns the sum of the others. */
double profile_pairs_store(struct profile_pairs *pairs, double job_size, json_object *row,
                           const char *const keys[3]);

#endif
