#!/bin/sh
# wtime compare on profiles: before and after, and scaling.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/applications.sh"
need linux command jq
cp "$top_srcdir"/test/samples/history.json "$top_srcdir"/test/samples/bench.json .

# made_up NAME RANKS RUN-SECONDS WAIT-SECONDS
made_up() {
    jq --argjson n $2 --argjson run $3 --argjson wait $4 '.size = $n |
        .ranks = [range($n) as $rank | .ranks[0] | .rank = $rank | .wall_s = $run | .mpi_s = $wait | .wait_s = $wait | .undecided_s = 0] |
        .sites = [.sites[0] | .time_s = $n * $wait | .wait_s = .time_s]' history.json >$1.json
}

# compares JQ-EXPRESSION ARGUMENT...: leaves c.json.
compares() {
    expression=$1
    shift
    run "$wtime" compare -o c.json "$@" && holds c.json "def near(\$to): (. - \$to | fabs) < 1e-6;
        def row(\$name): first(.changes[] | select(.name | startswith(\$name))); $expression"
}

made_up a 2 10 4
made_up b 2 6 0.5
made_up a_bit 2 9.5 3.5
check "before and after" compares '.results[0].verdict == "faster" and (row("run time").change_s | near(-4)) and
    (row("waiting").change_s | near(-3.5)) and (row("outside").change_s | near(-0.5)) and (row("MPI_").b_wait_s | near(0.5)) and
    (.finding | test("^B is faster: it ran 6.00 s against 10.0 s, which is 4.00 s .40.0%. less. A rank spends 3.50 s less waiting, above all in MPI_.*from 60.0% to 91.7%"))' a.json b.json
run "$wtime" compare a.json b.json && mv out direct
check "a saved comparison reads the same" eval 'run "$wtime" report c.json && cmp out direct && grep -q "^Call sites" out'
check "one launch each cannot show a small change" compares '.finding | test("^there is no clear difference: B ran 9.50 s")' a.json a_bit.json
for launch in 1 2 3; do
    made_up old$launch 2 10.0$launch 4
    made_up new$launch 2 9.5$launch 3.5
done
check "  but several can" compares '.results[0].verdict == "faster" and .runs[1].launches == 3 and (.runs[1].run_s | near(9.52))' 'old?.json' 'new?.json'
check "the gate" refuses 1 "B is slower" "$wtime" compare --fail-if-slower b.json a.json
check "a profile of 0.1 has no waiting to compare" compares 'row("waiting").a_s == null and row("in MPI").a_s > 0' "$top_srcdir/test/samples/profile.json" b.json
check "CSV" eval 'run "$wtime" compare --format csv a.json b.json && grep -q "^total,-4,10,6,.*,run time," out'

made_up n2 2 8 0
made_up n4 4 4.5 0.5
made_up n8 8 4 2
check "scaling, whatever the order of the files" compares '(.runs | map([.ranks, .scaling_efficiency * 1000 | round])) == [[2, 1000], [4, 889], [8, 500]] and
    (.finding | test("from 2 to 8 ranks the run is 2.00 times.* at 8 ranks. Of the 2.00 s lost .* waiting, above all in MPI_"))' n8.json n2.json n4.json
check "  weak scaling, from one pattern" compares '.scaling == "weak" and (.runs[2].scaling_efficiency | near(2))' --weak 'n?.json'

# Rank 0's excess in solve shrinks just as it should. What is lost is waiting for io, which is new.
jq '.regions = [{name: "solve", depth: 0, count: 2, total_s: 12, rank_max_s: 8}]' n2.json >with2.json
jq '.regions = [{name: "solve", depth: 0, count: 8, total_s: 12, rank_max_s: 2}, {name: "io", depth: 0, count: 1, total_s: 2.4, rank_max_s: 2.4}]' \
    n8.json >with8.json
check "  the code that is named is what has grown uneven" compares '(.finding | test("for uneven work in io$")) and
    (row("io").most_change_s | near(2.4))' with2.json with8.json
jq '.states += [{state: 4}]' b.json >paused.json
check "a run that was paused says so" compares '.finding | test("B was paused for a time")' a.json paused.json

jq '.complete = false' a.json >killed.json
check "a job that did not finish" refuses 1 "killed.json is not the profile of a whole job" "$wtime" compare a.json killed.json
check "two kinds" refuses 1 "of the kind profile, and bench.json of the kind bench" "$wtime" compare a.json bench.json
check "three profiles of one size" refuses 2 "just A and B" "$wtime" compare old?.json
check "two studies of scaling" refuses 2 "overlap" "$wtime" compare 'n?.json' 'n[24].json'
check "the gate takes no study of scaling" refuses 4 "numbers of ranks" "$wtime" compare --fail-if-slower n2.json n4.json

test "$has_profile" = yes || finish
link="-L$libs -Wl,-rpath,$libs -lwtime"
compile_mpi -o before "$top_srcdir/test/tools/edited.c" $link
compile_mpi -o after -DEDITED "$top_srcdir/test/tools/edited.c" $link

# profiled NAME RANKS COMMAND...
profiled() {
    name=$1 ranks=$2
    shift 2
    run mpi $ranks "$wtime" profile --quiet -o $name.json "$@"
}

edit() {
    profiled before 2 ./before && profiled after 2 ./after
}
timed edit
check_timed "a real edit: the gain, and the estimate of it" compares '.results[0].verdict == "faster" and
    (.runs[0].gain_s / (.runs[0].run_s - .runs[1].run_s) - 1 | fabs) < 0.25 and
    (row("solve") | .a_most_s > 0.75 and .b_most_s < 0.5)' before.json after.json
if holds before.json 'any(.sites[]; .line)' >/dev/null; then
    check "  sites are matched across the rebuild, though a new one has an old one's line" holds c.json '
        [.changes[] | select(.name | startswith("MPI_Allreduce")) | [(.name | capture("c:(?<line>[0-9]+)").line), .was[-3:], .a_count, .b_count]] | sort ==
        [["100", null, 0, 20], ["105", "100", 20, 20], ["107", "102", 20, 20]]'
else
    skip "  sites are matched across the rebuild" "this build has no libdw"
fi

scale() {
    for size in 1 2 4; do profiled scale$size $size ./before shared || return; done
}
timed scale
check_timed "a real serial part stops the scaling, as Amdahl's law says" compares '(.runs[2].speedup / 2.5 - 1 | fabs) < 0.1 and
    (.finding | test("at 4 ranks. Of the .* waiting, above all in MPI_Barrier .*, for uneven work in (work|set-up)"))' 'scale?.json'

if have_lammps && is_open_mpi && test "$(nproc)" -ge 2; then
    lammps_slab 400
    sed 's/^run/balance 1.0 shift x 20 1.0\nrun/' in.slab >in.balanced
    balance() {
        for input in slab balanced; do profiled $input 2 lmp -in in.$input -log none || return; done
    }
    timed balance
    check_timed "LAMMPS, balanced, waits less" compares 'row("waiting").change_s < 0 and .runs[1].load_balance > .runs[0].load_balance' slab.json balanced.json
else
    skip "LAMMPS, balanced" "it needs LAMMPS, its MPI and two cores"
fi
finish
