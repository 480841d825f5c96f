#include "mpi/bench/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/bench/collectives.h"
#include "mpi/bench/data.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "opal/text/units.h"
#include "tools/command/command.h"
#include "tools/host/facts.h"

enum {
    PAGE = 4096
};

static size_t whole_pages(size_t bytes)
{
    return (bytes / PAGE + 1) * PAGE;
}

void bench_place(struct bench_pool *pool, bool is_cold, struct bench_call *call)
{
    const size_t block = (size_t)call->count * (size_t)call->type.size;
    const size_t send = whole_pages((size_t)bench_send_blocks(call) * block);
    const size_t both = send + whole_pages((size_t)bench_receive_blocks(call) * block);
    const size_t start = is_cold && pool->next + both <= pool->size ? pool->next : 0;
    pool->next = start + both;
    call->send = pool->bytes + start;
    call->receive = call->send + send;
}

static int64_t largest(const int64_t *values, size_t count)
{
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        most = OPAL_MAX(most, values[i]);
    }
    return most;
}

/* In doubles, which no typed size can overflow. */
static int find_need(const struct bench_settings *settings, double *need)
{
    const double bytes = (double)largest(settings->sizes, settings->size_count);
    struct bench_call call = {.root = (int)settings->root,
                              .ranks =
                                  (int)largest(settings->rank_counts, settings->rank_count_count)};
    MPI_Comm_rank(MPI_COMM_WORLD, &call.rank);
    for (size_t i = 0; i < settings->choice_count; i++) {
        call.flow = settings->choices[i].collective->flow;
        const struct bench_type type = bench_type_for(settings, call.flow);
        const double count = call.flow & BENCH_MOVES ? bytes / type.size : 0;
        const double last_offset = (call.ranks - 1) * (call.flow & BENCH_BYTE_OFFSETS ? bytes
                                                       : call.flow & BENCH_OFFSETS    ? count
                                                                                      : 0);
        const bool sums_counts = (call.flow & BENCH_REDUCES) && (call.flow & BENCH_SENDS_EACH);
        if (fmax(sums_counts ? count * call.ranks : count, last_offset) > INT_MAX) {
            return command_misuse("%s of %s in %s values passes MPI's limit of 2^31 - 1 on counts "
                                  "and displacements",
                                  settings->choices[i].name, opal_readable(bytes, OPAL_BYTES).text,
                                  type.name);
        }
        *need =
            fmax(*need, bytes * (double)(bench_send_blocks(&call) + bench_receive_blocks(&call)));
    }
    return COMMAND_OK;
}

/* The worst host's need as a share of its memory. */
static double share_of_memory(double need)
{
    MPI_Comm host = MPI_COMM_NULL;
    PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    sync_allreduce(&need, 1, MPI_DOUBLE, MPI_SUM, host, true);
    PMPI_Comm_free(&host);
    double share = need / ((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    sync_allreduce(&share, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, true);
    return share;
}

int bench_reserve(const struct bench_settings *settings, struct bench_pool *pool)
{
    double need = 0;
    const int status = find_need(settings, &need);
    if (status != COMMAND_OK) {
        return status;
    }
    need += 2 * PAGE;
    need = settings->is_cold ? 2 * need + 2 * host_cache_bytes() : need;
    /* The MPI needs room too: a reduction may copy all of its input. */
    const double share = share_of_memory(need);
    if (share > 0.5) {
        return command_misuse("the buffers would take %.0f%% of a host's memory, and the limit is "
                              "half; lower -m",
                              100 * share);
    }
    pool->size = whole_pages((size_t)need);
    pool->bytes = aligned_alloc(PAGE, pool->size);
    int failed = pool->bytes == NULL;
    if (!failed) {
        /* Real pages, not the shared zero one; and as floats, neither denormal nor overflowing. */
        memset(pool->bytes, settings->reduction.kind == BENCH_PROD ? 0 : 0x3f, pool->size);
    }
    sync_allreduce(&failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, true);
    return failed ? command_fail("a rank cannot allocate its buffers; lower -m") : COMMAND_OK;
}
