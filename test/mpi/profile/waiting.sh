#!/bin/sh
# The profiler's waits against the true ones, and exchanges that must not deadlock.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$top_srcdir/test/support/hosts.sh"
compile_mpi -o waiting "$here/waiting.c"

# is_true SLACK: each rank's blame is within 5% of the truth, give or take so many seconds.
is_true() {
    echo "truth $(cat out); found $(jq -c '[.ranks[] | .caused_wait_s, .clock_error_s]' p.json)"
    holds p.json "$(cat out) as \$truth |
        all(.ranks[]; (.caused_wait_s - \$truth[.rank] | fabs) <= 0.05 * \$truth[.rank] + $1) and
        (([.ranks[].wait_s] | add) - ([.ranks[].caused_wait_s] | add) | fabs) < 1e-6"
}

for scenario in allreduce nobody late_bcast_root late_bcast_leaf late_reduce_root late_reduce_leaf \
    late_scan_first late_scan_last short_lived; do
    profiled 2 ./waiting $scenario
    check "$scenario" is_true 0.01
    test $scenario != allreduce || check "  the finding names the rank, the call and the line" holds p.json '
        .blamed_rank == 1 and (.finding | test("^rank 1 kept the others waiting [0-9.]+ m?s in MPI_Allreduce at waiting.c:[0-9]+$"))'
done
profiled 3 ./waiting split
check "a split communicator, which is freed" is_true 0.01

adopt "one rank frees and sends, the other receives and frees" mpi 2 "$wtime" profile -o p.json ./waiting free_then_send
check "  and every call was analysed" holds p.json 'all(.ranks[]; .unanalysed_calls == 0)'
adopt "overlapping communicators, never freed" mpi 3 "$wtime" profile -o p.json ./waiting overlapping
adopt "a pending MPI_Comm_idup" mpi 3 "$wtime" profile -o p.json ./waiting duplicating
adopt "threads" mpi 2 "$wtime" profile -o p.json ./waiting threads

# No call may end on one rank before it begins on the other, beyond the stated bounds.
is_causal() {
    holds t.json '
        ([.traceEvents[] | select(.ph == "M") | .args.clock_error_s] | add * 1e6) as $bound |
        [.traceEvents[] | select(.name == "MPI_Allreduce")] | group_by(.pid) | transpose |
        length == 12 and all(.[]; (map(.ts) | max) - (map(.ts + .dur) | min) <= $bound)'
}

if hosts_up 3; then
    drifting="TEST_PIN=1 TEST_DRIFT_PPM=400"
    for scenario in allreduce nobody split; do
        rm -f p.json t.json
        run on_hosts 2 2 $drifting "$wtime" profile -o p.json --timeline t.json ./waiting $scenario
        check "drifting hosts: $scenario" is_true 0.1
        check "  and the timeline is causal" is_causal
    done
    adopt "drifting hosts: overlapping" on_hosts 3 3 TEST_DRIFT_PPM=400 "$wtime" profile -o p.json ./waiting overlapping
    adopt "drifting hosts: a pending MPI_Comm_idup" on_hosts 2 2 "$wtime" profile -o p.json ./waiting duplicating
    adopt "drifting hosts: threads" on_hosts 2 2 TEST_DRIFT_PPM=400 "$wtime" profile -o p.json ./waiting threads
else
    skip "drifting hosts" "$hosts_why"
fi
finish
