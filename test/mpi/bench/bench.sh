#!/bin/sh
# wtime bench: its options, output and refusals.
. "$srcdir/test/support/tap.sh"
need linux mpi command jq

# gives EXPRESSION RANKS ARGUMENT...
gives() {
    expression=$1 ranks=$2
    shift 2
    run mpi $ranks "$wtime" bench --format json "$@" && holds out "$expression"
}

sizes() {
    gives "[.results[].bytes] == $2" 1 bcast -i 1 -m "$1"
}

check "with no arguments: the 17 blocking collectives, up to 1 MiB" gives '
    .format == 1 and .kind == "bench" and .mpi_library != null and .host.name != null and
    (.results | (map(.collective) | unique | length) == 17 and (map(.bytes) | max) == 1048576)' 1 -i 1 -x 0
check "-m MAX, as OSU has it" sizes 4 '[1, 2, 4]'
check "-m MIN:MAX with units" sizes '1KiB:4 k' '[1024, 2048, 4096]'
check "-m MIN:" sizes 512k: '[524288, 1048576]'
check "-m 0:2" sizes 0:2 '[0, 1, 2]'
check "-m as a list" sizes '3, 4k,0' '[3, 4096, 0]'
check "names as MPI writes them; -i is exact" gives '
    .results | map(.collective) == ["allreduce", "ibarrier"] and all(.[]; .samples == 25) and
    .[1].overlap >= 0 and .[1].overlap <= 1 and .[0].overlap == null' 2 MPI_Allreduce,MPI_Ibarrier -m 8, -i 25
check "a sweep over rank counts" \
    gives '[.results[] | .ranks, (.rank_mean_s | length)] == [1, 1, 2, 2, 3, 3]' 3 barrier --ranks 1,2,3 -i 3
check "cold buffers" gives '.settings.cold and (.results | length) == 2' 2 bcast bcast_init -m 4k, -cold

check "a late rank holds the call up, and is named" gives '
    .results[0] | .min_s >= 0.002 and .rank_mean_s[1] >= 0.002 and (.disturbed or .slowest_rank == 1)' \
    2 bcast -m 8, --delay 1:2ms -i 9
compile_mpi -shared -fPIC -o latency.so "$top_srcdir/test/mpi/bench/latency.c"
compile_mpi -DNAIVE_LOOP -o naive "$top_srcdir/test/mpi/bench/latency.c"
run mpi 2 ./naive
check "broadcasts that take 20 ms to arrive seem far quicker in a plain loop" awk '{ exit !($1 < 0.01) }' out
run mpi 2 env LD_PRELOAD=./latency.so "$wtime" bench bcast -m 8, -i 9 -x 0 --format json
check "  but not in bench, where they are not pipelined" holds out '.results[0].min_s >= 0.02'
run mpi 3 taskset -c "$(first_core)" "$wtime" bench barrier -i 8
check "more ranks than cores: it finishes, and says that it was disturbed" \
    test $status -eq 0 -a "$(grep -c -e '!' out)" -eq 2

run mpi 2 "$wtime" bench allreduce -m 8,1k -o rows.csv
check "-o FILE.csv writes CSV, and shows a table" awk -F , '
    NR == 1 { right = $1 == "collective" && $4 == "median_s" } FILENAME == "rows.csv" && NR > 1 { rows += $4 > 0 }
    /^ +1 KiB .* [num]s / { shown = 1 } END { exit !(right && rows == 2 && shown) }' rows.csv out

SLURM_JOB_ID=77 UCX_RNDV_THRESH=8k MY_SECRET=x run mpi 2 taskset -c "$(first_core)" \
    "$wtime" bench barrier -i 2 --quiet --label 'first "try"' -o 'job-%j.json'
check "a result has its job, label, placement and tuning, and --quiet shows nothing" eval 'test ! -s out && holds job-77.json "
    .job_id == \"77\" and .label == \"first \\\"try\\\"\" and .mpi_variables.UCX_RNDV_THRESH == \"8k\" and
    .ranks == [range(2) | {rank: ., host: \"$(uname -n)\", binding: \"$(first_core)\"}]" && ! grep MY_SECRET job-77.json'

SLURM_MEM_PER_NODE=4 run mpi 2 "$wtime" bench alltoall allreduce -i 1 -x 0 --format json
check "the default sizes are cut to the job's memory, and it says which" eval 'holds out "
    (.results | group_by(.collective) | map(map(.bytes) | max)) == [262144, 131072] and (.left_out | length) == 2" &&
    grep -q "leaves out alltoall on 2 ranks from 256 KiB (memory), allreduce" err'

# stopped SIGNAL RANKS FILE: once a row has been saved. The launcher's part is to pass on the signal.
stopped() {
    rm -f pids
    mpi $2 sh -c 'echo $$ >>pids; exec "$@"' - "$wtime" bench barrier bcast -m 8, --delay 0:3ms -i 900 -x 0 \
        -o $3 >out 2>err </dev/null &
    while kill -0 $! 2>/dev/null && test ! -f $3.partial; do sleep 0.02; done
    kill -$1 $(cat pids)
    wait
}
stopped TERM 2 stopped.csv
check "an interrupt keeps the rows so far, and the CSV says so" awk -F , '
    NR == 1 { last = $NF } NR == 2 { kept = $1 == "barrier" && $NF == "false" } END { exit !(last == "complete" && kept) }' stopped.csv
stopped KILL 1 stopped.json
check "so does a job that is killed outright, with the range for an interval" holds stopped.json.partial '
    (.complete | not) and (.results[0] | .passes < 6 and .ci_high_s == .max_s and .marks != "")'

misuse() {
    pattern=$1
    shift
    check "$* is refused, once" refuses 2 "$pattern" mpi 2 "$wtime" bench "$@"
}
misuse "unknown option --fast" --fast
misuse "unknown collective 'allreduse'" allreduse
misuse "not '4x'" -m 4x
misuse "not '024'" -m 1,024
misuse "is for the launcher" -np 2
misuse "-o needs a value" -o --cold
misuse "would not hold" -o rows.html
misuse "such as 2%" --precision 0.05
misuse "runs backwards" -m 8:4
misuse "from 1 to" -i 0
misuse "from 0 to 1" --root 2
misuse "such as 1:200us" --delay 1:200
misuse "the job has 2" --ranks 4
misuse "multiples of 4" allreduce -m 6,8
misuse "cannot take the band of float" allreduce --op band -T float
misuse "limit of 2^31" bcast -m 8:4G
misuse "limit of 2^31" alltoallw -m 2G, -T double
memory=$(awk '/^MemTotal/ { print $2 }' /proc/meminfo)
if test "$memory" -lt $((120 * 1024 * 1024)); then
    misuse "of a host's memory" alltoall -m 8G, -T double
else
    skip "a sweep past the host's memory" "this host has too much of it"
fi
check "a folder that cannot be written is refused at the start" \
    refuses 1 "cannot write /no/such.json" mpi 2 "$wtime" bench -o /no/such.json
check "a full disk is an error" refuses 1 "No space" mpi 1 "$wtime" bench barrier -o /dev/full
finish
