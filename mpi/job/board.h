/* The board: a small folder, on a file system that the hosts share, in which they add up how many
 * ranks run the tool.
 *
 * Each host posts one empty file, whose name has its count. The host of rank 0 is the judge. It
 * makes the file "open", and renames that to "yes" once the counts add up to the job's size. A host
 * that gives up removes its count and then "open". Either the renaming or the removal of "open" can
 * succeed, but not both, so all hosts reach one verdict, whatever their timing. */
#ifndef MPI_JOB_BOARD_H
#define MPI_JOB_BOARD_H

#include <limits.h>

/* Starts zeroed, but for `path`. */
struct board {
    char path[PATH_MAX];
    char post[32]; /* this host's file; empty until it is there */
    bool is_judge; /* this host has made "open" */
    bool has_seen_judge;
    int total; /* the ranks that the judge has counted */
};

/* Posts or updates the count of the host for which rank `speaker` speaks. False if it cannot. */
bool board_post(struct board *board, int speaker, int count);

/* For the judge: adds up the counts, and says yes if they come to `size`. */
void board_judge(struct board *board, int size);

bool board_says_yes(struct board *board);

/* Withdraws this host's count. Returns the final verdict, which may have just become yes. */
bool board_give_up(struct board *board);

/* Removes this host's files. After a yes, call it only once all hosts have read the verdict. */
void board_clear(struct board *board);

#endif
