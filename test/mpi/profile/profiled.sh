# Sourced by the profiler's tests.
. "$srcdir/test/support/tap.sh"
need linux profile command jq
here=$top_srcdir/test/mpi/profile

# profiled RANKS COMMAND...: leaves p.json.
profiled() {
    ranks=$1
    shift
    rm -f p.json p.*.json
    run mpi $ranks "$wtime" profile -o p.json "$@"
}

# calls_are "NAME COUNT BYTES, ...": in p.json, these calls and no others but MPI_Finalize.
calls_are() {
    got=$(jq -r '[.calls[] | select(.name != "MPI_Finalize") | "\(.name[4:]) \(.count) \(.bytes)"] | sort | join(", ")' p.json)
    echo "got $got"
    test "$got" = "$(echo $1)"
}
