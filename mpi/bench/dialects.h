/* The words of OSU's and Intel's benchmarks, for scripts that were written for those. */
#ifndef MPI_BENCH_DIALECTS_H
#define MPI_BENCH_DIALECTS_H

#include <stdbool.h>

struct dialect_name {
    char text[64];
};

/* For a name that starts with osu_, gives ours. */
bool dialect_from_osu(const char *name, struct dialect_name *ours);

/* Refuses an unknown operation, and names ours if it is one of IMB's. A command status. */
int dialect_refuse_name(const char *name);

/* Refuses the first of IMB's flags among the arguments, with ours. COMMAND_CONTINUE for none. */
int dialect_refuse_imb_flags(char *const *arguments);

/* One of OSU's flags for which there is no choice here. COMMAND_CONTINUE if its value is what
 * wtime does anyway. */
int dialect_take_osu_flag(int letter, const char *value);

#endif
