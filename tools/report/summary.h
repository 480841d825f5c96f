/* What a profile says, in words and in tables. Needs no MPI. */
#ifndef TOOLS_REPORT_SUMMARY_H
#define TOOLS_REPORT_SUMMARY_H

#include "tools/result/json.h"

struct profile_finding {
    char text[1280];
    double blamed_rank; /* not a number if nobody is */
};

struct profile_finding profile_find(const json_object *result);

/* How a rank's wall time divides. The profiler's own exchanges count as MPI, and threads that are
 * in MPI at once count as no more than all of it. */
struct profile_shares {
    double wall_s;
    double mpi_s;
    double wait_s;
};

struct profile_shares profile_shares_of_rank(const json_object *rank);
struct profile_shares profile_shares_of(const json_object *result); /* summed */

/* A list of the result, and how to show it. */
struct profile_section {
    const char *key;
    const char *title;
    const struct opal_column *columns;
    size_t brief_rows;
    size_t full_rows;
};

/* In the order shown; a null key ends the list. */
extern const struct profile_section profile_sections[];

/* At most `most` rows, the most telling first, under a title that says how many there are. */
void profile_write_section(FILE *stream, const json_object *result,
                           const struct profile_section *section, size_t most,
                           enum opal_format format);

/* Lines that qualify the figures: missing ranks, calls not analysed, mismatched regions. */
void profile_write_caveats(FILE *stream, const json_object *result, enum opal_format format);

/* For a terminal: one screen, or in full. */
void profile_write_summary(FILE *stream, const json_object *result, bool in_full);

#endif
