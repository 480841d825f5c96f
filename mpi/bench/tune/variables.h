/* The MPI's control variables, through MPI_T, and those of the shell that uses a tuned file. */
#ifndef MPI_BENCH_TUNE_VARIABLES_H
#define MPI_BENCH_TUNE_VARIABLES_H

#include <mpi.h>
#include <stdio.h>

struct tune_variable {
    int index; /* -1 if the MPI has none of that name */
    MPI_T_enum names;
    char description[4096];
};

struct tune_variable tune_find_variable(const char *name);

/* For an int or a bool. One that is missing reads as `otherwise`. */
int tune_read(const char *name, int otherwise);
bool tune_write(const char *name, int value);

/* Adds " NAME=VALUE" to a line for the shell. A path is made absolute. */
void tune_export(FILE *line, const char *name, const char *value);
void tune_export_path(FILE *line, const char *name, const char *path);

#endif
