/* The parts of `wtime bench`. */
#ifndef MPI_BENCH_BENCH_H
#define MPI_BENCH_BENCH_H

#include "mpi/wtime_mpi.h"
#include "tools/command/command.h"
#include "tools/result/json.h"

enum {
    BENCH_MOST_ITEMS = 256 /* in any list that is typed */
};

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

struct bench_settings {
    struct bench_choice choices[BENCH_MOST_ITEMS];
    size_t choice_count;
    int64_t sizes[BENCH_MOST_ITEMS];
    size_t size_count;
    bool sizes_are_listed;
    int64_t rank_counts[BENCH_MOST_ITEMS];
    size_t rank_count_count;
    wtime_measure_options sampling;
    struct bench_type type; /* with no name, each operation takes its usual one */
    struct bench_reduction reduction;
    int64_t root;
    int64_t late_rank;
    double delay_s;
    bool checks;
    bool is_cold;
    enum opal_format format;
    bool has_format;
    const char *output;
};

/* ---- bench_operations.c: false if the name is unknown ---- */

/* Also takes "blocking", "nonblocking", "persistent" and "all". Returns a command status. */
int bench_choose(struct bench_settings *settings, const char *name);
bool bench_find_type(const char *name, struct bench_type *type);
bool bench_find_reduction(const char *name, struct bench_reduction *reduction);
struct bench_type bench_type_for(const struct bench_settings *settings, unsigned flow);

/* ---- bench_options.c: returns a command status ---- */

int bench_parse(int argc, char **argv, int world_size, struct bench_settings *settings);

/* ---- bench_data.c ---- */

int64_t bench_send_blocks(const struct bench_call *call);
int64_t bench_receive_blocks(const struct bench_call *call);

/* Each round has data of its own, so what an earlier one left behind cannot pass. */
void bench_fill(const struct bench_call *call, uint64_t round);
bool bench_received_right(const struct bench_call *call, uint64_t round);

/* ---- bench_memory.c ---- */

struct bench_pool {
    char *bytes;
    size_t size;
    size_t next; /* where the next cold buffers start, from row to row */
};

/* Collective on MPI_COMM_WORLD. Refuses what MPI or a host cannot hold. A command status. */
int bench_reserve(const struct bench_settings *settings, struct bench_pool *pool);

/* Points the call at its buffers: the same ones, or for cold ones the next in the pool. */
void bench_place(struct bench_pool *pool, bool is_cold, struct bench_call *call);

/* ---- bench_row.c ---- */

struct bench_row {
    const struct bench_settings *settings;
    const struct bench_choice *choice;
    struct bench_pool *pool;
    wtime_sync *sync;
    MPI_Comm comm;
    int64_t bytes;
};

/* From now on, SIGINT and SIGTERM end the row in hand, on all ranks together. */
void bench_catch_interrupts(void);

/* Collective. Adds the row to `results`, which is null but on rank 0. A command status. */
int bench_measure_row(const struct bench_row *row, json_object *results);

#endif
