#!/bin/sh
# The profiler counts each call once, with the right bytes.
. "$srcdir/test/mpi/profile/profiled.sh"
compile_mpi -o counting "$here/counting.c"

# counts SCENARIO CALLS
counts() {
    profiled 2 ./counting "$1" && calls_are "$2"
}

check "ten barriers from C" counts barriers "Barrier 20 0, Wtime 20 0"
line=$(grep -n -m 1 MPI_Barrier "$here/counting.c" | cut -d : -f 1)
check "the file has its fixed fields, and the site its function and line" holds p.json "
    .format == 1 and .kind == \"profile\" and .complete and .command == [\"./counting\", \"barriers\"] and
    .regions == [] and (.ranks | map(.rank) == [0, 1] and all(.[]; .wall_s >= .mpi_s and .mpi_s >= .wait_s)) and
    (.sites | sort_by(.name) | map([.name, .function, .count])) == [[\"MPI_Barrier\", \"barriers\", 20], [\"MPI_Finalize\", \"play\", 2]] and
    any(.sites[]; .location == \"counting.c:$line\")"
check "  and each rank its time in MPI_Init and outside MPI; each call its least and most" holds p.json '
    all(.ranks[]; .init_s > 0 and (.outside_s + .mpi_s - .wall_s | fabs) < 1e-6) and
    ([.calls[], .sites[] | select(.name == "MPI_Barrier") | .ranks == 2 and .min_rank + .max_rank == 1 and
        .rank_min_s < .rank_max_s and (.rank_min_s + .rank_max_s - .time_s | fabs) < 1e-8] == [true, true])'
check "the summary leads with the finding, on standard error alone" \
    test ! -s out -a "$(sed -n 2p err)" = "wtime profile: $(jq -r .finding p.json)"

check "MPI_IN_PLACE, and arguments that matter only at the root" counts in_place "
    Allgather 2 16, Allgatherv 2 12, Allreduce 2 24, Alltoall 2 32, Alltoallv 2 48, Alltoallw 2 48,
    Gather 2 40, Gatherv 2 12, Reduce_scatter 2 24, Scatter 2 56, Scatterv 2 12"
check "intercommunicators" counts intercommunicator "
    Allgather 2 12, Bcast 2 12, Comm_free 2 0, Gather 2 20, Intercomm_create 2 0, Reduce 2 16, Sendrecv 2 48"
check "a broadcast of 5 GiB" counts huge "Bcast 1 5368709120"
check "persistent requests, over handles that are reused" counts point_to_point "
    Comm_free 8 0, Comm_split 8 0, Recv_init 8 0, Request_free 16 0, Send 8 0, Send_init 8 0,
    Startall 24 240, Waitall 24 0"
check "  with the bytes between ranks, and the sizes" holds p.json '
    (.ranks | map([.sent_to, .sent_bytes, .sent_count])) == [[[1], [120], [12]], [[0], [120], [12]]] and
    (.calls[] | select(.name == "MPI_Startall") | .sizes) == [0, 0, 0, 6, 12, 6]'
check "buffered requests, and a grid's edges" counts buffered_and_neighbors "
    Bsend_init 2 0, Cart_create 2 0, Neighbor_alltoall 2 24, Start 20 1000000"
check "one-sided calls, and MPI-IO without the calls inside it" counts windows_and_files "
    File_close 2 0, File_open 2 0, File_write_at_all 2 40, Put 2 24, Win_allocate 2 0, Win_fence 4 0, Win_free 2 0"
check "4 threads, 2 million sends" counts threads "Send 2000000 0"
check "a child that exits, and a shell" counts children "Barrier 20 0, Wtime 20 0"
check "  leave no file of their own" test "$(echo p.*json)" = p.json
check "MPI_Pcontrol 0 and 1, on one rank alone" counts paused "Barrier 122 0, Wtime 20 0"
check "  and 2 saves that rank's figures so far" holds p.rank1.json '
    (.complete | not) and (.calls[] | select(.name == "MPI_Barrier") | .count) == 110'
adopt "a million calls" mpi 2 "$wtime" profile -o p.json ./counting steady_memory

profiled 2 ./counting large_counts
if grep -q absent out; then
    skip "large counts" "this MPI has no _c calls"
else
    check "large counts" calls_are "Allgatherv 2 12, Allreduce_init 2 0, Bcast 2 12, Request_free 2 0, Start 2 16, Wait 2 0"
fi

profiled 2 --depth 3 ./counting children
check "--depth keeps the callers" holds p.json '.sites[] | select(.name == "MPI_Barrier") | .stack | length >= 3 and (.[0] | test("^barriers at"))'

fortran="Allgatherv 2 12, Barrier 20 0, File_close 2 0, File_open 2 0, Recv 2 0, Request_free 2 0,
    Send_init 2 0, Start 2 24, Wait 2 0, Wtime 20 0"
# The inner call of a binding would be a second site.
fortran_counts() {
    profiled 2 "$@" && calls_are "$fortran" && test -f fortran.bin && rm fortran.bin &&
        holds p.json 'all(.sites[]; .location | test("^counting.F90:"))'
}
built_counts() {
    $MPIFC -g "$@" -o fortran "$here/counting.F90" && fortran_counts ./fortran
}
if have_fortran; then
    for binding in MPIF_H MPI MPI_F08; do
        check "Fortran, $binding" built_counts -DUSE_$binding
    done
    check "Fortran, with two underscores" built_counts -DUSE_MPIF_H -DOTHER_SPELLING -fsecond-underscore
    check "Fortran, with none" built_counts -DUSE_MPIF_H -DOTHER_SPELLING -fno-underscoring
    check "  also where the calls are bound at the start, and made read-only" \
        built_counts -DUSE_MPIF_H -DOTHER_SPELLING -fno-underscoring -fno-plt -Wl,-z,now,-z,relro
    $MPIFC -g -DUSE_MPI -DLIBRARY -shared -fPIC -o work.so "$here/counting.F90"
    $CC -o loader "$here/loader.c" $LIBS
    check "an MPI that dlopen loads with RTLD_LOCAL" fortran_counts ./loader ./work.so
else
    skip "Fortran" "there is no Fortran compiler"
fi

compile_mpi -shared -fPIC -DBINDING -o libbinding.so "$here/standard_names.c"
compile_mpi -o standard "$here/standard_names.c" -L. -lbinding -Wl,-rpath,"$scratch"
profiled 2 ./standard
check "the standard's names with _c_f08, _c_f08ts and _fts" calls_are "Allreduce 2 16, Bcast 2 12, Reduce 2 40"

if is_open_mpi && /usr/bin/python3 -c 'import mpi4py' 2>/dev/null; then
    profiled 2 /usr/bin/python3 "$here/counting.py"
    check "mpi4py's objects" holds p.json '[.calls[] | {(.name): .count}] | add |
        .MPI_Send == 10 and .MPI_Mprobe == 10 and .MPI_Mrecv == 10 and .MPI_Barrier == 20'
else
    skip "mpi4py's objects" "there is no mpi4py for this MPI"
fi

cat >throws.cc <<'END'
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>
static void raise_it(MPI_Comm *, int *code, ...) { throw *code; }
namespace app { namespace { struct Step { void operator()(int) { MPI_Barrier(MPI_COMM_WORLD); } }; } }
int main() {
    MPI_Errhandler handler;
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_errhandler(raise_it, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try { if (rank == 1) MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); } catch (int) {}
    for (int i = 0; i < 10; i++) app::Step()(i);
    return MPI_Finalize();
}
END
if have c++; then
    compile_mpi -std=gnu++23 -O0 -o throws throws.cc -lstdc++
    profiled 2 ./throws
    check "C++: an error handler that throws, and readable names" holds p.json \
        '.sites | map(select(.name != "MPI_Finalize") | [.function, .count]) == [["app::Step::operator()", 20]]'
else
    skip "C++" "there is no C++ compiler"
fi

compile_mpi -o linked "$here/counting.c" -Wl,--no-as-needed -L"$libs" -Wl,-rpath,"$libs" -lwtime_profile -lwtime
rm p.json
run mpi 2 env WTIME_PROFILE_OUTPUT=p.json ./linked barriers
check "linked, not preloaded" calls_are "Barrier 20 0, Wtime 20 0"

compile_mpi -shared -fPIC -o tool.so "$here/second_tool.c"
rm p.json
run mpi 2 env LD_PRELOAD=./tool.so "$wtime" profile -o p.json ./counting barriers
check "a second tool keeps working, and its traffic is not the program's" \
    eval 'grep -q -F "tool: [20,0,0,0,0]" out && calls_are "Barrier 20 0, Wtime 20 0"'

finish
