/* What the tracer writes for each rank, in the file trace.RANK, and the judge reads. */
#ifndef TEST_MPI_TRUTH_TRACE_H
#define TEST_MPI_TRUTH_TRACE_H

#include <stdint.h>

enum trace_kind {
    TRACE_SEND,
    TRACE_RECEIVE,
    TRACE_COLLECTIVE,
    TRACE_VOID, /* to or from nobody */
};

/* In the order of their posts. Times are on the clock that all test hosts share. */
struct trace_operation {
    int64_t kind;
    int64_t comm;
    int64_t peer; /* in MPI_COMM_WORLD */
    int64_t tag;
    int64_t posted_ns;
    /* Of the call that completed it; 0 if none did. */
    int64_t call_start_ns;
    int64_t call_end_ns;
};

#endif
