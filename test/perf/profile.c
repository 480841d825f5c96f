/* What the profiler adds to a call: the MPI_ name against the PMPI_ one, under `wtime profile`. */
#include "opal/base/compiler.h"
#include "test/perf/compare.h"
#include "test/perf/own_timer.h"
#include "test/support/ranks.h"

static double value;
static double sum;
static int flag;
static MPI_Request pending;
static MPI_Request pair[2];
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;

/* A message to oneself, so that the other rank's pace plays no part. */
#define SEND(prefix)                                                                               \
    prefix##Send(&value, 1, MPI_DOUBLE, world_rank, 0, MPI_COMM_WORLD);                            \
    PMPI_Recv(&sum, 1, MPI_DOUBLE, world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)

#define TRADE(prefix)                                                                              \
    prefix##Irecv(&sum, 1, MPI_DOUBLE, world_rank, 2, MPI_COMM_WORLD, &pair[0]);                   \
    prefix##Isend(&value, 1, MPI_DOUBLE, world_rank, 2, MPI_COMM_WORLD, &pair[1]);                 \
    prefix##Waitall(2, pair, no_statuses)

REPEAT(theirs, own_timer())
REPEAT(send, SEND(MPI_))
REPEAT(bare_send, SEND(PMPI_))
REPEAT(trade, TRADE(MPI_))
REPEAT(bare_trade, TRADE(PMPI_))
REPEAT(poll, MPI_Test(&pending, &flag, MPI_STATUS_IGNORE))
REPEAT(bare_poll, PMPI_Test(&pending, &flag, MPI_STATUS_IGNORE))
REPEAT(allreduce, MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD))
REPEAT(bare_allreduce, PMPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD))

int main(void)
{
    struct contender local[] = {{"the MPI's own MPI_Wtime", theirs, 0},
                                {"added to a send", send, 0},
                                {"", bare_send, 0},
                                {"added to a poll", poll, 0},
                                {"", bare_poll, 0},
                                {"to each of a receive, send and wait", trade, 0},
                                {"", bare_trade, 0}};
    struct contender both[] = {{"an 8-byte allreduce, with waits", allreduce, 0},
                               {"unprofiled", bare_allreduce, 0}};
    ranks_begin(MPI_THREAD_SINGLE);
    find_own_timer();
    compare(both, 2, 20000);
    if (world_rank == 0) {
        PMPI_Irecv(&sum, 1, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, &pending);
        compare(local, OPAL_COUNT_OF(local), 50000);
        PMPI_Cancel(&pending);
        PMPI_Wait(&pending, MPI_STATUS_IGNORE);
        for (size_t i = 1; i < OPAL_COUNT_OF(local); i += 2) {
            const int calls = i + 2 == OPAL_COUNT_OF(local) ? 3 : 1;
            print_ratio(local[i].name, (local[i].median_ns - local[i + 1].median_ns) / calls,
                        local[0].name, local[0].median_ns);
        }
        print_ratio(both[0].name, both[0].median_ns, both[1].name, both[1].median_ns);
    }
    return MPI_Finalize();
}
