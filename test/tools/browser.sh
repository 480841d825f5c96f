#!/bin/sh
# The pages of wtime report, in a real browser. This makes them, and pages.py looks at them.
. "$srcdir/test/support/tap.sh"
need linux command jq chromium python3 pdftotext
cp "$top_srcdir"/test/samples/*.json .
chmod u+w ./*.json

page() {
    name=$1
    shift
    "$wtime" report -o "$name.html" "$@"
}

for name in profile history bench health tune compare info; do page $name $name.json; done
page stuck hung.rank*.json
page part history.json --from 1ms

awk -v ranks=4096 -v from=0.6 -f "$top_srcdir/test/support/large_profile.awk"
page large large.rank*.json
rm large.rank*.json

# Of 200 ranks, rank 150 has aborted.
jq -c '. as $part | range(200) as $rank | $part | .size = 200 | .ranks[0] |= (.rank = $rank |
    .ended = if $rank == 150 then "MPI_Abort" else "SIGTERM" end | .in_call = if $rank == 150 then "MPI_Abort" else "MPI_Barrier" end)' \
    killed.rank1.json | awk '{ file = "many.rank" (NR - 1) ".json"; print >file; close(file) }'
page killed many.rank*.json

# One rank waits 110 ms for rank 1 and two wait 1.5 ms, 104 ms of all that at one site. Rank 1 waits 3 us.
jq '.size = 4 | .ranks = [range(4) as $rank | .ranks[0] | .rank = $rank | .wait_s = [0.11, 3e-6, 0.0015, 0.0015][$rank] |
        .caused_wait_s = [3e-6, 0.113, 0, 0][$rank] | .waited_for = [if $rank == 1 then 0 else 1 end] | .waited_s = [.wait_s]] |
    .blame = [(.blame[0] | .wait_s = 0.104), (.blame[0] | .wait_s = 0.009 | .name = "MPI_Barrier")]' profile.json >uneven.json
page uneven uneven.json
jq '.ranks |= map(.wait_s = 0 | .caused_wait_s = 0 | .waited_for = [1 - .rank] | .waited_s = [3e-6]) | .blame = []' profile.json >quiet.json
page quiet quiet.json

jq '(.regions[0].name, .command[0], .label, .ranks[].host, .sites[].location, .blame[].location) =
    "</script></title><!--<script>window.planted=1</script><img src=x>\"&amp;\u2028"' history.json >awkward.json
jq '(.label, .results[].collective) = "</script><img src=x>"' bench.json >awkward_bench.json
page awkward awkward.json awkward_bench.json bench.json

# Times and sizes of all magnitudes, with exact ties among them.
jq '.calls = [range(400) as $i | .calls[0] | .name = "call\($i)" | del(.sizes) | .bytes = ($i * $i * $i * 131 + $i * 64) |
    .time_s = (if $i < 200 then pow(1.15; $i) * 1e-9 else ($i - 199) * 0.625 end) | .wait_s = $i / 8000]' profile.json >numbers.json
page numbers numbers.json --section calls
"$wtime" report numbers.json --section calls >numbers.txt

for number in 1 2 3 4 5 6 7 8; do
    jq --argjson n $number '.mpi_library = "MPI \($n)" | .results |= map((if .collective == "allreduce" then $n else 1 / $n end) as $by |
        (.median_s, .ci_low_s, .ci_high_s) *= $by)' bench.json >b$number.json
done
page two b1.json b3.json
page eight b?.json

jq '.ranks[] |= (.wall_s /= 2 | .mpi_s /= 4 | .wait_s /= 4)' history.json >after.json
jq '.ranks += (.ranks | map(.rank += 2)) | .size = 4' history.json >wider.json
"$wtime" compare -o edit.html history.json after.json 2>/dev/null
"$wtime" compare -o scaling.html history.json wider.json

adopt pages timeout 900 python3 -B "$top_srcdir/test/tools/pages.py"
finish
