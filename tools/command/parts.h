/* A part is what has been built for one MPI. Each has a folder beside libwtime, such as
 * wtime-mpi/openmpi-4.1.4/, with the program that runs `bench` and `info` as an MPI job. */
#ifndef TOOLS_COMMAND_PARTS_H
#define TOOLS_COMMAND_PARTS_H

#include <limits.h>

/* Stores the folder of this process's shared libwtime, and returns that library's file name, which
 * is kept behind the folder's. Null if there is none. */
const char *parts_find_library(char folder[PATH_MAX]);

/* "mpich-4.0.2, openmpi-4.1.4"; empty if there are none. */
struct parts_names {
    char text[1024];
};
struct parts_names parts_list(void);

/* The name that the user gave with --mpi, or null. */
const char *parts_wanted(void);

/* Hands the whole command line to the part that the user named, or else to that of the launcher's
 * MPI. Returns only on failure, with the status to exit with. */
int parts_start_job(void);

/* The same, as a subcommand's `run`. --help needs no MPI. */
int parts_run_job(int argc, char **argv);

#endif
