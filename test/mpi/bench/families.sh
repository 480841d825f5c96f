#!/bin/sh
# wtime bench: pairs, one-sided calls, neighbours, the variants of collectives, and OSU's dialect.
. "$srcdir/test/support/tap.sh"
need linux mpi command shared jq
export OMPI_MCA_mpi_yield_when_idle=1
compile_mpi -shared -fPIC -o planted.so "$top_srcdir/test/mpi/bench/planted.c"

# passes RANKS ROWS ARGUMENT...
passes() {
    ranks=$1 rows=$2
    shift 2
    run mpi $ranks "$wtime" bench -c -i 2 -x 0 --format json "$@" && holds out ".complete and (.results | length) == $rows"
}

# planted VARIABLE=VALUE RANKS ARGUMENT...
planted() {
    variable=$1 ranks=$2
    shift 2
    mpi $ranks env LD_PRELOAD=./planted.so $variable "$wtime" bench "$@"
}

check "pairs and one-sided calls move the right data" passes 2 20 pairs one_sided -m 8,64k --window 3
check "  also two pairs at once, beside a rank that has none" passes 5 20 pairs one_sided -m 24, --pairs 1,2 --window 2
check "neighbours on a grid of 3 by 2" passes 6 7 neighbors ineighbor_alltoallv -m 24, --dims 2
check "in place, with a rotating root" passes 3 34 blocking nonblocking -m 24, --in-place --root rotate -i 3
check "two communicators at once" passes 4 18 blocking halo -m 24, --groups 2 --root 1
check "OSU's reduce_scatter, of a vector that does not divide" passes 3 4 osu_reduce_scatter osu_ireduce_scatter_block -m 8,28
for name in bandwidth bibandwidth put_bandwidth get accumulate halo neighbor_alltoall; do
    check "a wrong $name is caught" refuses 1 "$name of 64 bytes gave rank . wrong data" planted PLANT_WRONG=1 2 $name -c -m 64,
done

# A sender that needs 200 us for each message.
timed run planted PLANT_NS=200000 2 bandwidth bibandwidth put_bandwidth -m 1000, --window 2 -i 45 --format json
check_timed "rates count one way, or both, in units of 10^6 bytes" holds out '
    all(.results[]; .min_s >= 200e-6 and .min_s < 390e-6) and [.results[] | .messages_per_s * .median_s | round] == [1, 2, 1] and
    all(.results[]; (.megabytes_per_s / .messages_per_s - 0.001 | fabs) < 1e-9 and .megabytes_low_per_s <= .megabytes_per_s)'
run mpi 4 "$wtime" bench message_rate -m 8, -i 3 --window 2 --format json
check "  and all the pairs" holds out '.results[0] | .ranks == 4 and (.messages_per_s * .median_s - 2 | fabs) < 1e-6'

run mpi 2 "$wtime" bench bcast -m 8, -i 90 --histogram -o h.json
check "the histogram has every sample, from the least to the greatest" eval 'grep -q " to .*[0-9]  #" out && holds h.json ".results[0] |
    (.bucket_samples | add) == 90 and .passes == 9 and .max_s >= .p99_s and
    all(.min_s / .bucket_s[0], .max_s / .bucket_s[-1]; . > 0.999 and . < 1.19)"'
check "  and report shows it" eval 'run "$wtime" report --histogram h.json && grep -q "^bcast of 8 B on 2 ranks" out'

# columns HEADINGS SIZES ARGUMENT...: what a script for OSU reads.
columns() {
    headings=$1 sizes=$2
    shift 2
    run mpi 2 "$wtime" bench -i 3 "$@" && test "$(grep '^#' out | tail -n 1 | sed 's/   */|/g')" = "$headings" &&
        test "$(echo $(awk '/^[0-9]/ && $2 ~ /^[0-9]+\.[0-9][0-9]$/ { print $1 }' out))" = "$sizes"
}
check "osu_allreduce -f" columns "# Size|Avg Latency(us)|Min Latency(us)|Max Latency(us)|Iterations|Validation" "4 8" \
    osu_allreduce -f -m 8 -x 1 -c -T mpi_int -l
check "osu_bw goes up to 4 MiB" columns "# Size|Bandwidth (MB/s)" "2097152 4194304" osu_bw -m 2097152: -W 2 -b single H H
check "osu_mbw_mr" columns "# Size|MB/s|Messages/s|P99 Tail BW(MB/s)" "1 2" osu_mbw_mr -z99 -p 1 -m 2
check "osu_ibcast" columns "# Size|Overall(us)|Compute(us)|Pure Comm.(us)|Overlap(%)" 8 osu_ibcast -m 8:8 -k rotate
check "-M cuts the sizes, and says so" eval 'columns "# Size|Avg Latency(us)" "256 512" osu_alltoall -m 256:4096 -M 1024 &&
    grep -q "leaves out alltoall on 2 ranks from 1 KiB" err'
check "--format osu gives reduce_scatter's whole vector" columns "# Size|Avg Latency(us)" 16 reduce_scatter -m 8:8 --format osu
run planted PLANT_NS=2000000 2 osu_bcast -m 8:8 -i 3
check "its times are in microseconds" awk '$1 == 8 { us = $2 } END { exit !(us >= 2000 && us < 1e6) }' out

misuse() {
    pattern=$1
    shift
    check "$* is refused, once" refuses 2 "$pattern" mpi 2 "$wtime" bench "$@"
}
misuse "--root does not apply to pingpong" pingpong --root 1
misuse "--in-place does not apply to bcast" bcast --in-place
misuse "--window does not apply to allreduce" allreduce --window 8
misuse "need --format osu" allreduce -f bcast
misuse "-npmin is IMB's flag; here, use --ranks" allreduce -npmin 2
misuse "Uniband is IMB's name" Uniband
misuse "OSU's -s fence cannot be had" osu_put_latency -s fence
misuse "has ranks for 1" bandwidth --pairs 2
finish
