/* MPICH's selection files. Each is a tree of conditions in JSON, and replaces the whole of the tree
 * that is built in. So wtime reads that tree from the library, and puts its rules in front.
 *
 * There are two trees. The device's comes first, and the generic one is asked only where that has
 * no answer. A rule needs a place in both. */
#ifndef MPI_BENCH_TUNE_MPICH_FILE_H
#define MPI_BENCH_TUNE_MPICH_FILE_H

#include "mpi/bench/tune/library.h"

/* What must hold for an algorithm to be correct. MPICH checks these itself for an algorithm that a
 * variable selects, but not for one that a file selects. */
enum mpich_need {
    MPICH_COMMUTATIVE = 1 << 0,
    MPICH_BUILT_IN_OP = 1 << 1,
    MPICH_ELEMENT_EACH = 1 << 2, /* about as many elements as ranks */
    MPICH_NOT_IN_PLACE = 1 << 3,
    MPICH_WHOLE_COMM = 1 << 4,   /* one that MPICH has divided by host */
    MPICH_POWER_OF_TWO = 1 << 5, /* ranks */
};

struct mpich_algorithm {
    const char *collective; /* empty for all; null ends the list */
    const char *name;
    unsigned needs;
};

/* Those that take no parameters. */
extern const struct mpich_algorithm mpich_algorithms[];

bool mpich_is_for(const struct mpich_algorithm *algorithm, const char *collective);

/* Both return a command status. The second writes `path` and `path`.ch4, and adds to `line`. */
int mpich_read_trees(void);
int mpich_write_trees(const char *path, const tune_rule_list *rules, FILE *line);

#endif
