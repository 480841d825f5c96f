/* Put, get and accumulate on a window from MPI_Win_allocate, each completed by a flush. The target
 * makes no call of its own, and waits inside MPI for the next start. */
#include <stdlib.h>
#include <string.h>

#include "mpi/bench/data.h"
#include "mpi/bench/families.h"
#include "mpi/job/messages.h"
#include "tools/base/memory.h"

struct exposure {
    MPI_Win window;
    char *bytes;
};

static int transfer(struct bench_call *c)
{
    if (!bench_leads(c)) {
        return MPI_SUCCESS;
    }
    MPI_Win window = ((struct exposure *)c->own)->window;
    const int target = bench_partner(c);
    int status = MPI_SUCCESS;
    for (int i = 0; i < c->messages; i++) {
        const MPI_Aint at = i * c->bytes;
        if (c->flow & BENCH_FETCHES) {
            status |= MPI_Get(c->receive + at, BLOCK, target, at, BLOCK, window);
        } else if (c->flow & BENCH_REDUCES) {
            status |=
                MPI_Accumulate(c->send + at, BLOCK, target, at, BLOCK, c->reduction.handle, window);
        } else {
            status |= MPI_Put(c->send + at, BLOCK, target, at, BLOCK, window);
        }
    }
    return status | MPI_Win_flush(target, window);
}

#define ONE_SIDED (BENCH_MOVES | BENCH_PAIRED | BENCH_ONE_SIDED)
static const struct bench_operation operations[] = {
    {"put", ONE_SIDED, {transfer}},
    {"get", ONE_SIDED | BENCH_FETCHES, {transfer}},
    {"accumulate", ONE_SIDED | BENCH_REDUCES, {transfer}},
    {"put_bandwidth", ONE_SIDED | BENCH_STREAMS, {transfer}},
    {"get_bandwidth", ONE_SIDED | BENCH_FETCHES | BENCH_STREAMS, {transfer}},
    {.name = nullptr},
};

static struct bench_room room(const struct bench_call *call)
{
    if (!bench_leads(call)) {
        return (struct bench_room){.own = call->messages};
    }
    return call->flow & BENCH_FETCHES ? (struct bench_room){.receive = call->messages}
                                      : (struct bench_room){.send = call->messages};
}

static int set_up(struct bench_call *call)
{
    struct exposure *exposure = memory_allocate(1, sizeof *exposure);
    /* Whole cache lines, since some MPIs lay the ranks' windows end to end. */
    const MPI_Aint size = (room(call).own * call->largest_bytes / 64 + 1) * 64;
    MPI_Comm_set_errhandler(call->comm, MPI_ERRORS_RETURN);
    const int status = MPI_Win_allocate(size, 1, MPI_INFO_NULL, call->comm,
                                        (void *)&exposure->bytes, &exposure->window);
    MPI_Comm_set_errhandler(call->comm, MPI_ERRORS_ARE_FATAL);
    if (status != MPI_SUCCESS) {
        free(exposure);
        return status;
    }
    call->own = exposure;
    memset(exposure->bytes, 0, (size_t)size);
    return MPI_Win_lock_all(0, exposure->window);
}

static void fill(const struct bench_call *call, uint64_t round)
{
    const struct exposure *exposure = call->own;
    const bool fetches = call->flow & BENCH_FETCHES;
    char *origin = fetches ? call->receive : call->send;
    char *buffer = bench_leads(call) ? origin : exposure->bytes;
    const int64_t elements = (int64_t)call->messages * call->count;
    if (bench_leads(call) != fetches || (call->flow & BENCH_REDUCES)) {
        bench_write(call, round, buffer, elements);
    } else {
        bench_spoil(call, buffer, elements);
    }
    MPI_Win_sync(exposure->window);
}

static bool check(const struct bench_call *call, uint64_t round)
{
    const struct exposure *exposure = call->own;
    const bool fetches = call->flow & BENCH_FETCHES;
    int nothing = 0;
    /* Only the origin knows when it has finished. */
    sync_allreduce(&nothing, 1, MPI_INT, MPI_MAX, call->comm, true);
    MPI_Win_sync(exposure->window);
    bool is_right = true;
    for (int i = 0; is_right && i < call->messages && bench_leads(call) == fetches; i++) {
        const struct bench_source source = {.rank = bench_partner(call),
                                            .first_element = (int64_t)i * call->count,
                                            .others = (call->flow & BENCH_REDUCES) != 0,
                                            .stride = call->ranks / 2};
        const char *blocks = fetches ? call->receive : exposure->bytes;
        is_right = bench_holds(call, round, blocks + i * call->bytes, source);
    }
    return is_right;
}

static void tear_down(struct bench_call *call)
{
    struct exposure *exposure = call->own;
    MPI_Win_unlock_all(exposure->window);
    MPI_Win_free(&exposure->window);
    free(exposure);
}

const struct bench_family bench_one_sided = {.name = "one_sided",
                                             .operations = operations,
                                             .room = room,
                                             .set_up = set_up,
                                             .fill = fill,
                                             .check = check,
                                             .tear_down = tear_down};
