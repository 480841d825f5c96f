# by_rank.sh COMMAND... -- COMMAND...: rank 0 runs the first, rank 1 the second, and so on; later
# ranks run the last. It stands in for the launchers' `A : B`, on which some versions crash.
rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PMIX_RANK:-$SLURM_PROCID}}}
last=0
for word; do
    test "$word" != -- || last=$((last + 1))
done
test "$rank" -le $last || rank=$last
at=0
for word; do
    shift
    if test "$word" = --; then
        at=$((at + 1))
    elif test $at -eq "$rank"; then
        set -- "$@" "$word"
    fi
done
exec "$@"
