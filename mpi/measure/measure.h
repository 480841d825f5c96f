/* The steps of wtime_measure, for a caller that interleaves the passes (plan.h) of several
 * measurements. Functions that return int return wtime status codes. */
#ifndef MPI_MEASURE_MEASURE_H
#define MPI_MEASURE_MEASURE_H

#include "mpi/measure/plan.h"

struct measurement {
    wtime_sync *sync;
    wtime_operation operation;
    void *argument;
    int rank;
    struct measure_plan plan; /* on the other ranks, only the options and the step */
    int64_t kept;
    int64_t own_ns;
    int64_t own_last;
    int64_t error_ns;
};

/* End it with measure_plan_free. */
struct measurement measure_begin(wtime_sync *sync, wtime_operation operation, void *argument,
                                 wtime_measure_options options, struct measure_pace pace);

/* Collective. Takes one pass. Afterwards plan.step has the pass's median on every rank. */
int measure_pass(struct measurement *run);

/* Collective. Gives every rank the result. At least one sample must have been kept. */
int measure_share(struct measurement *run, wtime_measurement *result);

#endif
