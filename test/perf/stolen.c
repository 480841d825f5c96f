/* Reads the clock in a loop for so many seconds, with an MPI call every 100 us, and prints the
 * percentage of the time in which the loop did not run. Whole runs differ by more than that. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "test/support/work.h"

enum {
    LONGEST_TURN_NS = 200,
    /* Longer gaps are other programs' turns on the core, or the hypervisor's. */
    LONGEST_GAP_NS = 20000000,
    CALL_EVERY_NS = 100000,
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const int64_t length_ns = (int64_t)(1e9 * strtod(argc > 1 ? argv[1] : "10", nullptr));
    const int64_t start_ns = work_clock_ns(CLOCK_MONOTONIC);
    int64_t called_ns = start_ns;
    int64_t stolen_ns = 0;
    for (int64_t last_ns = start_ns; last_ns - start_ns < length_ns;) {
        if (last_ns - called_ns > CALL_EVERY_NS) {
            MPI_Barrier(MPI_COMM_SELF);
            called_ns = last_ns;
        }
        const int64_t gap_ns = work_clock_ns(CLOCK_MONOTONIC) - last_ns;
        stolen_ns += gap_ns > LONGEST_TURN_NS && gap_ns < LONGEST_GAP_NS ? gap_ns : 0;
        last_ns += gap_ns;
    }
    printf("%.3f\n", 100.0 * (double)stolen_ns / (double)length_ns);
    return MPI_Finalize();
}
