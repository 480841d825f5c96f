/* One call that `wtime bench` makes, and how it moves data. */
#ifndef MPI_BENCH_CALL_H
#define MPI_BENCH_CALL_H

#include <mpi.h>

/* How an operation moves data. A block has the size of the row. */
enum bench_flow {
    BENCH_MOVES = 1 << 0,
    BENCH_FROM_ROOT = 1 << 1,
    BENCH_TO_ROOT = 1 << 2,
    BENCH_SENDS_EACH = 1 << 3,    /* a block for every rank */
    BENCH_RECEIVES_EACH = 1 << 4, /* a block from every rank */
    BENCH_REDUCES = 1 << 5,
    BENCH_UP_TO_SELF = 1 << 6,
    BENCH_BELOW_SELF = 1 << 7,
    BENCH_OFFSETS = 1 << 8,      /* takes displacements in elements */
    BENCH_BYTE_OFFSETS = 1 << 9, /* in bytes */
    BENCH_ONE_BUFFER = 1 << 10,  /* the root has nothing to receive */
    BENCH_ROUND_TRIP = 1 << 11,
};

enum bench_form {
    BENCH_BLOCKING,
    BENCH_NONBLOCKING,
    BENCH_PERSISTENT,
    BENCH_FORMS,
};

struct bench_type {
    const char *name;
    MPI_Datatype handle;
    enum {
        BENCH_BYTE,
        BENCH_INT,
        BENCH_LONG,
        BENCH_FLOAT,
        BENCH_DOUBLE
    } kind;
    int size;
};

struct bench_reduction {
    const char *name;
    MPI_Op handle;
    enum {
        BENCH_SUM,
        BENCH_PROD,
        BENCH_MIN,
        BENCH_MAX,
        BENCH_BAND,
        BENCH_BOR,
        BENCH_BXOR
    } kind;
};

/* The arguments of one call. */
struct bench_call {
    MPI_Comm comm;
    int rank;
    int ranks;
    int root;
    int count;
    unsigned flow;
    struct bench_type type;
    struct bench_reduction reduction;
    char *send;
    char *receive;
    int *counts;
    int *offsets;
    MPI_Datatype *types;
    MPI_Request request;
};

struct bench_collective {
    const char *name;
    unsigned flow;
    int (*forms[BENCH_FORMS])(struct bench_call *call); /* null for one that this MPI lacks */
};

struct bench_choice {
    const struct bench_collective *collective;
    enum bench_form form;
    char name[32];
};

#endif
