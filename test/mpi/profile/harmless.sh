#!/bin/sh
# The profiler and --global leave the program as it is.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$top_srcdir/test/support/hosts.sh"
# MPICH 5 itself holds a root back, to set up its collectives in shared memory.
export MPIR_CVAR_DEVICE_COLLECTIVES=none
profile="$wtime profile --quiet -o p.json"

# calls_show NAME JQ-EXPRESSION
calls_show() {
    holds p.json ".calls[] | select(.name == \"$1\") | $2"
}

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    compile_mpi -o harmless "$here/harmless.c"
    adopt "$name" mpi 2 $profile ./harmless awkward
    check "  every call is counted, also after the longjmps" calls_show MPI_Allreduce '.count >= 2 * 6 * 200'
    check "  and waiting is still found" calls_show MPI_Allgather '.wait_s > 0.02 and .undecided_s < 0.01'

    profiled 1 ./harmless chaining
    check "  a handler that passes SIGTERM on dies of it, and leaves a file" \
        eval 'test $status -ne 0 -a $status -ne 124 && ! grep alive out && holds p.rank0.json ".ranks[0].ended == \"SIGTERM\""'
    adopt "  a program that looks for other handlers" mpi 1 $profile ./harmless polite
    adopt "  a program that calls vfork" mpi 1 $profile ./harmless forking
done

. "$top_builddir/test/settings.sh"
compile_mpi -o harmless "$here/harmless.c"
run mpi 1 ./harmless polite early
# The launcher may or may not add lines of its own.
grep -E '^\*\*\*|MPI_' err | sed 's/\[.*\]//' >plain
plain_status=$status
run mpi 1 $profile ./harmless polite early
check "MPI_Pcontrol before MPI_Init fares as it does alone" eval 'test $status -eq $plain_status &&
    grep -E "^\*\*\*|MPI_|wtime" err | sed "s/\[.*\]//" | diff plain -'

if hosts_up 2; then
    adopt "two hosts, profiled" on_hosts 2 2 TEST_DRIFT_PPM=40 $profile ./harmless awkward
    adopt "two hosts, --global" on_hosts 2 2 TEST_DRIFT_PPM=40 "$wtime" run --global ./harmless awkward
else
    skip "two hosts" "$hosts_why"
fi

compile_mpi -shared -fPIC -o spy.so "$here/spy.c"
run mpi 23 env LD_PRELOAD=./spy.so $profile ./harmless splitting
check "of 23 ranks, none sends to more than 12, or asks about each member of a new communicator" \
    awk '$1 < 1 || $1 > 12 || $2 > 40 || $3 > 0 { wrong = 1 } END { exit wrong || NR != 23 }' out
# Under an MPI that spins, the finding is rightly that there are too few cores.
check "  and they find the slow one" holds p.json '(.ranks | max_by(.caused_computing_s) | .rank) == 5'

# extra RANKS SCENARIO: by how much the greatest number that it prints grows under the profiler.
extra() {
    plain=$(mpi "$1" ./harmless "$2" | sort -n | tail -n 1)
    with=$(mpi "$1" $profile ./harmless "$2" | sort -n | tail -n 1)
    echo "# $2: $plain alone, $with profiled" >&2
    echo $((with - plain))
}
if test -z "$sanitizers"; then
    check "a communicator takes under 1 KB" test "$(extra 1 many_comms)" -lt 1024
    check "a rank with the lanes of 26 neighbours takes under 16 MB" test "$(extra 2 many_neighbors)" -lt 16
else
    skip "memory" "the sanitizer's own would hide it"
fi
finish
