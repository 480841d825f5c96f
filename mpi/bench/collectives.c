/* The collectives over a whole communicator. */
#include <string.h>

#include "mpi/bench/data.h"
#include "mpi/bench/families.h"
#include "mpi/bench/forms.h"
#include "opal/base/arithmetic.h"
#include "tools/base/memory.h"

#define SENT c->send_argument
#define RECEIVED c->receive_argument
#define TYPED_BLOCKS c->counts, c->offsets, c->types
#define REDUCTION c->type.handle, c->reduction.handle, c->comm
#define REDUCES (BENCH_MOVES | BENCH_REDUCES)

#define COLLECTIVES(X)                                                                             \
    X(barrier, Barrier, 0, c->comm)                                                                \
    X(bcast, Bcast, BENCH_MOVES | BENCH_FROM_ROOT | BENCH_ONE_BUFFER,                              \
      c->rank == c->root ? c->send : c->receive, BLOCK, c->root, c->comm)                          \
    X(gather, Gather, GATHERS | BENCH_TO_ROOT, SENT, BLOCK, RECEIVED, BLOCK, c->root, c->comm)     \
    X(gatherv, Gatherv, GATHERS | BENCH_TO_ROOT | BENCH_OFFSETS, SENT, BLOCK, RECEIVED, BLOCKS,    \
      c->root, c->comm)                                                                            \
    X(scatter, Scatter, SCATTERS | BENCH_FROM_ROOT, SENT, BLOCK, RECEIVED, BLOCK, c->root,         \
      c->comm)                                                                                     \
    X(scatterv, Scatterv, SCATTERS | BENCH_FROM_ROOT | BENCH_OFFSETS, SENT, BLOCKS, RECEIVED,      \
      BLOCK, c->root, c->comm)                                                                     \
    X(allgather, Allgather, GATHERS, SENT, BLOCK, RECEIVED, BLOCK, c->comm)                        \
    X(allgatherv, Allgatherv, GATHERS | BENCH_OFFSETS, SENT, BLOCK, RECEIVED, BLOCKS, c->comm)     \
    X(alltoall, Alltoall, EXCHANGES, SENT, BLOCK, RECEIVED, BLOCK, c->comm)                        \
    X(alltoallv, Alltoallv, EXCHANGES | BENCH_OFFSETS, SENT, BLOCKS, RECEIVED, BLOCKS, c->comm)    \
    X(alltoallw, Alltoallw, EXCHANGES | BENCH_BYTE_OFFSETS, SENT, TYPED_BLOCKS, RECEIVED,          \
      TYPED_BLOCKS, c->comm)                                                                       \
    X(reduce, Reduce, REDUCES | BENCH_TO_ROOT, SENT, RECEIVED, BLOCK, c->reduction.handle,         \
      c->root, c->comm)                                                                            \
    X(allreduce, Allreduce, REDUCES, SENT, RECEIVED, c->count, REDUCTION)                          \
    X(reduce_scatter, Reduce_scatter, REDUCES | BENCH_SENDS_EACH, SENT, RECEIVED, c->counts,       \
      REDUCTION)                                                                                   \
    X(reduce_scatter_block, Reduce_scatter_block, REDUCES | BENCH_SENDS_EACH, SENT, RECEIVED,      \
      c->count, REDUCTION)                                                                         \
    X(scan, Scan, REDUCES | BENCH_UP_TO_SELF, SENT, RECEIVED, c->count, REDUCTION)                 \
    X(exscan, Exscan, REDUCES | BENCH_BELOW_SELF, SENT, RECEIVED, c->count, REDUCTION)

COLLECTIVES(DEFINE_FORMS)

#define AS_OSU_SIZES_IT (BENCH_COLLECTIVE | REDUCES | BENCH_SENDS_EACH | BENCH_WHOLE_VECTOR)
#define ROW(name, Name, flow, ...) {#name, BENCH_COLLECTIVE | (flow), FORMS_OF(name)},
static const struct bench_operation operations[] = {
    {"reduce_scatter_whole", AS_OSU_SIZES_IT | BENCH_UNEVEN, FORMS_OF(reduce_scatter)},
    {"reduce_scatter_block_whole", AS_OSU_SIZES_IT, FORMS_OF(reduce_scatter_block)},
    COLLECTIVES(ROW){.name = nullptr},
};

static int64_t blocks_sent(const struct bench_call *call, bool is_root)
{
    if (!(call->flow & BENCH_MOVES) || ((call->flow & BENCH_FROM_ROOT) && !is_root)) {
        return 0;
    }
    return call->flow & BENCH_SENDS_EACH ? call->ranks : 1;
}

static int64_t blocks_received(const struct bench_call *call, bool is_root)
{
    if (!(call->flow & BENCH_MOVES) ||
        (call->flow & (is_root ? BENCH_ONE_BUFFER : BENCH_TO_ROOT))) {
        return 0;
    }
    return call->flow & BENCH_RECEIVES_EACH ? call->ranks : 1;
}

/* Whether this rank's input lies in its receive buffer. */
static bool sends_in_place(const struct bench_call *call, bool is_root)
{
    return call->is_in_place && !(call->flow & BENCH_FROM_ROOT) &&
           (is_root || !(call->flow & BENCH_TO_ROOT));
}

static bool receives_in_place(const struct bench_call *call)
{
    return call->is_in_place && (call->flow & BENCH_FROM_ROOT) && call->rank == call->root;
}

static struct bench_room room(const struct bench_call *call)
{
    if (call->flow & BENCH_WHOLE_VECTOR) {
        return (struct bench_room){.send = 1, .receive = 1};
    }
    const bool may_be_root = call->rotates || call->rank == call->root;
    const int64_t send = blocks_sent(call, may_be_root);
    const int64_t receive = OPAL_MAX(blocks_received(call, may_be_root), 1);
    return (struct bench_room){
        .send = send,
        .receive = sends_in_place(call, may_be_root) ? OPAL_MAX(send, receive) : receive};
}

static int set_up(struct bench_call *call)
{
    call->counts = memory_allocate((size_t)call->ranks, sizeof *call->counts);
    call->offsets = memory_allocate((size_t)call->ranks, sizeof *call->offsets);
    call->types = memory_allocate((size_t)call->ranks, sizeof(MPI_Datatype));
    return MPI_SUCCESS;
}

static void aim(struct bench_call *call)
{
    const int each = call->flow & BENCH_WHOLE_VECTOR ? call->count / call->ranks : call->count;
    const int left_over = call->flow & BENCH_UNEVEN ? call->count % call->ranks : 0;
    const int64_t stride = call->flow & BENCH_BYTE_OFFSETS ? call->bytes : each;
    const bool has_offsets = call->flow & (BENCH_OFFSETS | BENCH_BYTE_OFFSETS);
    for (int rank = 0; rank < call->ranks; rank++) {
        call->counts[rank] = each + (rank < left_over);
        call->offsets[rank] = has_offsets ? (int)(rank * stride) : 0;
        call->types[rank] = call->type.handle;
    }
    call->count = call->counts[call->rank];
    call->send_argument =
        sends_in_place(call, call->rank == call->root) ? MPI_IN_PLACE : call->send;
    call->receive_argument = receives_in_place(call) ? MPI_IN_PLACE : call->receive;
}

/* The number of elements in the first `blocks` blocks. */
static int64_t elements_in(const struct bench_call *call, int64_t blocks)
{
    int64_t elements = 0;
    for (int block = 0; block < blocks; block++) {
        elements += call->counts[block];
    }
    return elements;
}

static void fill(const struct bench_call *call, uint64_t round)
{
    const bool is_root = call->rank == call->root;
    char *input = call->send;
    bench_spoil(call, call->receive, blocks_received(call, is_root) * call->count);
    if (sends_in_place(call, is_root)) {
        const bool is_own_block =
            (call->flow & BENCH_RECEIVES_EACH) && !(call->flow & BENCH_SENDS_EACH);
        input = call->receive + (is_own_block ? call->rank * call->bytes : 0);
    }
    bench_write(call, round, input, elements_in(call, blocks_sent(call, is_root)));
}

static struct bench_source source_of(const struct bench_call *call, int block)
{
    if (!(call->flow & BENCH_REDUCES)) {
        return (struct bench_source){.rank = call->flow & BENCH_FROM_ROOT ? call->root : block};
    }
    if (call->flow & (BENCH_BELOW_SELF | BENCH_UP_TO_SELF)) {
        return (struct bench_source){.others = call->rank - !(call->flow & BENCH_UP_TO_SELF)};
    }
    return (struct bench_source){.others = call->ranks - 1};
}

static bool check(const struct bench_call *call, uint64_t round)
{
    /* MPI leaves rank 0's result of an exclusive scan undefined. */
    if (((call->flow & BENCH_BELOW_SELF) && call->rank == 0) || receives_in_place(call)) {
        return true;
    }
    const int64_t first_element = call->flow & BENCH_SENDS_EACH ? elements_in(call, call->rank) : 0;
    bool is_right = true;
    for (int block = 0; is_right && block < blocks_received(call, call->rank == call->root);
         block++) {
        struct bench_source source = source_of(call, block);
        source.first_element = first_element;
        is_right = bench_holds(call, round, call->receive + block * call->bytes, source);
    }
    return is_right;
}

const struct bench_family bench_collectives = {.operations = operations,
                                               .room = room,
                                               .set_up = set_up,
                                               .aim = aim,
                                               .fill = fill,
                                               .check = check};
