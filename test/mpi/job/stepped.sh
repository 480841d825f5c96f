# Sourced by the tests that run steps.c.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/hosts.sh"
need linux profile command jq
steps=$top_srcdir/test/mpi/job/steps.c
profile="$wtime profile --quiet -o p.json"
# Rank 0's process starts last, so that its own clock is behind.
printf '#!/bin/sh\nexec %s sh -c '\''sleep 0.3; exec "$@"'\'' - "$@" -- "$@"\n' "$by_rank" >staggered
chmod +x staggered

# launch COMMAND...: with no profile from before.
launch() {
    rm -f p.json p.*.json
    run "$@"
}

# is_whole RANKS [FILE]: the last launch ran well, said nothing, and left one profile with its waiting
# analysed, and nothing else. The time of joining is not in it. Where two busy hosts share a core, their
# clocks agree only roughly, and a part of the waiting is undecided.
is_whole() {
    test $status -eq 0 && grep -q "steps right" out && ! grep wtime err &&
        ! ls -d p.rank*.json .wtime-* 2>/dev/null &&
        holds "${2:-p.json}" ".complete and .waits_analysed and (.ranks | length) == $1 and
            .ranks[-1].caused_wait_s > 0 and .ranks[-1].caused_wait_s + ([.ranks[].undecided_s] | add) > 0.05 and
            (.calls[] | select(.name == \"MPI_Allreduce\") | .count) == 5 * $1"
}

has_one_clock() {
    test $status -eq 0 && test "$(cat out)" = "steps right
one clock" && ! grep wtime err
}
