/* Records another tool whose MPI_Wtime has returned a time from a different clock than wtime's.
 * libwtime must not print, so it keeps this for `wtime run` to report. */
#ifndef MPI_WTIME_FOREIGN_H
#define MPI_WTIME_FOREIGN_H

#include "mpi/wtime/names.h"

extern OPAL_HIDDEN _Atomic mpi_timer mpi_foreign_timer;

/* That tool's function, or null. Exported, but not for programs. */
OPAL_EXPORT mpi_timer wtime_foreign_timer(void);

#endif
