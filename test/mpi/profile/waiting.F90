! Rank 0 waits for rank 1 in five calls, from any source and with its statuses ignored.
program waiting
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  use iso_c_binding, only: c_int
  implicit none
#if defined(USE_MPIF_H)
  include 'mpif.h'
#endif
  interface
    subroutine usleep(microseconds) bind(c)
      import c_int
      integer(c_int), value :: microseconds
    end subroutine
  end interface
#if defined(USE_MPI_F08)
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: statuses(2)
#else
  integer :: requests(2), statuses(MPI_STATUS_SIZE, 2)
#endif
  integer :: rank, value, error, round, which, indices(2)
  logical :: found

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  value = 0
  do round = 1, 5
    call MPI_Barrier(MPI_COMM_WORLD, error)
    if (rank == 1) then
      call usleep(60000)
      call MPI_Send(value, 1, MPI_INTEGER, 0, 3, MPI_COMM_WORLD, error)
      cycle
    end if
    if (round == 1) then
      call MPI_Recv(value, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
      cycle
    end if
    requests(1) = MPI_REQUEST_NULL
    call MPI_Irecv(value, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(2), error)
    if (round == 2) call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    if (round == 3) call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, error)
    if (round == 4) call MPI_Waitsome(2, requests, which, indices, statuses, error)
    found = round < 5
    do while (.not. found)
      call MPI_Test(requests(2), found, MPI_STATUS_IGNORE, error)
    end do
  end do
  call MPI_Finalize(error)
end program
