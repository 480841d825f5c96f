#!/bin/sh
# wtime run --global.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/hosts.sh"
need linux global command
here=$top_srcdir/test/mpi/global
compile_mpi -o ranks "$here/ranks.c"

# Rank 0 starts last, so its own clock is behind the other's.
staggered() {
    mpi 2 $by_rank sh -c 'sleep 0.3; exec "$@"' - "$wtime" run --global "$@" -- "$wtime" run --global "$@"
}

adopt "one host" staggered ./ranks 1
for binding in MPIF_H MPI MPI_F08; do
    if have_fortran; then
        run $MPIFC -DUSE_$binding -o $binding "$here/ranks.F90"
        check "Fortran, $binding" prints "T 1 T" staggered ./$binding
    else
        skip "Fortran, $binding" "there is no Fortran compiler"
    fi
done

compile_mpi -o with_tool "$here/ranks.c" "$top_srcdir/test/mpi/wtime/tool.c"
run staggered ./with_tool 1
check "a PMPI tool gets the global time too" grep -q "pass all ranks read one time" out

adopt "only rank 0 takes part" mpi 2 $by_rank "$wtime" run --global ./ranks local -- ./ranks local
check "  and it says so" grep -q "only 1 of 2 ranks answered .* stays local" err

compile_mpi -o static "$here/ranks.c" "$libs/libwtime.a"
adopt "a static libwtime in the program" mpi 2 "$wtime" run --global ./static local
check "  and it says so" grep -q "has a timer linked into it" err

if hosts_up 4; then
    adopt "drifting hosts" on_hosts 2 2 TEST_DRIFT_PPM=450 "$wtime" run --global ./ranks 0
    compile_mpi -o drifting "$here/drifting.c"
    adopt "no collective" on_hosts 2 2 TEST_PIN=1 TEST_DRIFT_PPM=450 "$wtime" run --global ./drifting suspend
    adopt "  and two ranks on each of four hosts" on_hosts 4 8 TEST_DRIFT_PPM=300 "$wtime" run --global ./drifting
else
    skip "drifting hosts" "$hosts_why"
fi
finish
