#!/bin/sh
# Planted patterns: the profiler's figures against an exact trace, and its finding against the plan.
. "$srcdir/test/mpi/truth/traced.sh"
build_tracer
compile_mpi -o patterns "$here/patterns.c"

# planted RANKS PATTERN
planted() {
    traced mpi "$1" ./with_tracer $profile ./patterns "$2"
}

planted 4 victim
check_timed "the slow rank is blamed, not its victim" is_true_of "slow rank" 0
check "  for whom the others did wait directly" holds p.json '.ranks[3] | .waited_for[0] == 1 and .waited_s[0] > 0.2'
check "  the finding's figures are the tables'" holds p.json '
    (.finding | capture("costs (?<cost>[0-9.]+)% .* a sum of (?<sum>[0-9.]+) (?<unit>m?s) for it") |
        [(.cost | tonumber / 100), (.sum | tonumber) / (if .unit == "s" then 1 else 1000 end)]) as [$cost, $sum] |
    ($sum / .ranks[0].caused_wait_s - 1 | fabs) < 0.01 and ($cost - .ranks[0].caused_computing_s / ([.ranks[].wall_s] | add) | fabs) < 0.006 and
    ([.ranks[].wait_s] | add) as $all | all([.ranks[].caused_wait_s], [.calls[].wait_s], [.sites[].wait_s], [.blame[].wait_s],
        [.ranks[].waited_s[]?]; (add - $all | fabs) < 1e-6)'
planted 4 halo
check_timed "waiting in a halo exchange" is_true_of "slow rank" 2
planted 4 masked
check_timed "a small wait does not hide a large one" is_true_of "slow rank" 2
planted 4 moving
check_timed "a slow rank that changes" is_true_of "changing slow rank"
check_timed "  and the phases of the run name each in turn" holds p.json '[.phases[] | select(.rank)] | group_by(.rank) |
    map((map(.from_s * .caused_s) | add) / (map(.caused_s) | add)) | length == 4 and . == sort'
planted 4 overlapped
check_timed "the same behind a nonblocking collective" is_true_of "changing slow rank"
planted 4 pipeline
check_timed "ranks that take turns" is_true_of "taking turns"
planted 4 two
check_timed "two slow ranks" is_true_of "slow group" "2, 3"
check_timed "  balancing wins what the greatest work exceeds the mean by" holds p.json '
    [.ranks[].outside_s] as $work | ([.ranks[].wall_s] | max) as $run | ($work | add / length) as $mean |
    (.gain_s - ($work | max) + $mean | fabs) < 0.05 * $run and
    (.load_balance - $mean / ($work | max) | fabs) < 1e-6 and (.parallel_efficiency - $mean / $run | fabs) < 1e-6 and
    (.communication_efficiency * .load_balance - .parallel_efficiency | fabs) < 1e-6'
planted 4 tail
check_timed "a serial phase, while the others wait in MPI_Finalize" is_true_of "serial phase" 0
planted 2 late_leaf
check_timed "a broadcast's root waits for a late receiver" is_true_of "slow rank" 1
planted 2 late_root
check_timed "and a reduction's leaf for its root" is_true '.blamed_rank == 0'
planted 3 bystander
if is_open_mpi; then
    check_timed "an all-to-all of two ranks among three" is_true
else
    check_timed "a rank that trades nothing is not blamed" is_true '.blamed_rank == 1'
fi
planted 2 large_messages
check_timed "large messages are communication" is_true '.finding_kind == "communication" or .finding_kind == "too few cores" or
    ([.ranks[].starved_s] | add) > 0.02'

traced taskset -c "$(first_core)" env OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none \
    OMPI_MCA_mpi_yield_when_idle=1 $leaks_ignored timeout 120 $MPIEXEC -n 3 ./with_tracer $profile ./patterns even
if test -r /proc/self/schedstat; then
    check_timed "ranks that share a core are told so" is_true '.finding | test("too few cores")'
else
    skip "ranks that share a core are told so" "this kernel keeps no scheduler statistics"
fi

traced mpi 4 $profile ./patterns cut_short
run "$wtime" report p.rank*.json
check "a job that is cut short still has its slow rank" grep -q -E "^Until then: (from 0 to [^,]*, )?rank 0 is slow" out
jq '.snapshots[0].stays[1] = "x"' p.rank1.json >damaged.json
check "  unless its snapshots are damaged" refuses 0 "snapshots are damaged" "$wtime" report p.rank0.json damaged.json
run "$wtime" report --format csv --section ranks p.rank[123].json
check "  and what waited for a missing rank is undecided" awk -F , '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR == 2 { exit !($at["wait_s"] < 0.05 && $at["undecided_s"] > 0.25) }' out

if is_open_mpi && /usr/bin/python3 -c 'import mpi4py' 2>/dev/null && test -z "$sanitizers"; then
    traced mpi 4 $profile /usr/bin/python3 -c 'import time
from mpi4py import MPI
for step in range(8):
    time.sleep(0.08 if MPI.COMM_WORLD.rank == 1 else 0.01)
    MPI.COMM_WORLD.allreduce(step)'
    check_timed "mpi4py's reduction of objects, which is made of messages" holds p.json '.blamed_rank == 1'
else
    skip "mpi4py's reduction of objects" "there is no mpi4py for this build"
fi

if hosts_up 3; then
    traced on_hosts 2 4 ./with_tracer $profile ./patterns odd_ranks
    check_timed "a slow host" is_true '.finding_kind == "slow host" and .blamed_ranks == [1, 3] and (.finding | test("host2"))'
    traced on_hosts 2 2 TEST_PIN=1 TEST_DRIFT_PPM=40 TEST_SECONDS="${WTIME_TEST_SOAK_S:-3}" ./with_tracer $profile ./patterns short_waits
    check_timed "waits of 100 us, on hosts 40 ppm apart, with no collective" eval 'is_true || {
        holds p.json "([.ranks[].starved_s] | max) > 0.02 * .ranks[0].wall_s" &&
        holds points.json ".found <= .true + 2 and .found + .undecided >= .true - 2"; }'
    check_timed "  for 0.1% of the run" holds p.json 'all(.ranks[]; .exchange_s > 0 and .exchange_s < 0.001 * .wall_s + 0.003 + .starved_s)'
    if is_open_mpi && have tc && tc -n $hosts_name-2 qdisc add dev cable root tbf rate 100mbit burst 32k latency 1s; then
        traced on_hosts 3 3 ./with_tracer $profile ./patterns slow_link
        check_timed "a throttled link is communication, and nobody's fault" is_true '.blamed_rank == null and
            (.finding_kind == "communication" or .finding_kind == "too few cores") and .gain_s < 0.25 * .ranks[0].wall_s'
    else
        skip "a throttled link" "it needs tc, and Open MPI's TCP"
    fi
else
    skip "test hosts" "$hosts_why"
fi
show_points
finish
