/* What a call sends, and what it should receive. */
#ifndef MPI_BENCH_DATA_H
#define MPI_BENCH_DATA_H

#include <stdbool.h>
#include <stdint.h>

#include "mpi/bench/call.h"

int64_t bench_send_blocks(const struct bench_call *call);
int64_t bench_receive_blocks(const struct bench_call *call);

/* Each round has data of its own, so what an earlier one left behind cannot pass. */
void bench_fill(const struct bench_call *call, uint64_t round);
bool bench_received_right(const struct bench_call *call, uint64_t round);

#endif
