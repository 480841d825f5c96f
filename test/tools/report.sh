#!/bin/sh
# wtime report, on the kept samples of each format and on damaged copies of them.
. "$srcdir/test/support/tap.sh"
need linux command jq iconv
cp "$top_srcdir"/test/samples/*.json .
chmod u+w ./*.json

# shows FILES PATTERN...
shows() {
    run "$wtime" report $1 || return
    shift
    for pattern; do grep -q -E "$pattern" out || { echo "lacks $pattern" && return 1; }; done
}

check "format 1: a bench result opens, whole" eval '
    run "$wtime" report --format csv bench.json &&
    test "$(sed 1d out | cut -d , -f 1-3)" = "$(jq -r ".results[] | \"\(.collective),\(.ranks),\(.bytes)\"" bench.json)"'
check "format 1: a profile opens, with the finding that it was saved with" \
    shows profile.json "^$(jq -r .finding profile.json)$" '^MPI_Allreduce +200 ' '^  solve +200 '
check "  and says that its waiting is that in collectives" shows profile.json 'waiting covers blocking collectives only' 'waiting in collectives$'
check "  with its columns of CSV where they were" eval 'run "$wtime" report --format csv --section sites profile.json &&
    head -n 1 out | grep -q "^name,count,time_s,wait_s,bytes,usual_bytes,max_s,location,function,callers,file,line,"'
check "the snapshots of a rank that did not finish are analysed" shows unfinished.rank0.json '^MPI_Recv +1 +300 us +200 us '
check "format 1: a killed job's files merge" shows "killed.rank1.json killed.rank0.json" \
    '^the job did not finish: rank 1 was ended by MPI_Abort' '0 +SIGTERM +MPI_Recv ' '^MPI_Barrier +20 '
check "format 1: a comparison opens, whole" eval '
    run "$wtime" report --format csv compare.json &&
    test "$(sed 1d out | cut -d , -f 1-3,6,9)" = "$(jq -r ".results[] | \"\(.collective),\(.ranks),\(.bytes),\(.ratio),\(.verdict)\"" compare.json)"'
check "format 1: so does a check of hosts" shows health.json '^host2 +1 .* 121 ' '^host3: its link to host4 ' '^Suspect: .*host7\. '
check "format 1: and a tuning" eval 'run "$wtime" report --format csv tune.json && test "$(sed 1d out | cut -d , -f 1-3 | xargs)" = "allreduce,2,8 allreduce,2,65536"'
check "format 1: so does what wtime info found" shows info.json '^  in use +tsc$' '^  reads +309888$' \
    '^  hypervisor vendor +KVM$' '^thread CPU time +398 ns +400 ns$' '^vm +0 +0 +0.000 +50.0 ns$'
check "a job that hung is explained from its files alone" shows hung.json \
    '^the job is stuck in a cycle of 2 ranks: rank 0 waits in MPI_Waitall .* from rank 1 with tag 8 '
for sample in bench profile compare scaling info killed.rank0 unfinished.rank0 hung.rank0 history; do
    check "format 1: no field of $sample.json is lost on the way through its records" eval '
        run "$programs/tools/rewrite" $sample.json && jq -e --slurpfile new out "
            [paths(scalars) as \$path | getpath(\$path) as \$old | (\$new[0] | getpath(\$path)) == \$old] |
            length > 50 and all" $sample.json'
done
for section in calls sites ranks regions blame; do
    run "$wtime" report --format csv --section $section profile.json
    check "its $section as CSV" test "$(($(wc -l <out) - 1))" -eq "$(jq ".$section | length" profile.json)"
done
cp bench.json other.json
check "several bench results share a table" shows "bench.json other.json" '^bench.json +allreduce' '^other.json +allreduce'

# same_report COMMAND...: it rewrites the profile, from standard input to standard output.
same_report() {
    "$@" <profile.json >saved.json && run "$wtime" report saved.json && cmp clean out
}
"$wtime" report profile.json >clean
check "re-indented" same_report jq --tab .
check "on one line, with sorted keys" same_report jq -c -S .
check "with CRLF line ends" same_report sed 's/$/\r/'
check "with a byte-order mark" same_report sed '1s/^/\xef\xbb\xbf/'
check "as UTF-16" same_report iconv -f UTF-8 -t UTF-16

# rejects PATTERN COMMAND...
rejects() {
    message=$1
    shift
    "$@" <profile.json >bad.json
    refuses 1 "bad.json: .*$message" "$wtime" report bad.json
}
check "cut short" rejects "cut short" head -c 900
check "empty" rejects "empty" true
check "not JSON" rejects "not a result in JSON" sed 1d
check "broken in the middle" rejects "line 3" sed '3s/:/;/'
check "two results in one file" rejects "text follows" sed '$s/$/{}/'
check "a later format" rejects "format 2, from a later wtime" jq '.format = 2'
check "another kind" rejects 'kind is "timeline"' jq '.kind = "timeline"'
check "somebody else's JSON" rejects "not a wtime result" jq 'del(.format)'
check "a field of the wrong type" rejects 'calls.0..count is not a number' jq '.calls[0].count = "many"'
check "nested too deeply" rejects "too deep" jq 'reduce range(40) as $i (.; {x: .})'
truncate -s 4097M huge.json
check "too large" refuses 1 "larger than the limit of 4 GiB" "$wtime" report huge.json
check "an endless stream" refuses 1 "not a result in JSON" "$wtime" report /dev/zero
check "a folder" refuses 1 "Is a directory" "$wtime" report .
check "a rank given twice" refuses 1 "rank 0 has been given" "$wtime" report killed.rank0.json killed.rank0.json
check "no file" refuses 2 "name a result file" "$wtime" report
check "writing over its own input" refuses 2 "would overwrite" "$wtime" report bench.json --format csv -o ./bench.json
check "a full disk" refuses 1 "No space" "$wtime" report profile.json --format html -o /dev/full

echo earlier >kept.html
check "a write that fails half way is an error, and leaves the earlier file" eval '
    refuses 1 "cannot write" sh -c "trap \"\" XFSZ; ulimit -f 4; exec \"\$0\" report profile.json -o kept.html" "$wtime" &&
    test "$(cat kept.html*)" = earlier'

jq '(.regions[1].name, .command[0], .sites[0].function, .ranks[0].host) = "=1,\"<img src=x>\nBYTE"' profile.json |
    LC_ALL=C sed 's/BYTE/\xff/' >awkward.json
check "users' text stays text: table" shows awkward.json '^  =1,"<img src=x>\\n\\xff '
check "CSV" eval 'shows "awkward.json --format csv --section regions" "^\"'"'"'=1,\"\"<img src=x>$" "^.xff\",1,"'
check "HTML" eval 'shows "awkward.json --format html" "=1,&quot;&lt;img src=x&gt;.n.xff" "u003cimg src=x>" && ! grep "<img" out'

# waits_at JQ-CONDITION: rank 0 waits for rank 1 at those of 100 instants.
waits_at() {
    jq ".history_s = 0.01 | .states = [{state: 0}, {state: 2, cause: 1}] | .ranks[] |= (.wall_s = 1 | .mpi_s = 0 | .wait_s = 0) |
        .ranks[0] |= (.mpi_s = 0.4 | .wait_s = 0.4 | .history = [range(100) | if $1 then 1 else 0 end]) |
        .ranks[1] |= (.caused_wait_s = 0.4 | .caused_computing_s = 0.4 | .history = [range(100) | 0])" history.json >when.json
}
check "waiting that begins late says when" eval 'waits_at ". >= 40 and . % 5 < 4" && shows when.json "worst from 400 ms to 990 ms"'
check "  and that of four equal steps does not" eval 'waits_at ". % 25 >= 15" && shows when.json "^rank 1 is slow" && ! grep worst out'

awk -v ranks=600 -f "$top_srcdir/test/support/large_profile.awk"
rm large.rank7.json large.rank8.json large.rank599.json
check "600 ranks, three of them missing" shows "large.rank*.json" \
    '^rank 34 is slow, which costs 23.1% of the run.* at solver.c:212\. It spends 23.0 s more than the others in solver\+0x1300, .* in region phase 3\. Balancing would win 23.1 s of 100 s' 'Missing ranks.*: 7-8, 599\.' '^Ranks \(32 of 597\)'
finish
