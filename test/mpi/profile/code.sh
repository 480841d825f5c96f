#!/bin/sh
# The code behind the waiting, and reports on a part of the run.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$top_srcdir/test/support/applications.sh"
link="-L$libs -Wl,-rpath,$libs -lwtime -lm"
export OMPI_MCA_mpi_yield_when_idle=1

# On one core, whatever else the machine is doing slows both ranks alike.
together() {
    profiled 2 taskset -c "$(first_core)" "$@"
}

# names DESCRIPTION FUNCTION [JQ-EXPRESSION]
names() {
    why=$(jq -r '.ranks[0].unsampled // empty' p.json)
    if test -n "$why"; then
        skip "$1" "$why"
    else
        check_timed "$1" holds p.json ".blamed_rank == 1 and .blamed_function == \"$2\" and ${3:-true}"
    fi
}

lies_between() {
    holds p.json ".blamed_between == [\"$1\", \"$2\"] and .blamed_region == ${3:-null}"
}
is_in_its_place() {
    lies_between "MPI_Barrier at $(line_of code.c before)" "MPI_Send at $(line_of code.c after)" '"step/extra"'
}

compile_mpi -O2 -fno-inline-functions-called-once -o code "$here/code.c" $link
together ./code computes
names "C: the function, not the helper that it shares with others" planted
check_timed "  between its two calls, and in its region" is_in_its_place
# The program burns 6 times 28 ms there.
names "  with its time" planted '(.finding | capture("spends (?<ms>[0-9.]+) ms more than the others in planted").ms | tonumber | . > 110 and . < 210)'
together ./code inlined
names "a function that was inlined" inlined

if have c++; then
    compile_mpi -std=gnu++23 -O2 -fno-inline-functions-called-once -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -o code++ \
        -x c++ "$here/code.c" -x none $link -lstdc++
    together ./code++ computes
    names "C++: a long name is shortened to what its author wrote" 'physics::Solver<...>::planted'
else
    skip "C++" "there is no C++ compiler"
fi
if have_fortran && test -z "$sanitizers"; then
    $MPIFC -g -O2 -o fortran "$here/code.f90" $(mpi_run_path)
    together ./fortran
    names "Fortran" physics::planted 'any(.stacks[].functions // [] | .[]; . == "busiest")'
else
    skip "Fortran" "there is no Fortran compiler, or it would lack the sanitizer"
fi

# blocked_in WORDS: a sanitizer's own frames end the walk of a blocked thread's stack.
blocked_in() {
    test -n "$sanitizers" || echo " in $1"
}
profiled 2 ./code sleeps
check_timed "time asleep is shown as that, with its function" reports "more than the others asleep$(blocked_in 'work_sleep_ns .via dozing')"
check_timed "  a region whose extra work is waited for only after it" eval 'run "$wtime" report p.json --region extra &&
    shows "^in region extra, the work is uneven: rank 1 .* asleep$(blocked_in ".*dozing")"'
profiled 2 ./code reads
check_timed "  and so is time blocked in I/O" reports "more than the others blocked in I/O$(blocked_in reading)"

compile -o forbid "$here/forbid.c"
profiled 2 ./forbid taskset -c "$(first_core)" ./code computes
check "where sampling is forbidden, one line says how to allow it" \
    eval 'test "$(grep -c "not sampled: the system forbids .*perf_event_paranoid=2" err)" -eq 1 && holds p.json ".blamed_function == null"'
check_timed "  and the rest still works" is_in_its_place

if have_mpi4py && test -z "$sanitizers"; then
    # A folder of the user's may have any name.
    mkdir mpi4py && cp "$here/code.py" mpi4py
    profiled 2 $python "$scratch/mpi4py/code.py"
    check_timed "Python: the script's lines on either side" \
        lies_between "MPI_Barrier at $(line_of code.py before)" "MPI_Bcast at $(line_of code.py after)"
    check "  each line is a site, in its function" holds p.json "[.sites[] | select(.name == \"MPI_Barrier\") |
        [.location, .function, .count]] | sort == [[\"$(line_of code.py load)\", \"load\", 2], [\"$(line_of code.py before)\", \"solve\", 12]]"
    check "  and a wrapper has its callers" holds p.json "[.callers[] | select(.location == \"$(line_of code.py wrapper)\") |
        .stack[1]] | unique == [\"solve at $(line_of code.py first)\", \"solve at $(line_of code.py second)\"]"
    mpi_seconds=30 profiled 2 $python "$here/held_lock.py"
    check "  a thread that keeps the interpreter's lock holds up no send" \
        holds p.json 'any(.sites[]; .name == "MPI_Send" and (.location | startswith("held_lock.py")))'
else
    skip "Python" "there is no mpi4py for this build"
fi

compile_mpi -o phases "$here/phases.c" $link
profiled 3 ./phases
part() {
    run "$wtime" report p.json "$@"
}
check_timed "the whole run blames the rank that is slow for longest" holds p.json '.blamed_rank == 0 and .blamed_region == "set up"'
check_timed "a region has its own finding" eval 'part --region solve &&
    shows "^in region solve, rank 2 is slow.* asleep$(blocked_in ".*solving").*in region step/solve" "all times are sampled"'
check_timed "  also by its path" eval 'part --region step/solve && shows "rank 2 is slow"'
part --region step --format csv --section ranks
check "  and its sampled time is that which was measured" awk -F , -v measured="$(jq '.regions[] | select(.name == "step") | .rank_mean_s' p.json)" \
    'NR > 1 { sum += $3 } END { print sum / 3, measured; exit !(NR == 4 && (sum / 3 - measured) ^ 2 < (0.03 * measured) ^ 2) }' out
set_up_s=$(jq '.regions[0].rank_max_s' p.json)
check "so has a window of time" eval 'part --from ${set_up_s}s && shows "^from .* to .*, rank 2 is slow" && ! shows "setting_up.*between"'
check_timed "  at the start too" eval 'part --to 300ms && shows "^from 0 to 300 ms, rank 0 .* asleep$(blocked_in ".*setting_up")" && ! shows "^MPI_Barrier"'
check "  and a page" eval 'part --from ${set_up_s}s -o part.html && grep -q "<h1>from .*rank 2 is slow" part.html'
check "a region that there is not" refuses 1 'no region "solver"' "$wtime" report p.json --region solver
check "a window after the end" refuses 1 "no snapshot fell there: they end at" "$wtime" report p.json --from 1h
check "a window that ends before it begins" refuses 2 "later than --from" "$wtime" report p.json --from 2s --to 1s
check "a time without its unit" refuses 2 "such as 90s" "$wtime" report p.json --from 2
check "a file of 0.1 has no history" refuses 1 "no history" "$wtime" report "$top_srcdir/test/samples/profile.json" --to 1s
profiled 3 --paused ./phases
check_timed "a run that starts paused has only what follows MPI_Pcontrol(1)" \
    holds p.json '.blamed_rank == 2 and all(.calls[]; .name != "MPI_Bcast") and all(.stacks[].functions // [] | .[]; . != "setting_up")'
finish
