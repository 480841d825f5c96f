#include "mpi/bench/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mpi/bench/extent.h"
#include "mpi/bench/names.h"
#include "mpi/job/messages.h"
#include "opal/base/arithmetic.h"
#include "opal/text/parse.h"
#include "opal/text/units.h"
#include "tools/base/text.h"
#include "tools/command/command.h"
#include "tools/host/facts.h"

enum {
    PAGE = 4096
};

static size_t whole_pages(size_t bytes)
{
    return (bytes / PAGE + 1) * PAGE;
}

void bench_place(struct bench_pool *pool, bool is_cold, struct bench_room room,
                 struct bench_call *call)
{
    if (!is_cold) {
        call->send = pool->bytes;
        call->receive = pool->bytes + pool->send_size;
        return;
    }
    const size_t send = whole_pages((size_t)(room.send * call->bytes));
    const size_t both = send + whole_pages((size_t)(room.receive * call->bytes));
    const size_t start = pool->next + both <= pool->size ? pool->next : 0;
    pool->next = start + both;
    call->send = pool->bytes + start;
    call->receive = call->send + send;
}

struct need {
    double send_bytes;
    double receive_bytes;
    double own_bytes; /* that the families allocate, and hold all at once */
    size_t rows;
};

static int add_need(const struct bench_settings *settings, const struct bench_choice *choice,
                    int ranks, struct need *need, text_list *left_out)
{
    const struct bench_extent extent = bench_extent_of(settings, choice, ranks);
    const struct opal_number size = opal_readable((double)extent.first_left_out, OPAL_BYTES);
    if (extent.limit == BENCH_PAST_COUNTS && settings->has_sizes) {
        return command_misuse(
            "%s of %s in %s values passes MPI's limit of 2^31 - 1 on counts and displacements",
            choice->name, size.text, bench_type_for(settings, choice->operation->flow).name);
    }
    if (extent.limit != BENCH_WITHIN_LIMITS) {
        *LIST_ADD(*left_out) =
            memory_format("%s on %d ranks from %s (%s)", choice->name, ranks, size.text,
                          extent.limit == BENCH_PAST_COUNTS ? "MPI's counts" : "memory");
    }
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    need->rows += extent.sizes.count;
    if (rank < ranks) {
        const struct bench_call call = bench_describe(settings, choice, ranks, rank);
        const struct bench_room room = choice->family->room(&call);
        need->send_bytes = fmax(need->send_bytes, (double)extent.largest * (double)room.send);
        need->receive_bytes =
            fmax(need->receive_bytes, (double)extent.largest * (double)room.receive);
        need->own_bytes += (double)extent.largest * (double)room.own;
    }
    return COMMAND_OK;
}

static int find_need(const struct bench_settings *settings, struct need *need, text_list *left_out)
{
    int status = COMMAND_OK;
    for (size_t i = 0; i < settings->choice_count; i++) {
        const struct bench_series counts = bench_ranks_of(settings, &settings->choices[i]);
        for (size_t j = 0; j < counts.count && status == COMMAND_OK; j++) {
            status =
                add_need(settings, &settings->choices[i], (int)counts.values[j], need, left_out);
        }
    }
    return status == COMMAND_OK && need->rows == 0
               ? command_misuse("no size is left within the limit on memory")
               : status;
}

static double slurm_number(const char *variable)
{
    const char *text = getenv(variable);
    int64_t number = 0;
    return text != nullptr && opal_parse_count(text, &number) && number > 0 ? (double)number
                                                                            : INFINITY;
}

/* The host's, or as much of it as Slurm has given the job. */
static double host_memory_bytes(void)
{
    const double granted_mib =
        fmin(slurm_number("SLURM_MEM_PER_NODE"),
             slurm_number("SLURM_MEM_PER_CPU") * slurm_number("SLURM_CPUS_ON_NODE"));
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                0x1p20 * granted_mib);
}

/* The worst host's need as a share of its memory. */
static double share_of_memory(double need, MPI_Comm host)
{
    sync_allreduce(&need, 1, MPI_DOUBLE, MPI_SUM, host, true);
    double share = need / host_memory_bytes();
    sync_allreduce(&share, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, true);
    return share;
}

int bench_reserve(struct bench_settings *settings, struct bench_pool *pool, text_list *left_out)
{
    MPI_Comm host = MPI_COMM_NULL;
    struct need need = {};
    PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    /* The MPI needs room too: a reduction may copy all of its input. */
    settings->room_bytes = (settings->is_cold ? 0.125 : 0.25) / share_of_memory(1, host);
    const int status = find_need(settings, &need, left_out);
    const double warm_bytes = need.send_bytes + need.receive_bytes + 2 * PAGE;
    const double pool_bytes =
        settings->is_cold ? 2 * warm_bytes + 2 * host_cache_bytes() : warm_bytes;
    const double share = share_of_memory(pool_bytes + need.own_bytes, host);
    PMPI_Comm_free(&host);
    if (status != COMMAND_OK) {
        return status;
    }
    if (share > 0.5) {
        return command_misuse("the buffers would take %.0f%% of a host's memory, and the limit is "
                              "half; lower -m",
                              100 * share);
    }
    pool->send_size = whole_pages((size_t)need.send_bytes);
    pool->size = whole_pages((size_t)pool_bytes);
    pool->bytes = aligned_alloc(PAGE, pool->size);
    int failed = pool->bytes == nullptr;
    if (!failed) {
        /* Touches every page, so that none is the shared zero page. As floats, the values neither
         * are denormal nor overflow. */
        memset(pool->bytes, settings->reduction.kind == BENCH_PROD ? 0 : 0x3f, pool->size);
    }
    sync_allreduce(&failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, true);
    return failed ? command_fail("a rank cannot allocate its buffers; lower -m") : COMMAND_OK;
}

void bench_tell_left_out(const text_list *left_out)
{
    struct text text;
    FILE *stream = text_begin(&text);
    LIST_EACH (line, *left_out) {
        fprintf(stream, "%s%s", line > left_out->items ? ", " : "", *line);
    }
    char *lines = text_end(&text);
    if (left_out->count > 0) {
        command_note("to fit this job, the sweep leaves out %s", lines);
    }
    free(lines);
}
