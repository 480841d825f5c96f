/* Fortran compilers spell MPI_Send as mpi_send_, mpi_send__, mpi_send or MPI_SEND. One entry serves
 * all four. */
#ifndef MPI_FRONT_SPELLINGS_H
#define MPI_FRONT_SPELLINGS_H

/* As lookup_next, but for a Fortran name in whichever spelling the MPI has. */
void *spellings_find_next(const char *name, const void *caller);

#endif
