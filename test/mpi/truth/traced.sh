# Sourced by the tests that hold the profiler against an exact trace of the same run.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/hosts.sh"
need linux profile command jq
here=$top_srcdir/test/mpi/truth
$CC -O2 -I"$top_srcdir" -o judge "$here/judge.c"
profile="$wtime profile --quiet -o p.json"
# The script keeps whatever else is preloaded.
printf '#!/bin/sh\nLD_PRELOAD="$LD_PRELOAD:%s/tracer.so" exec "$@"\n' "$scratch" >with_tracer
chmod +x with_tracer

build_tracer() {
    $MPICC -O2 -D_GNU_SOURCE -I"$top_srcdir" -shared -fPIC -o tracer.so "$here/tracer.c"
}

# traced COMMAND...: which has ./with_tracer in it.
traced() {
    timed trace_afresh "$@"
}

trace_afresh() {
    rm -f p.*json trace.*
    run "$@"
}

# is_true [JQ-EXPRESSION]: the share of waiting and each rank's share of the blame, both of all the ranks'
# time, are within 2 points of the trace's; and the expression holds.
is_true() {
    test $status -eq 0 && ./judge "$(jq .size p.json)" >truth.json &&
        jq -c --slurpfile truth truth.json '$truth[0] as $true | ([.ranks[].wall_s] | add / 100) as $point |
            {true: ($true.wait_s | add / $point), found: ([.ranks[].wait_s] | add / $point),
             undecided: ([.ranks[].undecided_s] | add / $point),
             blame_off: ([.ranks[] | .caused_wait_s - $true.caused_s[.rank] | fabs] | max / $point), finding}' p.json >points.json &&
        cat points.json && cat points.json >>all-points && holds points.json '(.true - .found | fabs) <= 2 and .blame_off <= 2' &&
        jq -e "${1:-true}" p.json
}

# is_true_of KIND RANKS: and the finding is of that kind, and blames those ranks.
is_true_of() {
    is_true ".finding_kind == \"$1\" and (.blamed_ranks // []) == [$2]"
}

show_points() {
    sed 's/^/# /' all-points
}
