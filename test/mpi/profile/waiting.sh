#!/bin/sh
# Waiting in each kind of call and binding, under each MPI that this build has a part for.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$top_srcdir/test/support/hosts.sh"
link="-L$libs -Wl,-rpath,$libs -lwtime"

# A busy machine may take the core away between two polls, and that time is outside MPI. An MPI need not
# hold ranks together in a file call.
kinds_are_true() {
    test $status -eq 0 && jq -s add out >truth.json && jq -c --slurpfile truth truth.json '
        [.regions[] | select(.name != "late") | {name, wait_s: (.wait_s // 0), mpi_s, true_s: $truth[0][.name]}] |
        if length != ($truth[0] | length) then "regions are missing" else .[] | select(
            if .name | startswith("no_") then .wait_s > 0.005
            elif .name | test("^test|^file_") then .wait_s < 0.75 * ([.true_s, .mpi_s] | min) - 0.001
            else .wait_s < 0.85 * .true_s - 0.001 end) end' p.json >wrong && ! grep . wrong
}

# is_undecided CALL
is_undecided() {
    holds p.json ".calls[] | select(.name == \"$1\") | .undecided_s > 0.9 * .time_s and .time_s > 0.002"
}

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    compile_mpi -o waiting "$here/waiting.c" $link
    profiled 2 ./waiting kinds
    check_timed "$name: each kind of call waits as long as its partner is late" kinds_are_true
    check_timed "  a tight loop of polls counts as time in MPI, and work between polls does not" holds p.json '
        ([.regions[] | {(.name): .mpi_share}] | add) as $share | $share.no_work_between_polls < 0.5 and
        ($share.test > 0.9 or .ranks[0].starved_s > 0.001)'
    check "  a call that is not analysed is undecided" is_undecided MPI_Win_wait
    check_timed "  and the late rank is blamed" holds p.json '.blamed_rank == 1'
    profiled 2 ./waiting unseen
    check_timed "  after calls that one rank hid, nothing is claimed" eval 'kinds_are_true && is_undecided MPI_Recv && is_undecided MPI_Barrier'

    profiled 2 ./waiting idle_threads
    check_timed "  a thread that listens while the main one works" holds p.json '.blamed_rank == null and
        all(.ranks[]; .threads == 2 and .thread_mpi_s[0] < 0.5 * .wall_s and .thread_wait_s[1] > 0.5 * .wall_s)'
    profiled 2 ./waiting brief_threads
    check_timed "  a communicator that is freed under a thread; a thread that hardly counts" holds p.json '
        .complete and (.ranks[1] | .threads == 2 and .threads_s < 1.5 * .wall_s)'
    profiled 2 ./waiting no_progress
    check_timed "  a partner that has posted and then works is named" holds p.json '(.finding | test("rank 1 ")) and .gain_s > 0.1'
    profiled 2 ./waiting busy_threads
    check_timed "  threads that share handles" holds p.json '.blamed_rank == 1 and
        (.calls[] | select(.name == "MPI_Sendrecv") | .wait_s > 0.2) and (.calls[] | select(.name == "MPI_Wait") | .count == 3600)'
done

. "$top_builddir/test/settings.sh"
compile_mpi -o waiting "$here/waiting.c" $link
profiled 2 ./waiting paused
check_timed "what is paused is left out" holds p.json '.blamed_rank == 1 and .ranks[0].caused_wait_s < 0.05 and (.phases | length) < 15'

fortran_waits() {
    $MPIFC -DUSE_$1 -o fortran "$here/waiting.F90" && profiled 2 ./fortran && holds p.json '
        [.calls[] | select(.name | test("Recv|Wait|Test")) | .wait_s > 0.5 * .time_s and .wait_s > 0.005] == [true, true, true, true, true]'
}
for name in $(installed_mpis); do
    use_mpi $name
    for binding in MPIF_H MPI MPI_F08; do
        if have_fortran && ls "$libs"/wtime-mpi/$name-*/profile.so >/dev/null 2>&1; then
            check "$name: Fortran, $binding" fortran_waits $binding
        else
            skip "$name: Fortran, $binding" "there is no Fortran compiler, or no part for this MPI"
        fi
    done
done

# No call may end on one rank before it begins on the other, beyond the stated bounds.
is_causal() {
    holds t.json '
        ([.traceEvents[] | select(.ph == "M") | .args.clock_error_s] | add * 1e6) as $bound |
        [.traceEvents[] | select(.name == "MPI_Barrier")] | group_by(.pid) | transpose |
        length == 6 and all(.[]; (map(.ts) | max) - (map(.ts + .dur) | min) <= $bound)'
}

. "$top_builddir/test/settings.sh"
if hosts_up 2; then
    timed run on_hosts 2 2 TEST_PIN=1 TEST_DRIFT_PPM=400 "$wtime" profile -o p.json --timeline t.json ./waiting paused
    check_timed "drifting hosts: the slow rank" holds p.json '.blamed_rank == 1'
    check "  and the timeline is causal" is_causal
    timed run on_hosts 2 2 TEST_DRIFT_PPM=400 "$wtime" profile -o p.json ./waiting busy_threads
    check_timed "  and so with threads" holds p.json '.blamed_rank == 1'
else
    skip "drifting hosts" "$hosts_why"
fi
finish
