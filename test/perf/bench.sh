#!/bin/sh
# make bench [ONLY='clock usage']: each line is our cost, its ratio to a peer, and the peer.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/applications.sh"
. "$top_srcdir/test/support/hosts.sh"
here=$top_srcdir/test/perf
export LD_LIBRARY_PATH="$libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
link="-Wl,--no-as-needed -L$libs -Wl,-rpath,$libs"

# build_with_mpi OUTPUT ARGUMENT...
build_with_mpi() {
    $MPICC -O2 -D_GNU_SOURCE -pthread -I"$top_builddir" -I"$top_srcdir" -I"$top_srcdir/opal" \
        -I"$top_srcdir/mpi" -o "$@"
}

# ratio WHAT OURS PEER THEIRS UNIT
ratio() {
    awk -v what="$1" -v ours="$2" -v peer="$3" -v theirs="$4" -v unit="$5" 'BEGIN {
        digits = unit == "s" ? 2 : 1
        printf "  %-36s %9." digits "f %-2s  %6.2fx  %s (%." digits "f %s)\n",
            what, ours, unit, ours / theirs, peer, theirs, unit }'
}

# with_and_without WHAT COMMAND...: for a program that prints its own cost.
with_and_without() {
    what=$1
    shift
    ratio "$what" "$(mpi 1 "$wtime" run "$@")" "the MPI's own" "$(mpi 1 "$@")" ns
}

bench_clock() (
    for name in $(installed_mpis); do
        use_mpi $name
        echo "MPI_Wtime, beside $name"
        build_with_mpi shared "$here/clock.c" $link -lwtime
        build_with_mpi static "$here/clock.c" "$libs/libwtime.a"
        mpi 1 ./shared dense
        echo " linked statically"
        mpi 1 ./static brief
        echo " with WTIME_CLOCK=system"
        mpi 1 env WTIME_CLOCK=system ./shared brief
        echo " under wtime run"
        for binding in MPI MPI_F08; do
            $MPIFC -O2 -DUSE_$binding -o fortran "$here/clock.F90" &&
                with_and_without "Fortran, use $binding" ./fortran
        done
        if test $name = openmpi && /usr/bin/python3 -c 'import mpi4py' 2>/dev/null; then
            with_and_without mpi4py /usr/bin/python3 "$here/clock.py"
        fi
    done
    echo "Loading libwtime"
    "$programs/perf/load" /bin/true "$libs/libwtime.so"
)

bench_sparse() (
    for name in $(installed_mpis); do
        use_mpi $name
        echo "Single reads, beside $name"
        build_with_mpi shared "$here/clock.c" $link -lwtime
        mpi 1 ./shared sparse
    done
)

bench_usage() {
    echo "CPU time, and PAPI"
    "$programs/perf/usage"
}

bench_sync() {
    build_with_mpi sync "$here/sync.c" $link -lwtime -lwtime_mpi -lm
    echo "The global clock, on shared memory"
    mpi 2 ./sync
    if test -n "$hosts_count" || hosts_up 2; then
        echo "The global clock, on two test hosts over TCP, 100,000 s and 40 ppm apart"
        on_hosts 2 2 TEST_PIN=1 TEST_DRIFT_PPM=40 ./sync holdover
    else
        echo "Test hosts: skipped, because $hosts_why"
    fi
}

bench_regions() {
    echo "Regions"
    build_with_mpi regions "$here/regions.c" $link -lwtime
    mpi 1 ./regions
    $MPIFC -O2 -o fortran "$top_srcdir/opal/wtime.f90" "$here/regions.f90" $link -lwtime &&
        $MPIFC -O2 -o clock "$here/clock.F90" &&
        ratio "a pair by name, from Fortran" "$(./fortran)" "the MPI's own MPI_Wtime" "$(mpi 1 ./clock)" ns
    c++ -std=c++23 -O2 -I"$top_srcdir" -o guard "$here/guard.cpp" $link -lwtime && ./guard
    test "$has_python" = no || PYTHONPATH=$libs/wtime-python /usr/bin/python3 -B "$here/regions.py"
}

bench_profile() {
    echo "The profiler"
    build_with_mpi profile "$here/profile.c"
    mpi 2 "$wtime" profile -o /dev/null ./profile 2>/dev/null
}

# seconds_of COMMAND...
seconds_of() {
    start=$(date +%s.%N)
    "$@" >/dev/null 2>&1 </dev/null
    echo "$(date +%s.%N) $start" | awk '{ print $1 - $2 }'
}

# profiled_and_plain WHAT COMMAND...: whole runs in turns; the medians of 9.
profiled_and_plain() {
    what=$1
    shift
    rm -f with without
    for _ in $(seq 9); do
        seconds_of mpi 2 "$wtime" profile -o /dev/null "$@" >>with
        seconds_of mpi 2 "$@" >>without
    done
    ratio "$what" "$(sort -n with | sed -n 5p)" "plain" "$(sort -n without | sed -n 5p)" s
}

bench_applications() {
    echo "Whole programs under the profiler"
    build_with_mpi stolen "$here/stolen.c"
    # At the same time and on each core in turn, because what the machine itself takes varies.
    for core in 0 1; do
        mpi 1 taskset -c $core ./stolen 60 >>plain &
        mpi 1 taskset -c $((1 - core)) "$wtime" profile --quiet -o stolen.json ./stolen 60 >>profiled
        wait
    done
    echo "  percent taken from a loop in a minute:" $(cat profiled) "and, without the profiler," $(cat plain)
    if is_open_mpi && have_lammps && have hpcc; then
        lammps_input 4000
        hpcc_input 1500
        profiled_and_plain LAMMPS lmp -in in.melt -log none
        profiled_and_plain hpcc hpcc
    else
        echo "  skipped, because it needs Open MPI, lammps, lammps-examples and hpcc"
    fi
}

# peak_of COMMAND...: its greatest resident memory, in MB.
peak_of() {
    "$programs/perf/peak" "$@" 2>&1 >/dev/null | tail -n 1
}

bench_report() {
    echo "Made-up jobs"
    for ranks in 1024 4096 16384; do
        rm -rf large && mkdir large
        (cd large && awk -v ranks=$ranks -f "$top_srcdir/test/support/large_profile.awk")
        reading=$(seconds_of jq empty large/*.json)
        ratio "$ranks ranks' files to a page" "$(seconds_of "$wtime" report -o large.html large/*.json)" \
            "jq reading them" "$reading" s
        cat large/*.json | tr '\n' '\0' >stream
        finish="exec $wtime finish profile whole.json quiet <stream"
        ratio "the same at MPI_Finalize" "$(seconds_of sh -c "$finish")" "jq reading them" "$reading" s
        ratio "that one file to a page" "$(seconds_of "$wtime" report -o large.html whole.json)" \
            "jq reading it" "$(seconds_of jq empty whole.json)" s
        echo "  peak memory of the three: $(peak_of "$wtime" report -o large.html large/*.json)," \
            "$(peak_of sh -c "$finish") and $(peak_of "$wtime" report -o large.html whole.json) MB"
        ! command -v chromium >/dev/null || python3 -B "$here/page.py" large.html
    done
}

bench_start() {
    echo "Starting and ending a job of two ranks"
    echo '#include <mpi.h>
int main(void) { MPI_Init(0, 0); return MPI_Finalize(); }' >empty.c
    build_with_mpi empty empty.c
    profiled_and_plain "an empty program" ./empty
}

for part in ${ONLY:-clock sparse usage sync regions profile start applications report}; do
    "bench_$part"
done
