/* Fortran's integers and handles. The standard ABI converts handles with _fromint, not _f2c. */
#ifndef MPI_JOB_FORTRAN_H
#define MPI_JOB_FORTRAN_H

#include <mpi.h>

#ifdef MPICH
#define JOB_IS_MPICH 1
#else
#define JOB_IS_MPICH 0
#endif

#if defined(MPI_ABI_VERSION) && !defined(MPICH) && !defined(OPEN_MPI)
typedef int job_fortran_int;
#define JOB_FROM_FORTRAN(Kind, handle) PMPI_##Kind##_fromint(handle)
#else
typedef MPI_Fint job_fortran_int;
#define JOB_FROM_FORTRAN(Kind, handle) PMPI_##Kind##_f2c(handle)
#endif

#endif
