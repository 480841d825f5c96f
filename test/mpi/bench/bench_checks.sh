#!/bin/sh
# wtime bench -c passes what is right and catches what is wrong.
. "$srcdir/test/support/tap.sh"
need linux mpi command shared jq
compile_mpi -shared -fPIC -o planted.so "$top_srcdir/test/mpi/bench/planted.c"

# passes RANKS ROWS ARGUMENT...
passes() {
    ranks=$1 rows=$2
    shift 2
    run mpi $ranks "$wtime" bench -c -i 2 -x 0 --format json "$@" &&
        holds out ".complete and (.results | length) == $rows and all(.results[]; .median_s > 0)"
}

check "1 rank" passes 1 66 blocking nonblocking -m 8,4k
check "2 ranks" passes 2 68 blocking nonblocking pingpong -m 8,64k
if $MPIEXEC --version | grep -q 'Version: *4\.0'; then
    skip "the persistent forms" "MPICH 4.0's really are wrong: they send what the buffer held at _init"
else
    check "the persistent forms" passes 2 33 persistent -m 8,64k
fi
check "3 ranks, another root and type" passes 3 34 blocking nonblocking -m 24, --root 2 --datatype double
check "8 ranks" passes 8 4 barrier gatherv alltoallw scan -m 16:16
for op in prod min max band bor bxor; do
    check "$op" passes 2 2 allreduce reduce_scatter -m 64:64 --op MPI_$op -T long
done

for name in bcast gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv alltoallw \
    reduce allreduce reduce_scatter reduce_scatter_block scan exscan; do
    check "a wrong $name is caught" refuses 1 "$name of 64 bytes gave rank . wrong data" \
        mpi 2 env LD_PRELOAD=./planted.so PLANT_WRONG=1 "$wtime" bench $name -c -m 64:64
done

echo earlier >kept.json
run mpi 2 env LD_PRELOAD=./planted.so PLANT_WRONG=1 "$wtime" bench barrier bcast -c -o kept.json
check "a failed run leaves an earlier file alone" test "$(cat kept.json)" = earlier
check "and its finished rows beside it" \
    holds kept.json.partial '(.complete | not) and (.results | map(.collective)) == ["barrier"]'
finish
