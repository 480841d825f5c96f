! As code.c, in Fortran.
module physics
    implicit none
    double precision, volatile :: sink = 1
contains
    subroutine burn(seconds)
        double precision, intent(in) :: seconds
        double precision :: start, now
        integer :: i
        call cpu_time(start)
        do
            do i = 1, 2000
                sink = exp(sin(sink))
            end do
            call cpu_time(now)
            if (now - start > seconds) exit
        end do
    end subroutine

    subroutine planted()
        call burn(0.028d0)
        sink = 2
    end subroutine
end module

subroutine busiest()
    use physics
    call burn(0.032d0)
    sink = 3
end subroutine

program code
    use mpi
    use physics
    implicit none
    integer :: rank, step, error
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    do step = 1, 6
        if (rank == 1) call planted()
        call busiest()
        call burn(0.030d0)
        call MPI_Barrier(MPI_COMM_WORLD, error)
    end do
    call MPI_Finalize(error)
end program
