/* What `wtime tune` needs of an MPI: its algorithms, how to pick one now, and the file that picks
 * them in a later job. */
#ifndef MPI_BENCH_TUNE_LIBRARY_H
#define MPI_BENCH_TUNE_LIBRARY_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "tools/base/memory.h"

#define TUNE_SECOND_FILE ".ch4" /* the ending of one that MPICH needs beside the first */

struct tune_algorithm {
    char name[48];
    int value;       /* of the MPI's variable; 0 leaves the choice to the MPI */
    bool is_generic; /* MPICH's: it runs in place of the device's own collective */
};
typedef LIST_OF(struct tune_algorithm) tune_algorithm_list;

/* Sizes are a row's: one rank's block. */
struct tune_rule {
    const char *collective;
    int ranks;
    int64_t from_bytes;
    int64_t end_bytes; /* the first that it is not for */
    struct tune_algorithm algorithm;
    bool was_forced; /* the user had set an algorithm, which would override the file */
};
typedef LIST_OF(struct tune_rule) tune_rule_list;

/* What the user says of the programs that will use the file. Open MPI's rules cannot ask. */
enum tune_promise {
    TUNE_COMMUTATIVE = 1 << 0,
    TUNE_SAME_TYPES = 1 << 1, /* all ranks give a broadcast the same count and datatype */
};

struct tune_library {
    /* What it takes a call to find its rule in a file, which a picked algorithm does not pay. */
    double lookup_s;
    /* Before MPI_Init. Returns a note for the user, which the caller frees, or null. */
    char *(*prepare)(void);
    /* Collective on MPI_COMM_WORLD. Returns a command status. */
    int (*open)(void);
    /* The default first, as the job has it. Then the others that are right, given the promises.
     */
    tune_algorithm_list (*list)(const char *collective, int ranks, unsigned promises);
    /* It holds for communicators that are duplicated now, and only until the next is picked. */
    void (*pick)(const char *collective, const struct tune_algorithm *algorithm);
    /* The rules are in order of collective, ranks and size. Adds the variables that use the file to
     * `line`. Returns a command status. */
    int (*write)(const char *path, const tune_rule_list *rules, FILE *line);
};

extern const struct tune_library tune_open_mpi;
extern const struct tune_library tune_mpich;

#endif
