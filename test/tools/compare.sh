#!/bin/sh
# wtime compare, on launches whose spread is made up and seeded, and on real ones.
. "$srcdir/test/support/tap.sh"
need linux command jq

# launches PREFIX SEED FACTOR: 12 files of 10 rows. A launch is up to 8% off, and each row 3% more.
launches() {
    awk -v prefix="$1" -v seed="$2" -v factor="$3" '
    function fraction() { return (seed = seed * 16807 % 2147483647) / 2147483647 - 0.5 }
    BEGIN {
        for (i = 0; i < 10; i++) fraction()
        for (launch = 0; launch < 12; launch++) {
            file = prefix launch ".json"
            luck = 1 + 0.16 * fraction()
            printf "{\n  \"format\": 1, \"kind\": \"bench\", \"results\": [" >file
            for (row = 1; row <= 10; row++) {
                median = row * 1e-6 * luck * (1 + 0.06 * fraction()) * (row == 3 ? factor : 1)
                printf "%s{\"collective\": \"bcast\", \"bytes\": %d, \"ranks\": 2, \"samples\": 99, " \
                    "\"median_s\": %g, \"ci_low_s\": %g, \"ci_high_s\": %g}",
                    (row > 1 ? "," : ""), row, median, median * 0.99, median * 1.01 >file
            }
            printf "]\n}\n" >file
            close(file)
        }
    }'
}

alarms=0 found=0
for try in $(seq 20); do
    launches a $((try * 7919)) 1
    launches b $((try * 104729)) 1
    launches c $((try * 15485863)) 1.2
    "$wtime" compare 'a*.json' 'b*.json' | grep -q -E 'slower|faster' && alarms=$((alarms + 1))
    "$wtime" compare 'a*.json' 'c*.json' | grep -q ' 3 B .*slower' && found=$((found + 1))
done
check "equal sides differ in at most 1 of 20 tries ($alarms)" test $alarms -le 1
check "a slowdown of 20% in one row is found ($found of 20)" test $found -ge 19

run "$wtime" compare --format json 'c*.json' 'a*.json'
check "the other way round it is faster, with an interval around the ratio" holds out '
    .results[2] | .verdict == "faster" and .ratio_low < 1 / 1.2 and 1 / 1.2 < .ratio_high'
check "--fail-if-slower fails on a regression" \
    refuses 1 "slower in 1 of 10" "$wtime" compare --fail-if-slower 'a*.json' 'c*.json'
check "and not on a gain" run "$wtime" compare --fail-if-slower 'c*.json' 'a*.json'
check "nor below the threshold" run "$wtime" compare --fail-if-slower --threshold 50% 'a*.json' 'c*.json'
check "single files are given a spread, which is said" refuses 0 "spread of 10%" "$wtime" compare a0.json a1.json
mkdir "my runs"
for launch in 1 2; do
    jq '.clock.tick_s = 2e-8 | .results[] |= (.median_s = 3e-8)' a0.json >"my runs/tied-a$launch.json"
    jq '.clock.tick_s = 2e-8 | .results[] |= (.median_s = 4e-8)' a0.json >"my runs/tied-b$launch.json"
done
run "$wtime" compare --format json 'my runs/tied-a*.json' 'my runs/tied-b*.json'
check "medians that tie, a tick apart, are no difference" holds out 'all(.results[]; .verdict == "no clear difference")'
jq '.complete = false' a0.json >cut.json
check "an unfinished run cannot pass a CI job" \
    refuses 4 "could not run: cut.json is from a run that did not finish" "$wtime" compare --fail-if-slower 'a*.json' cut.json
jq 'del(.results[4])' a0.json >fewer.json
check "nor can one that lacks a row" \
    refuses 4 "B lacks 1 of A's rows, such as bcast of 5 B" "$wtime" compare --fail-if-slower 'a*.json' fewer.json
check "  though it may have more" run "$wtime" compare --fail-if-slower fewer.json 'a*.json'
check "nor a command that fails" refuses 4 "'false' failed" "$wtime" compare --fail-if-slower false false

# scaled PREFIX FACTOR...: a launch for each.
scaled() {
    prefix=$1
    shift
    for factor; do
        jq "(.results[] | .median_s, .ci_low_s, .ci_high_s) *= $factor" a0.json >$prefix-$factor.json
    done
}
scaled x 1 1.02 6
scaled y 35 35.5 36
scaled z 1.01 1.03 50
scaled w 0.99 1 1.01
check "three launches, one disturbed, do not hide a slowdown of 35 times" \
    refuses 1 "slower in 10 of 10" "$wtime" compare --fail-if-slower 'x-*.json' 'y-*.json'
check "where they might, it cannot tell" refuses 3 "cannot tell: in 10 of 10 rows" \
    "$wtime" compare --fail-if-slower --format json 'z-*.json' 'y-*.json'
check "  and its file says that" holds out '.gate == "cannot tell" and .results[0].verdict == "cannot tell"'
check "three steady launches pass" run "$wtime" compare --fail-if-slower 'w-*.json' 'w-*.json'
check "  unless the margin is finer than they are" \
    refuses 3 "more than 1%" "$wtime" compare --fail-if-slower --threshold 1% --margin 1% 'w-*.json' 'w-*.json'
cp a1.json kept
check "-o does not overwrite a file that a pattern matches" eval 'refuses 2 "would overwrite" "$wtime" compare "a*.json" b2.json -o a1.json &&
    cmp a1.json kept'

# Labels as srun -l and mpirun --tag-output write them, on lines that they have broken up.
cat >labelled <<'END'
#!/bin/sh
echo " 1: another rank's line"
fold -w 100 a0.json | sed 's/^/ 0: /; 4s/$/\n 1: and one more/'
END
printf '#!/bin/sh\nsed "s/^/[1,0]<stdout>:/; s/.\\{200\\}/&[1,0]<stdout>:/g" a0.json\n' >tagged
chmod +x labelled tagged
run "$wtime" compare --launches 2 --format json ./labelled ./tagged
check "a launcher's labels make no difference" holds out '(.results | length) == 10 and all(.results[]; .ratio == 1)'

cat >job <<'END'
#!/bin/sh
printf %s "$1" >>order
echo "a launcher's {banner}"
cat "$1$(($(wc -c <order) % 12)).json"
echo "and its farewell"
END
chmod +x job
run "$wtime" compare --launches 4 --format csv './job a' './job b'
check "commands are launched in turn, ABBA" test "$(cat order)" = abbaabba -a "$(wc -l <out)" -eq 11

check "one operand" refuses 2 "two commands" "$wtime" compare a0.json
check "one launch" refuses 2 "from 2 to" "$wtime" compare --launches 1 a b
check "a missing file" refuses 1 "none.json: No such file" "$wtime" compare a0.json none.json
check "a command that fails" refuses 1 "'false' failed with status 1" "$wtime" compare false false
check "a command that is no bench" refuses 1 "printed no result" "$wtime" compare true true

if test "$has_mpi" = yes; then
    compile_mpi -shared -fPIC -o planted.so "$top_srcdir/test/mpi/bench/planted.c"
    export $leaks_ignored
    bench="$wtime bench allreduce -m 8, -i 50"
    check "real launches: a planted slowdown is found" refuses 1 "slower in 1 of 1" \
        "$wtime" compare --fail-if-slower --launches 4 "$MPIEXEC -n 1 $bench" \
        "$MPIEXEC -n 1 env LD_PRELOAD=./planted.so PLANT_NS=500000 $bench"
fi
finish
