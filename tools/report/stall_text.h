/* A stall, and what a rank waits for, in words. */
#ifndef TOOLS_REPORT_STALL_TEXT_H
#define TOOLS_REPORT_STALL_TEXT_H

#include <stdio.h>

#include "tools/analysis/stall.h"

void stall_write(FILE *stream, const struct profile *profile, const struct stall *stall);

/* "a message from rank 1 with tag 8 on MPI_COMM_WORLD". */
void stall_write_await(FILE *stream, const struct partners *partners,
                       const struct profile_rank *rank, const struct profile_await *await);

/* Its name; or, without one, a code that all its members have for it. */
void stall_write_comm(FILE *stream, const struct profile_await *await);

#endif
