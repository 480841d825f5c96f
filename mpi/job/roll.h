/* The roll call finds out whether all ranks run this tool. It sends no MPI message, because a rank
 * that does not run the tool would take one for the program's, or never answer. Needs no MPI.
 *
 * On each host the first rank to arrive is the speaker. The others report to it through a local
 * socket, and it tells them the verdict. If the job has several hosts, their speakers add up their
 * counts on a board, which is a shared folder (board.h). */
#ifndef MPI_JOB_ROLL_H
#define MPI_JOB_ROLL_H

#include <stdint.h>

#include "mpi/job/board.h"

enum {
    ROLL_BOARDS = 2
};

struct roll {
    /* The caller fills these, and zeroes the rest. */
    uint64_t key; /* the same on all ranks that are to count each other */
    int rank;
    int size;
    const char *host;
    bool expects_one_host;
    const char *folders[ROLL_BOARDS]; /* for a board, the likelier first; each may be null */
    int64_t patience_ns;

    /* Set if roll_call returns false: */
    bool explains; /* this rank is the one to tell the user */
    int answered;  /* how many ranks it knows of */

    struct board boards[ROLL_BOARDS];
};

/* True on all ranks of the job, or false on all that call it. */
bool roll_call(struct roll *roll);

/* Removes the boards: after a no at once, and after a yes when all ranks have returned from the
 * call. */
void roll_clear(struct roll *roll);

#endif
