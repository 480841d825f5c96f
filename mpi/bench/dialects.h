/* The benchmark names and flags of OSU and of Intel (IMB), for scripts that were written for
 * those. */
#ifndef MPI_BENCH_DIALECTS_H
#define MPI_BENCH_DIALECTS_H

struct dialect_name {
    char text[64];
};

/* For a name that starts with osu_, gives ours. */
bool dialect_from_osu(const char *name, struct dialect_name *ours);

/* Reports an unknown operation and, if the name is one of IMB's, suggests ours. Returns a command
 * status. */
int dialect_refuse_name(const char *name);

/* Reports the first of IMB's flags among the arguments, and suggests ours. Returns COMMAND_CONTINUE
 * if there is none. */
int dialect_refuse_imb_flags(char *const *arguments);

/* Handles one of OSU's flags that wtime has no option for. Returns COMMAND_CONTINUE if its value is
 * what wtime does anyway, and otherwise refuses it. */
int dialect_take_osu_flag(int letter, const char *value);

#endif
