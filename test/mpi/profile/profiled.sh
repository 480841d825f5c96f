# Sourced by the profiler's tests.
. "$srcdir/test/support/tap.sh"
need linux profile command jq
here=$top_srcdir/test/mpi/profile

# profiled RANKS COMMAND...: leaves p.json.
profiled() {
    timed profile_afresh "$@"
}

profile_afresh() {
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

# line_of FILE WORD: "FILE:LINE", of the line whose comment is that word.
line_of() {
    echo "$1:$(grep -n -E "(/\\*|#) $2( \\*/)?\$" "$here/$1" | cut -d : -f 1)"
}

# shows PATTERN...: each is in what the last `run` printed.
shows() {
    for pattern; do grep -q -E -e "$pattern" out || return; done
}

# reports PATTERN...: about p.json, or the files that its ranks have left.
reports() {
    run "$wtime" report p.json && shows "$@"
}
