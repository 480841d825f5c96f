#!/bin/sh
# Unmodified LAMMPS and hpcc on our timer.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/applications.sh"
need linux shared command mpiexec.openmpi
use_mpi openmpi
compile -shared -fPIC -o witness.so "$top_srcdir/test/mpi/wtime/witness.c"

run_witnessed() {
    run mpi 2 "$wtime" run sh -c 'LD_PRELOAD=$LD_PRELOAD:./witness.so exec "$@"' - "$@"
}

ran_on_the_counter() {
    awk '/^witness/ { ranks += $3 == 0 || $5 > 0 } END { exit ranks < 2 }' err
}

if have_lammps; then
    lammps_input 1000
    stamp='shell env -i date +%s.%N >>stamps'
    sed "s/^run.*/$stamp\n&\n$stamp/" in.melt >stamped
    run_witnessed lmp -in stamped -log none
    check "LAMMPS reads our clock, on its tuned path" ran_on_the_counter
    check "its loop time agrees with the time of day" awk '
        FILENAME == "stamps" { wall = $1 - wall }
        $1 == "Loop" { own = $4 }
        END { print own, wall; exit !(own > 0.7 * wall - 0.3 && own < 1.1 * wall && own > 0) }' stamps out

    if test "$has_profile" = yes && have jq && ls "$libs"/wtime-mpi/openmpi-*/profile.so >/dev/null 2>&1; then
        lammps_input 250
        compile_mpi -shared -fPIC -o tool.so "$top_srcdir/test/mpi/profile/second_tool.c"
        mpi 2 env LD_PRELOAD=./tool.so lmp -in in.melt -log none >plain </dev/null
        run mpi 2 "$wtime" profile -o p.json lmp -in in.melt -log none
        check "under the profiler, its physics is the same" \
            test "$(sed -n '/Step/,/Loop/p' plain | sed '$d')" = "$(sed -n '/Step/,/Loop/p' out | sed '$d')" -a -s out
        check "and the counts and bytes agree with an independent count" holds p.json "
            [.calls[] | {(.name): .}] | add | [.MPI_Barrier.count, (.MPI_Send, .MPI_Allreduce | .count, .bytes)] ==
            $(sed -n 's/^tool: //p' plain)"
    else
        skip "LAMMPS under the profiler" "it needs jq, and a profiler built for LAMMPS's MPI"
    fi
else
    skip "LAMMPS" "lammps and lammps-examples are not installed"
fi

if have hpcc; then
    hpcc_input 400
    run_witnessed hpcc
    check "hpcc reads our clock, on its tuned path" ran_on_the_counter
    check "its tests pass, and their times fit in its life" awk '
        /^witness/ { life = $7 }
        /^Success=1/ { passed = 1 }
        /^(HPL_time|PTRANS_time|MPIRandomAccess_time|MPIRandomAccess_LCG_time)=/ {
            split($0, pair, "="); sum += pair[2]; timed += pair[2] > 0 }
        END { print sum, life; exit !(passed && timed == 4 && sum < life) }' err hpccoutf.txt
else
    skip "hpcc" "it is not installed"
fi
finish
