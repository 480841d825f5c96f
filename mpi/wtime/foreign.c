#include "mpi/wtime/foreign.h"

_Atomic mpi_timer mpi_foreign_timer;

mpi_timer wtime_foreign_timer(void)
{
    return mpi_foreign_timer;
}
