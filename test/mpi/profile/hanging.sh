#!/bin/sh
# Jobs that hang are explained while they do, and jobs that are killed outright still have a finding.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$here/hung.sh"
export OMPI_MCA_mpi_yield_when_idle=1

at_exit=kill_outright

compile_mpi -o hanging "$here/hanging.c"
cp "$top_srcdir/test/samples/profile.json" skipping.json
touch -d yesterday skipping.json
sed -i 's/"date": "[0-9]*/"date": "2000/' skipping.json
start skipping 3
start mismatch 3
start two_roots 2
start ring 3
start two_of_three 3
start with_threads 1
check "a rank that never came" comes_to_say skipping \
    "^the job is stuck: rank 2 never came, and has gone on to MPI_Finalize.*; rank 1 waits in MPI_Allreduce at $(line_of hanging.c sum) for rank 2 on workers$"
check "  though an earlier run has left a profile of that name" grep -q "skipping.json is from an earlier run" err
check "a mismatched collective" comes_to_say mismatch \
    "^the job is stuck in a mismatched collective on MPI_COMM_WORLD: rank 1 called MPI_Barrier at $(line_of hanging.c mismatch), but rank 0 and 1 other called MPI_Gather"
check "  also by its root" comes_to_say two_roots "mismatched collective.*: rank 1 called MPI_Bcast .* with root 0, but rank 0 called MPI_Bcast .* with root 1$"
check "a cycle of requests, of which others are done" comes_to_say ring \
    "^the job is stuck in a cycle of 3 ranks: rank 0 waits in MPI_Waitall .* from rank 1 with tag 2 on (communicator [0-9a-f]{4} of 3 ranks); rank 1 .* from rank 2 with tag 2 on \1; rank 2 .* from rank 0 "
check "a cycle beside a rank that is healthy" comes_to_say two_of_three \
    "^the job is stuck in a cycle of 2 ranks: rank 0 waits in MPI_Waitall .* from rank 1 .*; rank 1 .* from rank 0 "
check "where other threads may call MPI, that is said" comes_to_say with_threads "^unless another thread calls MPI, the job is stuck"
kill_outright
wait

start anybody 2
start polling 2
start healthy 3
check "receives from anybody" comes_to_say anybody "^the job is stuck: rank 0 waits in MPI_Recv .* from any rank with any tag on MPI_COMM_WORLD"
kill_outright anybody
check "loops of polls" comes_to_say polling \
    "^unless a loop of polls gives up, the job is stuck in a cycle of 2 ranks: rank 0 polls in MPI_Test .* its message to rank 1 with tag 5 "
kill_outright polling
# A sample has no stack if the thread woke while it was taken. Then a later save names the function.
names_long_computation() {
    for _ in $(seq 100); do
        comes_to_say healthy "^the job is still running.*: rank 2 has been outside MPI for .* asleep.*; rank 0 waits in MPI_Waitall .* from rank 2 " &&
            ! shows stuck || return
        test -z "$sanitizers" && ! shows long_computation || return 0
        sleep 0.5
    done
    return 1
}
check "a long computation is named, and is not called stuck" names_long_computation
touch go
for _ in $(seq 400); do test -f healthy.json || sleep 0.1; done
rm healthy.pids
wait
check "  and when it finishes, it leaves one file" eval 'holds healthy.json .complete && test "$(echo healthy*json*)" = healthy.json'

# This job is timed, so it keeps its usual priority.
niceness=0 start endless 3 --timeline t.json
# All ranks have saved, and the slow one again when the run was over twice as long.
has_saved() {
    test -f endless.rank0.json && test -f endless.rank2.json &&
        jq -e -s '.[1].ranks[0].wall_s > 2 * .[0].ranks[0].wall_s' endless.rank1.json endless.later.rank1.json >/dev/null 2>&1
}
for _ in $(seq 400); do has_saved && break || sleep 0.1; done
kill_outright endless
wait
check "a job that is killed outright still has its slow rank" \
    comes_to_say endless "^the job is still running, or was killed outright. In its first [0-9.]+ s, rank 1 is slow.* asleep.* between two calls of MPI_Allreduce"
check "  and its timeline" holds t.rank0.json '(.complete | not) and ([.traceEvents[] | select(.ph == "X")] | length > 9 and all(.ts >= 0))'
check "  what MPI_Pcontrol(2) saved stays as it was, and names that rank too" eval 'run "$wtime" report endless.rank*.json &&
    shows "^rank 1 is slow" "^MPI_Allreduce +27 "'
run "$wtime" report endless.rank0.json endless.later.rank1.json endless.rank2.json
more_s=$(sed -n -E '1s/.* spends ([0-9.]+ m?s) more than.*/\1/p' out | sed 's/ ms/e-3/; s/ s//')
check "  a rank that saved later is not said to spend more than the others' whole run" \
    holds endless.rank0.json ".ranks[0].wall_s | $more_s > . / 4 and $more_s < . * 1.1"
share=$(sed -n -E '1s/.* which costs ([0-9.]+)% of the run.*/\1/p' out)
"$wtime" report endless.rank?.json >alike
check "  and costs the same share as in files of one length" awk -v share="$share" '
    NR == 1 && sub(/.* which costs /, "") { is_near = share > $0 - 10 && share < $0 + 10 } END { exit !is_near }' alike
finish
