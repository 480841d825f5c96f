#!/bin/sh
# What a profile records of its job; and failures while reporting, which must not reach the program.
. "$srcdir/test/mpi/profile/profiled.sh"
compile_mpi -o limited "$here/limited.c" -L"$libs" -Wl,-rpath,"$libs" -lwtime
export TMPDIR=$scratch

is_unharmed() {
    test $status -eq 0 && test "$(cat out)" = done
}

UCX_RNDV_THRESH=8k UCX_AUTH_KEY=hidden MY_PASSWORD=hidden SLURM_JOB_ID=4711 run mpi 2 taskset -c "$(first_core)" \
    "$wtime" profile --label '<b>"a" run' -o 'p-%j-%8j-%%-%q.json' ./limited children
file=p-4711-00004711-%-%q.json
check "the program has no child of ours, and no signal from one" is_unharmed
check "-o takes the job's id; the file has it, the label, the hosts and the binding" holds $file "
    .job_id == \"4711\" and .label == \"<b>\\\"a\\\" run\" and
    (.ranks | map([.host, .binding]) | unique) == [[\"$(uname -n)\", \"$(first_core)\"]]"
check "  and the MPI's tuning, but no other variable, and nothing of the launcher's own" eval '
    holds $file ".mpi_variables | .UCX_RNDV_THRESH == \"8k\" and (keys | all(test(\"orte|PATH|HOSTNAME\") | not))" &&
    ! grep hidden $file'
run "$wtime" report --format html $file
check "  the page shows the label as text" grep -q '&lt;b&gt;&quot;a&quot; run &middot; job 4711' out
profiled 2 --quiet --timeline t.json ./limited children
check "--quiet says nothing" eval 'test ! -s err && holds p.json .complete && holds t.json .global_clock'
check "an empty label" refuses 2 "1 to 255 bytes" "$wtime" profile --label '' true

profiled 2 ./limited memory 20000 250
check "20,000 regions with 250 MB to spare" eval 'is_unharmed && holds p.json ".complete and (.regions | length) == 20000"'
profiled 2 ./limited memory 20000 0
check "  and with none: the program is unharmed, and no region is lost" eval '
    is_unharmed && run "$wtime" report --format csv --section regions p.*json && test "$(wc -l <out)" -eq 20001'

profiled 2 --timeline t.json ./limited file 256
check "a limit on the size of files: the program is unharmed, and the loss is stated" eval '
    is_unharmed && grep -q "^Calls" err && grep -q "p.json: File too large; the profile is lost" err && ! ls p.*json *.part'

# A copy of the libraries, whose reporter dies.
mkdir -p lib/wtime-mpi
cp -P "$libs"/libwtime*.so* "$libs/wtime" lib
cp -R "$libs/wtime-mpi/$part" lib/wtime-mpi
printf '#!/bin/sh\nkill -KILL $$\n' >lib/wtime-mpi/wtime
chmod +x lib/wtime-mpi/wtime
for fate in "has failed" "cannot start"; do
    wtime=lib/wtime profiled 2 ./limited memory 5000 -1
    check "a reporter that $fate: each rank leaves its own figures" eval '
        is_unharmed && grep -q "$fate.*each rank leaves a file" err &&
        run "$wtime" report p.rank0.json p.rank1.json && grep -q "^2 ranks" out && grep -q "^Regions (500 of 5000)" out'
    rm -f lib/wtime-mpi/wtime
done

profiled 1 --quiet ./limited memory 600000 -1
check "wtime reads the 600,000 regions that it has written" \
    eval 'is_unharmed && run "$wtime" report p.json && grep -q "^Regions (500 of 600000)" out'
finish
