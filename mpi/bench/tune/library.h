/* What `wtime tune` needs of an MPI: its algorithms, how to pick one now, and the file that picks
 * them in a later job. */
#ifndef MPI_BENCH_TUNE_LIBRARY_H
#define MPI_BENCH_TUNE_LIBRARY_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#include "tools/base/memory.h"

#define TUNE_SECOND_FILE ".ch4" /* the suffix of the second file that MPICH needs */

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
    int64_t end_bytes; /* the first size that the rule does not cover */
    struct tune_algorithm algorithm;
    bool was_forced; /* the user had set an algorithm, which would override the file */
};
typedef LIST_OF(struct tune_rule) tune_rule_list;

/* What the user promises about the programs that will use the file. Open MPI's rules cannot test
 * these conditions. */
enum tune_promise {
    TUNE_COMMUTATIVE = 1 << 0,
    TUNE_SAME_TYPES = 1 << 1, /* all ranks give a broadcast the same count and datatype */
};

struct tune_library {
    /* The time that a call takes to find its rule in a file. An algorithm chosen with `pick` does
     * not pay this, so it is added to the measured times. */
    double lookup_s;
    /* Before MPI_Init. Returns a note for the user, which the caller frees, or null. */
    char *(*prepare)(void);
    /* Collective on MPI_COMM_WORLD. Returns a command status. */
    int (*open)(void);
    /* The job's default algorithm first, and then the others that give correct results under the
     * promises. */
    tune_algorithm_list (*list)(const char *collective, int ranks, unsigned promises);
    /* Selects an algorithm. That applies to communicators duplicated from now on, and only until
     * the next pick. */
    void (*pick)(const char *collective, const struct tune_algorithm *algorithm);
    /* The rules are in order of collective, ranks and size. Adds the variables that use the file to
     * `line`. Returns a command status. */
    int (*write)(const char *path, const tune_rule_list *rules, FILE *line);
};

extern const struct tune_library tune_open_mpi;
extern const struct tune_library tune_mpich;

#endif
