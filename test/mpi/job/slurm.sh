#!/bin/sh
# Under a real Slurm of two nodes, with no option.
. "$srcdir/test/mpi/job/stepped.sh"
. "$top_srcdir/test/support/applications.sh"
. "$top_srcdir/test/support/slurm.sh"
. "$top_srcdir/test/mpi/profile/hung.sh"
slurm_up || skip_all "$slurm_why"
check "Slurm has two idle nodes" slurm_is_ready
slurm_is_ready >/dev/null || finish

is_quiet_and_whole() {
    is_whole "$@" && ! grep . err
}

# batch COMMAND: leaves its output in out and err.
batch() {
    printf '#!/bin/sh\n%s\n' "$1" >job.sh
    launch on_head sh -c 'job=$(sbatch --parsable -N 2 -n 2 -J "my/job" -o job.out -e job.err job.sh) &&
        while test -n "$(squeue -h -j $job)"; do sleep 0.1; done; cat job.out; cat job.err >&2'
}

# hangs_until RANKS COMMAND...: a job that hangs is explained; then the command ends it, given its id.
hangs_until() {
    printf '#!/bin/sh\nsrun --mpi=%s -N 2 -n %s -O nice -n 19 %s profile -o hung.json ./hanging wrong_tag\n' $own "$1" "$wtime" >job.sh
    shift
    rm -f hung.*
    ${WTIME_TEST_SOAK_S:+alone} eval 'job=$(on_head sbatch --parsable -N 2 -t 10 -o job.out job.sh) &&
        comes_to_say hung "$wrong_tag"'
    was_explained=$?
    on_head "$@$job"
    on_head sh -c "while test -n \"\$(squeue -h -j $job)\"; do sleep 0.2; done"
    test $was_explained -eq 0 && comes_to_say hung "$wrong_tag" && grep -q SIGTERM out
}

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    case $name in
    openmpi-*) own=pmix other=pmi2 ;;
    *) own=pmi2 other=none ;;
    esac
    compile_mpi -o steps "$steps"
    if ! run on_head srun --mpi=$own -N 2 -n 2 ./steps || test "$(grep -c steps out)" -ne 1; then
        skip "$name" "it does not run under this Slurm's --mpi=$own, even without wtime"
        continue
    fi

    launch on_head srun --mpi=$own -N 2 -n 4 $profile ./steps
    check "$name, srun --mpi=$own: one whole profile, and no banner" is_quiet_and_whole 4
    check "  with the job and the hosts" holds p.json \
        '(.job_id | test("^[0-9]+$")) and ([.ranks[].host] | unique) == ["host1", "host2"]'
    launch on_head srun --mpi=$own -N 2 -n 2 ./staggered "$wtime" run --global ./steps
    check "  --global, with rank 0 late" has_one_clock

    if test "$name" = "$part"; then
        launch on_head srun --mpi=$own -N 2 -n 2 $by_rank $profile ./steps -- ./steps
        check "  only rank 0 takes part" eval 'test $status -eq 0 && grep -q "only 1 of 2 ranks" err &&
            holds p.rank0.json ".ranks[0].wall_s < 2.5"'
        launch on_head srun --mpi=$own -N 2 -n 2 "$wtime" bench barrier -i 3 --mpi "$name" --format json
        check "  bench" holds out '.results[0].ranks == 2 and (.ranks | map(.host)) == ["host1", "host2"]'
        cp out barrier.json
        labelled="srun -l --mpi=$own -N 2 -n 2 $wtime bench barrier -i 300 --mpi $name"
        check "  compare, on lines that srun -l has labelled" run on_head "$wtime" compare --launches 2 "$labelled" barrier.json
        compile_mpi -o hanging "$top_srcdir/test/mpi/profile/hanging.c"
        if test -n "${WTIME_TEST_SOAK_S:-}"; then
            check "  a job of 32 ranks that hangs, before and after scancel" hangs_until 32 scancel -Q ""
            check "  and after its time limit" eval 'hangs_until 32 scontrol update EndTime=now+1 JobId= && grep -q "TIME LIMIT" job.out'
        else
            check "  a job that hangs, before and after scancel" hangs_until 4 scancel -Q ""
            skip "  and after its time limit" "Slurm looks only twice a minute; set WTIME_TEST_SOAK_S"
        fi
        batch "srun --mpi=$own $wtime profile --quiet -o '%x-%4j.%s-%%.json' ./steps"
        check "  under sbatch, with the file named as sbatch would" is_whole 2 "$(echo my_job-00??.0-%.json)"
    fi
    if test $own = pmi2; then
        check "  with the wrong --mpi, bench refuses" refuses 1 "each is alone: give srun --mpi=pmi2 or .*MPICH" \
            on_head srun --mpi=$other -N 2 -n 2 "$wtime" bench barrier --mpi "$name" -o alone.json
        check "  and writes nothing" test ! -e alone.json
    fi
    case $name in
    openmpi-4* | mpich-4*)
        batch "$MPIEXEC -n 2 env $profile ./steps"
        check "  its own mpirun inside sbatch" is_whole 2
        check "  on both nodes" holds p.json '([.ranks[].host] | unique) == ["host1", "host2"]'
        ;;
    esac
done

check "info on one node, with no PMI" eval 'run on_head srun --mpi=none -n 1 "$wtime" info && grep -q "^Built for" out'

if have_lammps && ls "$libs"/wtime-mpi/openmpi-*/profile.so >/dev/null 2>&1; then
    lammps_input 50
    launch on_head srun --mpi=pmix -N 2 -n 2 "$wtime" profile -o p.json lmp -in in.melt -log none
    check "LAMMPS under srun" holds p.json '.complete and .waits_analysed and (.sites | length) > 20'
else
    skip "LAMMPS under srun" "it needs lammps, lammps-examples and a part for Open MPI"
fi
finish
