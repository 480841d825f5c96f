#!/bin/sh
# wtime tune, under each MPI that this build has a part for.
. "$srcdir/test/support/tap.sh"
need linux mpi command shared jq
here=$top_srcdir/test/mpi/bench

check "no file" refuses 2 "name the file" mpi 2 "$wtime" tune
check "a collective that cannot be tuned" refuses 2 "gatherv cannot be tuned; these can: barrier" mpi 2 "$wtime" tune gatherv -o x
check "one rank" refuses 2 "nothing to tune" mpi 1 "$wtime" tune -o x

# tune RANKS "VARIABLE=VALUE..." ARGUMENT...: leaves t.json.
tune() {
    ranks=$1 variables=$2
    shift 2
    run mpi $ranks env $variables "$wtime" tune --mpi "$name" -o "it's tuned" --format json "$@" && cp out t.json
}

# tuned COMMAND...: after the line that tune printed.
tuned() (
    eval "$(jq -r .use t.json)" && "$@"
)

gains() {
    test $status -eq 0 && holds t.json '.results[0].ratio_high < 0.7' || return
    bench="$MPIEXEC -n 2 $wtime bench --mpi $name bcast -m $slow_size, -i 180"
    env $leaks_ignored "$wtime" compare --launches 3 --format json "env $slow $bench" "export $slow; $(jq -r .use t.json); $bench" >c.json &&
        holds c.json '.results[0].ratio < 0.7'
}

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    compile_mpi -shared -fPIC -o favour.so "$here/favour.c"
    compile_mpi -o ordered "$here/ordered.c"
    if is_open_mpi; then
        slow_size=16k
        slow="OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=3 OMPI_MCA_coll_tuned_bcast_algorithm_segmentsize=64"
        favoured=ring favour="FAVOURED_VARIABLE=coll_tuned_allreduce_algorithm FAVOURED_VALUE=4"
    else
        slow_size=8
        slow="MPIR_CVAR_BCAST_INTRA_ALGORITHM=nb"
        favoured=reduce_scatter_allgather favour="FAVOURED_VARIABLE=MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM FAVOURED_VALUE=4"
        # MPICH 5 has one more algorithm before it.
        case $name in mpich-4*) ;; *) favour=${favour%4}5 ;; esac
    fi
    favour="LD_PRELOAD=./favour.so $favour"

    timed tune 2 "$slow" bcast -m $slow_size,
    check_timed "$name: from a bad default it finds the gain, and compare sees it" gains

    timed tune 2 "$favour FAVOURED_WRONG=1" allreduce -m 16k, --commutative --time 2ms
    check_timed "  a winner that gives wrong results is not used" holds t.json \
        "all(.results[]; .algorithm == null) and any(.notes[]; test(\"$favoured gives wrong results\"))"

    timed tune 2 "$favour" allreduce -m 16k, --commutative --time 2ms
    check "  it leaves no work in progress" eval '! ls ./*.partial*'
    check_timed "  the algorithm that was made to win does" holds t.json ".results[0].algorithm == \"$favoured\""
    check "  the MPI takes the file, and its results are right" run tuned mpi 2 "$wtime" bench --mpi "$name" blocking -m 8,16k,64k -c -i 1 -x 0 --in-place
    if is_open_mpi; then
        # A ring reorders, which shows exactly where it is used.
        check "  it holds for that size alone" prints "right right wrong right right right " tuned mpi 2 ./ordered
        check "  and for that number of ranks" prints "right right right right right right " tuned mpi 3 ./ordered
        tune 2 "$favour" allreduce -m 16k, --time 2ms
    fi
    check "  a reduction that does not commute stays right" prints "right right right right right right " tuned mpi 2 ./ordered
done
check "report shows the result again" eval 'run "$wtime" report t.json && grep -q "^export " out'
finish
