/* What libwtime_mpi's entry points have in common. */
#ifndef MPI_SYNC_PUBLIC_H
#define MPI_SYNC_PUBLIC_H

#include <errno.h>

#include "mpi/job/messages.h"

/* Returns the call's result if MPI is running, with errno as it was: MPI libraries change it. */
#define SYNC_RETURN_PUBLICLY(call)                                                                 \
    const int saved_errno = errno;                                                                 \
    const int result_code = sync_mpi_is_running() ? (call) : WTIME_ERR_MPI_STATE;                  \
    errno = saved_errno;                                                                           \
    return result_code

bool sync_mpi_is_running(void);

/* WTIME_SUCCESS for an intracommunicator. */
int sync_check_comm(MPI_Comm comm);

#endif
