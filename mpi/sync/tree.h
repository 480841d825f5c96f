/* Who learns the time from whom: a binomial tree over one leader per clock, and below each leader
 * a binomial tree over the ranks that share its clock. */
#ifndef MPI_SYNC_TREE_H
#define MPI_SYNC_TREE_H

#include <mpi.h>

enum {
    SYNC_MOST_CHILDREN = 31
};

struct sync_branch {
    int parent; /* MPI_PROC_NULL at the root */
    int count;
    int children[SYNC_MOST_CHILDREN]; /* the largest subtree first */
};

struct sync_tree {
    /* The tree of leaders; empty unless this rank is its clock's leader. */
    struct sync_branch across;
    struct sync_branch within;
    int leader;
    int clocks;
    bool crowded;
};

struct sync_branch sync_binomial_branch(int index, int size);

/* Collective on comm. */
int sync_tree_build(MPI_Comm comm, struct sync_tree *tree);

#endif
