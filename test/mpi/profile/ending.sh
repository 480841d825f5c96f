#!/bin/sh
# The profiler when the job ends badly, or when it sees only part of it.
. "$srcdir/test/mpi/profile/profiled.sh"
link="-L$libs -Wl,-rpath,$libs -lwtime"
compile_mpi -Wl,--build-id -o ending "$here/ending.c" $link
export OMPI_MCA_odls_base_sigkill_timeout=1

profiled 2 ./ending aborts
check "MPI_Abort keeps its status" test $status -eq 7
check "  and the report says who called it, and where" \
    reports "^the job did not finish: rank 1 was ended by MPI_Abort, called from aborts at ending.c:[0-9]+$"
check "  and where the other was, or that it is missing" \
    reports "0 +SIGTERM +MPI_Recv .*wait_on_rank_0 at ending.c|Missing ranks.*: 0\."
check "  a rank's file is a profile in its own right" holds p.rank1.json '
    .format == 1 and .kind == "profile" and (.complete | not) and
    (.calls[] | select(.name == "MPI_Barrier") | .count) == 10 and (.ranks[0].frames | length) > 1'

profiled 1 ./ending saves_and_aborts
check "the end's figures replace those that MPI_Pcontrol(2) saved, and include them" holds p.rank0.json '
    .ranks[0].ended == "MPI_Abort" and (.calls[] | select(.name == "MPI_Barrier") | .count) == 20'

profiled 2 ./ending is_terminated
check "SIGTERM still ends the job" test $status -ne 0 -a $status -ne 124
check "  and the stuck rank is shown in its call" reports "^the job did not finish: it was ended by SIGTERM" "0 +SIGTERM +MPI_Recv .*wait_on_rank_0 at ending.c"
check "  which counts as time in MPI" holds p.rank0.json '.ranks[0] | .mpi_s >= .in_call_s and .in_call_s > 0'
rm -f p.rank1.json
check "  a rank that left nothing is named" reports "Missing ranks.*: 1\."
cp p.rank0.json earlier.json

profiled 2 ./ending crashes
check "a crash is the finding, with the program's own frame" \
    reports "rank 1 was ended by SIG(SEGV|ABRT) outside MPI" "crashes at ending.c"
check "  files of different runs are not merged" refuses 1 "different runs" "$wtime" report earlier.json p.rank1.json
touch -d yesterday ending
check "  a program that has only been touched since keeps its lines" reports "crashes at ending.c"
compile_mpi -O2 -Wl,--build-id -o ending "$here/ending.c" $link
check "  one that has been rebuilt gives none" eval 'reports "ending\+0x" && ! grep -q ending.c out'
compile_mpi -Wl,--build-id=none -o ending "$here/ending.c" $link
profiled 2 ./ending crashes
check "  without a build ID, a program is known by its time" eval 'reports "crashes at ending.c" &&
    touch -d yesterday ending && reports "ending\+0x" && ! grep -q ending.c out'

for signal in USR1 USR2 ALRM PIPE XFSZ RTMIN+2; do
    number=$(seq 64 | while read -r n; do test "$(kill -l "$n" 2>/dev/null)" != $signal || echo "$n"; done)
    if test $signal = USR1 && run mpi 1 ./ending is_signalled "$number"; then
        skip "SIG$signal" "this MPI handles it, so it ends no rank"
        continue
    fi
    profiled 1 ./ending is_signalled "$number"
    check "SIG$signal still ends the rank, which leaves a file" \
        eval 'test $status -ne 0 && holds p.rank0.json ".ranks[0].ended == \"SIG$signal\""'
done
profiled 1 ./ending overflows
check "so does the overflow of its stack" reports "rank 0 was ended by SIG(SEGV|ABRT) outside MPI, in descend at ending.c" "MPI_Barrier +10 "

profiled 1 ./ending traps
check "a fault is on its own line, not the one before" reports "outside MPI, in traps at $(line_of ending.c trap)$"

profiled 1 ./ending aborts_in_handler
check "MPI_Abort from an error handler, while paused" reports "rank 0 was ended by MPI_Abort inside MPI_Send"

profiled 1 --timeline t.json ./ending exits
check "one line says where to look" grep -q "exit came before MPI_Finalize; each rank's timeline is in .*t.rank0.json; .*wtime report .*/p.json$" err
check "an exit without MPI_Finalize" eval 'test $status -ne 0 && reports "rank 0 was ended by exit" "MPI_Barrier +10 "'
check "  has its place in the program" shows "ended by exit outside MPI, in exits at $(line_of ending.c exit)$"
check "  and a timeline of what there was, from 0, with the regions that were open" eval '
    holds t.rank0.json "[.traceEvents[] | select(.ph == \"X\")] | all(.ts >= 0) and
        map(.name) == [range(10) | \"MPI_Barrier\"] + [\"open\", \"before MPI\"]"'

compile_mpi -shared -fPIC -o liblate.so "$here/late_end.c"
echo 'void start_library(void); int main(void) { start_library(); }' >late.c
compile -o late late.c ./liblate.so
profiled 2 ./late
check "MPI_Finalize in a library's destructor: the whole profile, and no alarm" \
    eval 'calls_are "Barrier 2 0" && test "$(echo p.*json)" = p.json && ! grep "came before" err'

adopt "while it is sampled and saved" mpi 1 "$wtime" profile -o p.json ./ending is_undisturbed
adopt "with the loader's lock" mpi 1 "$wtime" profile -o p.json ./ending holds_the_loader

rm -f p.*json
adopt "a program that handles SIGTERM" mpi 2 "$wtime" profile -o p.json ./ending survives
check "  gets a whole profile, and nothing else" eval 'holds p.json .complete && test "$(echo p.*json)" = p.json'

cat >init.c <<'END'
#include <mpi.h>
int MPI_Init_thread(int *c, char ***v, int r, int *p) { return PMPI_Init_thread(c, v, r, p); }
END
compile_mpi -o hidden "$here/ending.c" init.c $link
profiled 2 ./hidden barriers
check "a tool in the program hides MPI_Init: a line, and files that merge" eval 'grep -q "MPI_Init was not seen" err && reports "^2 ranks" "MPI_Barrier +20 "'
mv p.rank0.json earlier.json
profiled 2 ./hidden barriers
check "  but not with those of another launch" refuses 1 "different runs" "$wtime" report earlier.json p.rank1.json

if is_open_mpi; then
    rm -f p.*json
    run env $leaks_ignored WTIME="$wtime" OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo timeout 120 \
        $MPIEXEC -n 1 "$wtime" profile -o p.json ./ending spawns
    check "a spawned child: no hang, and a file of its own" \
        eval 'test $status -eq 0 && holds p.json .complete && holds p.pid*.rank0.json .complete'
else
    skip "a spawned child" "MPICH's ch4:ucx cannot spawn"
fi

TMPDIR=$scratch run mpi 2 "$wtime" profile -o /no/such/folder.json ./ending barriers
check "a folder that cannot be written is said at the start, and nothing is lost" eval '
    head -n 1 err | grep -q "cannot write /no/such/folder.json" && grep -q "^Calls" err && holds wtime-ending-*.json .complete'
run mpi 2 "$wtime" profile ./ending barriers
check "by default, a run never overwrites another" test "$(ls wtime-ending-*.json | wc -l)" -eq 2
TMPDIR=$scratch run mpi 1 "$wtime" profile -o /dev/full ./ending barriers
check "a full disk is said, changes no status, and loses nothing" \
    eval 'test $status -eq 0 && grep -q "No space" err && holds wtime-profile-*.json .complete'

profiled 2 --timeline t.json --timeline-events 10 ./ending regions
check "regions are reduced across ranks, with their MPI time" holds p.json '
    (.regions | map([.depth, .ranks])) == [[0, 2], [1, 1], [1, 2], [1, 1]] and
    .regions[3].rank_max_s >= 0.019 and .regions[3].max_rank == 1 and
    (.regions[2].mpi_s - (.calls[] | select(.name == "MPI_Barrier") | .time_s) | fabs) < 1e-8 and .regions[0].mpi_s == .regions[2].mpi_s'
check "a full timeline says what it left out" holds t.json '
    .left_out == 8 and ([.traceEvents[] | select(.ph == "X")] | length) == 20 and
    any(.traceEvents[]; .cat == "region" and (.name | endswith("</script>\n\\xff")))'
compile_mpi -o static "$here/ending.c" "$libs/libwtime.a"
profiled 2 ./static regions
check "a static libwtime in the program shares its regions" holds p.json '(.regions | length) == 4'

check "the program is not overwritten" refuses 2 "would be overwritten" "$wtime" profile -o ending ./ending
echo 'int main(void) { return 4; }' >serial.c
compile -o serial serial.c
check "a program with no MPI keeps its status, and gets a word" refuses 4 "no MPI call" "$wtime" profile ./serial
check "a bad depth" refuses 2 "from 1 to 32" "$wtime" profile --depth 0 true
check "no program" refuses 2 "name the program" "$wtime" profile -o p.json
finish
