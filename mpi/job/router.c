/* The ranks are halved again and again. At each step a rank hands its partner in the other half the
 * records that belong there. */
#include "mpi/job/router.h"

#include <string.h>

#include "mpi/job/messages.h"

enum {
    TAG = 4,
    LARGEST_ITEM = 256,
    PIECE_SIZE = 1 << 24,
};

struct trade {
    MPI_Comm comm;
    int to; /* either may be MPI_PROC_NULL */
    int from;
};

static bool swap(struct trade trade, const void *out, size_t out_size, void *in, size_t in_size)
{
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    bool is_fine = true;
    if (in_size > 0) {
        is_fine &= PMPI_Irecv(in, (int)in_size, MPI_BYTE, trade.from, TAG, trade.comm,
                              &requests[0]) == MPI_SUCCESS;
    }
    if (out_size > 0) {
        is_fine &= PMPI_Isend(out, (int)out_size, MPI_BYTE, trade.to, TAG, trade.comm,
                              &requests[1]) == MPI_SUCCESS;
    }
    is_fine &= sync_wait_idly(&requests[0], MPI_STATUS_IGNORE) == WTIME_SUCCESS;
    return sync_wait_idly(&requests[1], MPI_STATUS_IGNORE) == WTIME_SUCCESS && is_fine;
}

static size_t piece_of(size_t size, size_t done)
{
    const size_t left = size > done ? size - done : 0;
    return left < PIECE_SIZE ? left : PIECE_SIZE;
}

/* Sends the items from index `kept` on, and replaces them with those received. If the receiver has
 * no memory for the items, it says so first, and they are dropped. */
static bool trade_items(struct trade trade, struct cause_list *items, size_t kept, size_t item_size)
{
    uint64_t leaving = items->count - kept;
    uint64_t coming = 0;
    bool is_fine = swap(trade, &leaving, sizeof leaving, &coming, sizeof coming);
    const bool has_room = cause_list_reserve(items, items->count + coming, item_size);
    bool is_welcome = false;
    const struct trade back = {.comm = trade.comm, .to = trade.from, .from = trade.to};
    is_fine &= swap(back, &has_room, coming > 0 ? sizeof has_room : 0, &is_welcome,
                    leaving > 0 ? sizeof is_welcome : 0);
    const size_t out_size = is_welcome ? leaving * item_size : 0;
    const size_t in_size = has_room ? coming * item_size : 0;
    for (size_t done = 0; done < out_size || done < in_size; done += PIECE_SIZE) {
        char *bytes = (char *)items->items + done;
        is_fine &= swap(trade, bytes + kept * item_size, piece_of(out_size, done),
                        bytes + items->count * item_size, piece_of(in_size, done));
    }
    if (in_size > 0) {
        memmove((char *)items->items + kept * item_size,
                (char *)items->items + items->count * item_size, in_size);
    }
    items->count = kept + (has_room ? coming : 0);
    return is_fine && has_room;
}

/* Puts first the items for the ranks on this side of `middle`, and returns how many they are. */
static size_t sort_out(struct cause_list *items, size_t item_size, int middle, bool is_lower)
{
    char *bytes = items->items;
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        int32_t to = 0;
        memcpy(&to, bytes + i * item_size, sizeof to);
        if ((to < middle) == is_lower && kept++ != i) {
            char held[LARGEST_ITEM];
            memcpy(held, bytes + i * item_size, item_size);
            memcpy(bytes + i * item_size, bytes + (kept - 1) * item_size, item_size);
            memcpy(bytes + (kept - 1) * item_size, held, item_size);
        }
    }
    return kept;
}

static bool route(void *context, struct cause_list *items, size_t item_size)
{
    const struct job_place *place = context;
    const int rank = place->rank;
    bool is_whole = true;
    for (int low = 0, high = place->size; high - low > 1;) {
        const int half = (high - low) / 2;
        const int middle = low + half;
        const bool is_lower = rank < middle;
        const int partner = is_lower ? rank + half : rank - half;
        const size_t kept = sort_out(items, item_size, middle, is_lower);
        /* If the count is odd, the last rank has no partner. It sends to the last rank of the lower
         * half. */
        if (rank == middle + half) {
            is_whole &= trade_items((struct trade){place->comm, middle - 1, MPI_PROC_NULL}, items,
                                    kept, item_size);
        } else {
            is_whole &=
                trade_items((struct trade){place->comm, partner, partner}, items, kept, item_size);
        }
        if (rank == middle - 1 && middle + half < high) {
            const size_t before = items->count;
            is_whole &= trade_items((struct trade){place->comm, MPI_PROC_NULL, high - 1}, items,
                                    before, item_size);
        }
        low = is_lower ? low : middle;
        high = is_lower ? middle : high;
    }
    return is_whole;
}

static void reduce(void *context, uint64_t *values, size_t count, enum cause_operation operation)
{
    const struct job_place *place = context;
    const MPI_Op operations[] = {
        [CAUSE_SUM] = MPI_SUM, [CAUSE_MAX] = MPI_MAX, [CAUSE_OR] = MPI_BOR};
    if (place->size > 1) {
        sync_allreduce(values, (int)count, MPI_UINT64_T, operations[operation], place->comm, true);
    }
}

struct cause_network job_network(const struct job_place *place)
{
    return (struct cause_network){.route = route, .reduce = reduce, .context = (void *)place};
}
