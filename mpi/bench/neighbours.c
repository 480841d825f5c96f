/* Exchanges with the neighbours on a periodic grid: MPI's collectives for that, and a halo exchange
 * by hand. A rank that is a neighbour on both sides counts once, and a rank is not its own. */
#include <stdlib.h>

#include "mpi/bench/data.h"
#include "mpi/bench/families.h"
#include "mpi/bench/forms.h"
#include "mpi/bench/settings.h"
#include "tools/base/memory.h"

enum {
    MOST_NEIGHBOURS = 2 * BENCH_MOST_DIMENSIONS
};

struct neighbours {
    int count;
    int ranks[MOST_NEIGHBOURS];
};

struct grid {
    int lengths[BENCH_MOST_DIMENSIONS];
    struct neighbours own;
    MPI_Aint byte_offsets[MOST_NEIGHBOURS];
};

#define GRID ((struct grid *)c->own)
#define TYPED_BLOCKS c->counts, GRID->byte_offsets, c->types

#define COLLECTIVES(X)                                                                             \
    X(neighbor_allgather, Neighbor_allgather, GATHERS, c->send, BLOCK, c->receive, BLOCK, c->comm) \
    X(neighbor_allgatherv, Neighbor_allgatherv, GATHERS | BENCH_OFFSETS, c->send, BLOCK,           \
      c->receive, BLOCKS, c->comm)                                                                 \
    X(neighbor_alltoall, Neighbor_alltoall, EXCHANGES, c->send, BLOCK, c->receive, BLOCK, c->comm) \
    X(neighbor_alltoallv, Neighbor_alltoallv, EXCHANGES | BENCH_OFFSETS, c->send, BLOCKS,          \
      c->receive, BLOCKS, c->comm)                                                                 \
    X(neighbor_alltoallw, Neighbor_alltoallw, EXCHANGES, c->send, TYPED_BLOCKS, c->receive,        \
      TYPED_BLOCKS, c->comm)

COLLECTIVES(DEFINE_FORMS)

static int exchange_halo(struct bench_call *c)
{
    const struct neighbours *own = &GRID->own;
    int status = MPI_SUCCESS;
    for (int i = 0; i < own->count; i++) {
        status |=
            MPI_Irecv(c->receive + i * c->bytes, BLOCK, own->ranks[i], 0, c->comm, &c->requests[i]);
    }
    for (int i = 0; i < own->count; i++) {
        status |= MPI_Isend(c->send + i * c->bytes, BLOCK, own->ranks[i], 0, c->comm,
                            &c->requests[own->count + i]);
    }
    return status | MPI_Waitall(2 * own->count, c->requests, c->statuses);
}

#define ROW(name, Name, flow, ...) {#name, BENCH_NEIGHBOURS | (flow), FORMS_OF(name)},
static const struct bench_operation operations[] = {
    {"halo", BENCH_NEIGHBOURS | EXCHANGES, {exchange_halo}},
    COLLECTIVES(ROW){.name = nullptr},
};

static struct neighbours neighbours_of(const struct bench_call *call, int rank)
{
    const struct grid *grid = call->own;
    struct neighbours found = {};
    for (int axis = call->dimensions - 1, stride = 1; axis >= 0; stride *= grid->lengths[axis--]) {
        const int length = grid->lengths[axis];
        const int place = rank / stride % length;
        for (int side = 0; side < 2 && side < length - 1; side++) {
            const int other = (place + (side == 0 ? length - 1 : 1)) % length;
            found.ranks[found.count++] = rank + (other - place) * stride;
        }
    }
    return found;
}

static struct bench_room room(const struct bench_call *call)
{
    const int most = 2 * call->dimensions;
    return (struct bench_room){.send = call->flow & BENCH_SENDS_EACH ? most : 1, .receive = most};
}

/* Uses a graph topology, because MPIs disagree on the order of the neighbours along a Cartesian
 * axis of length one or two. */
static int set_up(struct bench_call *call)
{
    struct grid *grid = call->own = memory_allocate(1, sizeof *grid);
    MPI_Dims_create(call->ranks, call->dimensions, grid->lengths);
    grid->own = neighbours_of(call, call->rank);
    call->counts = memory_allocate(MOST_NEIGHBOURS, sizeof *call->counts);
    call->offsets = memory_allocate(MOST_NEIGHBOURS, sizeof *call->offsets);
    call->types = memory_allocate(MOST_NEIGHBOURS, sizeof(MPI_Datatype));
    call->requests = memory_allocate(2 * (size_t)MOST_NEIGHBOURS, sizeof(MPI_Request));
    call->statuses = memory_allocate(2 * (size_t)MOST_NEIGHBOURS, sizeof(MPI_Status));
    /* The counts are still zero, and serve as equal weights. */
    return MPI_Dist_graph_create_adjacent(call->comm, grid->own.count, grid->own.ranks,
                                          call->counts, grid->own.count, grid->own.ranks,
                                          call->counts, MPI_INFO_NULL, false, &call->comm);
}

static void aim(struct bench_call *call)
{
    struct grid *grid = call->own;
    for (int i = 0; i < grid->own.count; i++) {
        call->counts[i] = call->count;
        call->offsets[i] = call->flow & BENCH_OFFSETS ? i * call->count : 0;
        call->types[i] = call->type.handle;
        grid->byte_offsets[i] = i * call->bytes;
    }
}

static void fill(const struct bench_call *call, uint64_t round)
{
    bench_write(call, round, call->send, room(call).send * call->count);
    bench_spoil(call, call->receive, room(call).receive * call->count);
}

static bool check(const struct bench_call *call, uint64_t round)
{
    const struct neighbours *own = &((struct grid *)call->own)->own;
    bool is_right = true;
    for (int i = 0; is_right && i < own->count; i++) {
        const struct neighbours theirs = neighbours_of(call, own->ranks[i]);
        int64_t block = 0;
        while ((call->flow & BENCH_SENDS_EACH) && theirs.ranks[block] != call->rank) {
            block++;
        }
        is_right = bench_holds(
            call, round, call->receive + i * call->bytes,
            (struct bench_source){.rank = own->ranks[i], .first_element = block * call->count});
    }
    return is_right;
}

static void tear_down(struct bench_call *call)
{
    MPI_Comm_free(&call->comm);
    free(call->own);
}

const struct bench_family bench_neighbours = {.name = "neighbors",
                                              .operations = operations,
                                              .room = room,
                                              .set_up = set_up,
                                              .aim = aim,
                                              .fill = fill,
                                              .check = check,
                                              .tear_down = tear_down};
