#!/bin/sh
# One installation serves every MPI that it has a part for.
. "$srcdir/test/mpi/job/stepped.sh"
. "$top_srcdir/test/support/applications.sh"
. "$top_srcdir/test/support/install.sh"
need pkg-config
install_in stage
wtime=$prefix/bin/wtime
profile="$wtime profile --quiet -o p.json"
lib=$(pkg-config --variable=libdir wtime)

# Only the system's own MPIs have Fortran modules for its compiler, and programs built for them.
check_applications() {
    case $MPICC in /usr/bin/*) MPIFC=$(echo "$MPICC" | sed s/mpicc/mpifort/) ;; *) return ;; esac
    if have_fortran; then
        run $MPIFC -DUSE_MPI_F08 -o fortran "$top_srcdir/test/mpi/profile/counting.F90"
        launch mpi 2 $profile ./fortran
        check "  Fortran" has_calls MPI_Barrier 20
    else
        skip "  Fortran" "there is no Fortran compiler"
    fi
    is_open_mpi || return
    if /usr/bin/python3 -c 'import mpi4py' 2>/dev/null; then
        launch mpi 2 $profile /usr/bin/python3 "$top_srcdir/test/mpi/profile/counting.py"
        check "  mpi4py" has_calls MPI_Barrier 20
    else
        skip "  mpi4py" "python3-mpi4py is not installed"
    fi
    if have_lammps; then
        lammps_input 50
        launch mpi 2 $profile lmp -in in.melt -log none
        check "  LAMMPS" has_calls MPI_Cart_create 2
    else
        skip "  LAMMPS" "lammps and lammps-examples are not installed"
    fi
}

# has_calls NAME COUNT
has_calls() {
    holds p.json ".complete and .waits_analysed and (.calls[] | select(.name == \"$1\") | .count) == $2"
}

for folder in "$lib"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    version=${name##*-}
    compile_mpi -o steps "$steps"
    if ! run mpi 2 ./steps || test "$(grep -c steps out)" -ne 1; then
        skip "$name" "its own mpiexec cannot start a job here, even without wtime"
        continue
    fi
    launch mpi 2 ./staggered $profile ./steps
    check "$name: a profile, through a script" is_whole 2
    check "  of that MPI" holds p.json ".mpi_library | contains(\"$version\")"
    launch mpi 2 ./staggered "$wtime" run --global ./steps
    check "  --global" has_one_clock
    launch mpi 2 $profile ./steps callback
    check "  calls in the callbacks of MPI_Finalize" is_whole 2

    if run mpi 1 ./steps sessions && grep -q "no sessions" out; then
        skip "  sessions" "this MPI has none"
    else
        launch mpi 2 ./staggered $profile ./steps sessions
        check "  a program of sessions alone" is_whole 2
        launch mpi 2 ./staggered "$wtime" run --global ./steps sessions
        check "  and under --global" has_one_clock
        # MPICH 4.2 crashes here, and its launcher does not always show that in the status.
        if run mpi 2 ./steps mixed && ! grep -q -i signal out err; then
            launch mpi 2 $profile ./steps mixed
            check "  a session that overlaps MPI_Init" is_whole 2
        else
            skip "  a session that overlaps MPI_Init" "this MPI crashes on that by itself"
        fi
        launch mpi 1 $profile ./steps sessions
        check "  a session of one rank" eval 'test $status -eq 0 && holds p.json .complete'
        if run mpi 2 ./steps afresh; then
            # Open MPI 5 sometimes looks for the shared memory that a rank's first session has removed.
            timed launch mpi 2 $profile ./steps afresh
            check_timed "  MPI_Init after a session has ended, with its thread level" is_whole 2
            timed launch mpi 2 ./staggered "$wtime" run --global ./steps afresh
            check_timed "  and under --global" has_one_clock
        else
            skip "  MPI_Init after a session has ended" "this MPI cannot do that"
        fi
    fi

    compile_mpi -o linked "$steps" -Wl,--no-as-needed -lwtime_profile $(pkg-config --libs wtime)
    launch mpi 2 env WTIME_PROFILE_OUTPUT=p.json WTIME_PROFILE_QUIET=1 ./linked
    check "  -lwtime_profile" is_whole 2
    compile_mpi -o clock "$top_srcdir/docs/examples/global_clock.c" $(pkg-config --cflags --libs wtime-mpi)
    check "  wtime-mpi" eval 'run mpi 2 ./clock && grep -q "give or take" out'
    compile_mpi -o clock "$top_srcdir/docs/examples/global_clock.c" -L"$folder" \
        -Wl,-Bstatic -lwtime_mpi -Wl,-Bdynamic $(pkg-config --cflags --libs wtime) -lm
    check "  and statically" eval 'run mpi 2 ./clock && grep -q "give or take" out'

    check_applications

    # The standard ABI shares its launcher with the MPI's own.
    case $name in abi-*) choice="--mpi $name" ;; *) choice= ;; esac
    run mpi 2 "$wtime" bench barrier -i 2 --format json $choice
    check "  bench${choice:+ $choice} times it" eval '! grep wtime err &&
        holds out ".results[0].ranks == 2 and (.mpi_library | contains(\"$version\"))"'
    run mpi 2 "$wtime" info --format json $choice
    check "  and so does info" holds out "(.hosts | length) == 1 and (.mpi_library | contains(\"$version\"))"
    run "$wtime" info
    check "  which lists it" grep -q "^Built for these MPIs:.* $name" out
done

use_part "$lib/wtime-mpi/$part"
compile_mpi -o steps "$steps"
compile_mpi -o clock "$top_srcdir/docs/examples/global_clock.c" $(pkg-config --cflags --libs wtime-mpi)
check "--mpi with a name that is not there" refuses 2 "takes one of .*$part.*not 'lam'" mpi 2 "$wtime" bench --mpi lam

mv "$lib/wtime-mpi" all_parts
mkdir "$lib/wtime-mpi"
cp -R all_parts/$part "$lib/wtime-mpi/$part-one"
cp -R all_parts/$part "$lib/wtime-mpi/$part-other"
check "two parts that cannot be told apart" refuses 2 "give --mpi one of $part-one, $part-other" mpi 2 "$wtime" bench

rm -r "$lib"/wtime-mpi/*
missing="uses /.*libmpi.*make install MPICC="
for tool in "profile -o p.json" "run --global"; do
    check "no part for the MPI: under $tool the program runs, and one line says how to add it" \
        eval 'rm -f p.*json && refuses 0 "$missing" mpi 2 "$wtime" $tool ./steps && grep -q "steps right" out && ! ls p.*json'
done
check "  wtime_sync_create fails, with that line" eval '! run mpi 1 ./clock && grep -q "$missing" err'
check "  bench says so too" refuses 1 "make install MPICC=" mpi 2 "$wtime" bench
if is_open_mpi && /usr/bin/python3 -c 'import mpi4py' 2>/dev/null; then
    check "  and Python runs on" refuses 0 "$missing" mpi 2 $profile /usr/bin/python3 "$top_srcdir/test/mpi/profile/counting.py"
else
    skip "  and Python runs on" "there is no mpi4py for this MPI"
fi
finish
