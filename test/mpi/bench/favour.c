/* A PMPI tool that decides wtime tune's contests. Unless the MPI's variable FAVOURED_VARIABLE is
 * FAVOURED_VALUE, a collective is held up. If it is, and with FAVOURED_WRONG=1, the result is
 * spoilt. */
#include <mpi.h>

#include "test/support/truth.h"
#include "test/support/work.h"

static int after(int status, void *received)
{
    static MPI_T_cvar_handle handle;
    static int count;
    int value = 0;
    if (count == 0) {
        MPI_T_cvar_get_index(getenv("FAVOURED_VARIABLE"), &value);
        MPI_T_cvar_handle_alloc(value, nullptr, &handle, &count);
    }
    MPI_T_cvar_read(handle, &value);
    if (value != (int)test_setting("FAVOURED_VALUE")) {
        work_sleep_ns(2000000);
    } else if (test_setting("FAVOURED_WRONG") > 0) {
        *(char *)received ^= 1;
    }
    return status;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    return after(PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm), recvbuf);
}
