#!/bin/sh
# Real programs whose work is uneven: the profiler against an exact trace.
. "$srcdir/test/mpi/truth/traced.sh"
. "$top_srcdir/test/support/applications.sh"
is_open_mpi || skip_all "Debian builds these programs for Open MPI"
build_tracer
: >all-points

if have_lammps; then
    lammps_slab 400
    for ranks in 2 4; do
        traced mpi $ranks ./with_tracer $profile lmp -in in.slab -log none
        check_timed "LAMMPS on $ranks ranks, with the atoms at one end of the box" is_true '.blamed_rank == 0'
    done
    why=$(jq -r '.ranks[0].unsampled // empty' p.json)
    if test -z "$why"; then
        check_timed "  and the function that costs the time" holds p.json '.blamed_function == "LAMMPS_NS::PairLJCut::compute"'
    else
        skip "  and the function that costs the time" "$why"
    fi
else
    skip "LAMMPS" "lammps and lammps-examples are not installed"
fi

if have gmx_mpi; then
    run gromacs_slab 400
    traced mpi 2 ./with_tracer $profile gmx_mpi -quiet mdrun -s slab.tpr -dd 1 1 2 -dlb no -ntomp 1 -pin off
    check_timed "GROMACS, likewise" is_true '.blamed_rank == 0'
else
    skip "GROMACS" "gromacs is not installed"
fi

if pkg-config --exists petsc 2>/dev/null; then
    $MPICC -g -O2 -o diffusion "$here/diffusion.c" $(pkg-config --cflags --libs petsc)
    traced mpi 2 ./with_tracer $profile ./diffusion
    check_timed "PETSc, with most rows on one rank" is_true '.blamed_rank == 1'
    check "  whose calls are traced to the program's own lines" \
        holds p.json 'any(.callers[]; .name == "MPI_Allreduce" and any(.stack[]; test(" at diffusion.c:")))'
else
    skip "PETSc" "libpetsc-real-dev is not installed"
fi
show_points
finish
