! Ten barriers, and a few calls whose arguments Fortran passes in its own way.
subroutine work() bind(c)
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if defined(USE_MPIF_H)
  include 'mpif.h'
#endif
#if defined(USE_MPI_F08)
  type(MPI_File) :: file
  type(MPI_Request) :: request
#else
  integer :: file, request
#endif
  integer :: error, i, values(8)
  double precision :: now

  values = 0
  call MPI_Init(error)
  do i = 1, 10
#if defined(USE_MPI_F08)
    call MPI_Barrier(MPI_COMM_WORLD)
#else
    call MPI_Barrier(MPI_COMM_WORLD, error)
#endif
    now = MPI_Wtime()
  end do
#ifdef OTHER_SPELLING
  ! An MPI knows MPI_IN_PLACE only under the spelling that it was built with.
  call MPI_Comm_rank(MPI_COMM_WORLD, i, error)
  call MPI_Allgatherv([0, 0], i + 1, MPI_INTEGER, values, [1, 2], [0, 4], MPI_INTEGER, &
                      MPI_COMM_WORLD, error)
#else
  call MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, [1, 2], [0, 4], MPI_INTEGER, &
                      MPI_COMM_WORLD, error)
#endif
  call MPI_File_open(MPI_COMM_WORLD, 'fortran.bin', MPI_MODE_CREATE + MPI_MODE_WRONLY, &
                     MPI_INFO_NULL, file, error)
  call MPI_File_close(file, error)
  call MPI_Send_init(values, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
  call MPI_Start(request, error)
  call MPI_Recv(values(5:7), 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Request_free(request, error)
  call MPI_Pcontrol(0)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end subroutine

#ifndef LIBRARY
program counting
  interface
    subroutine work() bind(c)
    end subroutine
  end interface
  call work()
end program
#endif
