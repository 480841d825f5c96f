/* One call that `wtime bench` makes, and the interface of a family of operations. */
#ifndef MPI_BENCH_CALL_H
#define MPI_BENCH_CALL_H

#include <mpi.h>
#include <stdint.h>

/* Flags for how an operation moves data. A block is a message of the row's size. */
enum bench_flow {
    BENCH_MOVES = 1 << 0,
    BENCH_FROM_ROOT = 1 << 1,
    BENCH_TO_ROOT = 1 << 2,
    BENCH_SENDS_EACH = 1 << 3,    /* a block for every rank, or neighbour */
    BENCH_RECEIVES_EACH = 1 << 4, /* a block from every one */
    BENCH_REDUCES = 1 << 5,
    BENCH_UP_TO_SELF = 1 << 6,
    BENCH_BELOW_SELF = 1 << 7,
    BENCH_OFFSETS = 1 << 8,       /* takes displacements in elements */
    BENCH_BYTE_OFFSETS = 1 << 9,  /* in bytes */
    BENCH_ONE_BUFFER = 1 << 10,   /* the root has nothing to receive */
    BENCH_COLLECTIVE = 1 << 11,   /* over a whole communicator */
    BENCH_WHOLE_VECTOR = 1 << 12, /* the size is that of all ranks' blocks together */
    BENCH_UNEVEN = 1 << 13,       /* which may differ by an element */
    BENCH_NEIGHBOURS = 1 << 14,
    BENCH_PAIRED = 1 << 15,    /* each rank of the first half has a partner in the second */
    BENCH_ALL_PAIRS = 1 << 16, /* by default; otherwise there is one pair */
    BENCH_ROUND_TRIP = 1 << 17,
    BENCH_STREAMS = 1 << 18, /* a window of messages at a time */
    BENCH_BOTH_WAYS = 1 << 19,
    BENCH_ONE_SIDED = 1 << 20,
    BENCH_FETCHES = 1 << 21,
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

/* The arguments of one call. The driver sets the first group, and the family the second. */
struct bench_call {
    MPI_Comm comm;
    int rank;
    int ranks;
    int root;
    unsigned flow;
    struct bench_type type;
    struct bench_reduction reduction;
    int64_t bytes;
    int64_t largest_bytes; /* of any row */
    int count;
    int messages; /* in a window; 1 unless it streams */
    int dimensions;
    bool is_in_place;
    bool rotates;
    char *send;
    char *receive;
    MPI_Request request;

    const void *send_argument; /* the buffer, or MPI_IN_PLACE */
    void *receive_argument;
    int *counts;
    int *offsets;
    MPI_Datatype *types;
    MPI_Request *requests;
    MPI_Status *statuses;
    void *own; /* whatever else the family keeps */
};

struct bench_operation {
    const char *name; /* null ends a list */
    unsigned flow;
    int (*forms[BENCH_FORMS])(struct bench_call *call); /* runs it; null for a form that it lacks */
};

/* The buffer space that a rank needs, in blocks. */
struct bench_room {
    int64_t send;
    int64_t receive;
    int64_t own; /* that the family allocates itself */
};

/* A family of operations, and the functions that they share. A function may be null if it has
 * nothing to do. The driver (trial.c) frees the call's arrays. */
struct bench_family {
    const char *name; /* selects its operations on the command line; null if the forms' names do */
    const struct bench_operation *operations;
    /* What this rank needs. It makes no MPI call, and may come before the set-up. */
    struct bench_room (*room)(const struct bench_call *call);
    /* Collective, once for all sizes. Returns an MPI error code. */
    int (*set_up)(struct bench_call *call);
    /* Updates the call's arguments after the size, the root or the buffers have changed. */
    void (*aim)(struct bench_call *call);
    /* Collective. `fill` writes the data before a call, and `check` verifies it afterwards. Each
     * round has different data, so what an earlier call left behind cannot pass. */
    void (*fill)(const struct bench_call *call, uint64_t round);
    bool (*check)(const struct bench_call *call, uint64_t round);
    void (*tear_down)(struct bench_call *call);
};

struct bench_choice {
    const struct bench_family *family;
    const struct bench_operation *operation;
    enum bench_form form;
    char name[40];
};

#endif
