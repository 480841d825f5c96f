# Sourced by every shell test, from the top of the build tree. Leaves it in a scratch folder.
. ./test/settings.sh
. "$top_srcdir/test/support/mpi.sh"

libs=$top_builddir/.libs
programs=$top_builddir/test
# The executable itself, where libtool has put a wrapper script in front of it.
wtime=$libs/wtime
test -x "$wtime" || wtime=$top_builddir/wtime
by_rank="sh $top_srcdir/test/support/by_rank.sh"
first="setsid -w sh $top_srcdir/test/support/first.sh"
# Every test holds a shared lock on this file, so that one can ask to be alone.
exec 8<./test/settings.sh
! command -v flock >/dev/null || flock -s 8
scratch=$(mktemp -d)
# Open MPI's launchers share a folder in TMPDIR. One that ends may remove it under one that starts, which then fails.
temporary=$(mktemp -d)
export TMPDIR=$temporary
at_exit=:
trap '$at_exit; cd /; rm -rf "$scratch" "$temporary"' EXIT
trap 'exit 1' HUP INT TERM
cd "$scratch" || exit 1
unset WTIME_CLOCK WTIME_ALL_RANKS WTIME_JOIN_FOLDER
# A sanitizer has to be in the tests' own programs too, to see what the libraries do with memory.
sanitizers=$(echo " $CFLAGS" | grep -o -e ' -f[a-z-]*sanitize[^ ]*' | tr -d '\n')
count=0

# check DESCRIPTION COMMAND...: on failure, shows what the last `run` printed.
check() {
    description=$1
    shift
    count=$((count + 1))
    if "$@" >check.log 2>&1; then
        echo "ok $count - $description"
    else
        echo "not ok $count - $description"
        echo "# the last status was ${status:-none}; 124 is a time-out"
        for file in check.log out err; do
            test ! -s $file || head -n 40 $file | cut -c 1-300 | sed "s/^/# $file: /"
        done
    fi
}

# skip DESCRIPTION WHY
skip() {
    count=$((count + 1))
    echo "ok $count - $1 # SKIP $2"
}

skip_all() {
    echo "1..0 # SKIP $1"
    exit 0
}

finish() {
    echo "1..$count"
    exit 0
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# As new as docs/examples/CMakeLists.txt asks for.
have_cmake() {
    sed -n '/^cmake_minimum_required/p' "$top_srcdir/docs/examples/CMakeLists.txt" >version.cmake &&
        cmake -P version.cmake >/dev/null 2>&1
}

# alone COMMAND...: for a job of so many ranks that it would upset any test beside it.
alone() {
    ! have flock || flock -x 8
    "$@"
    set -- $?
    ! have flock || flock -s 8
    return "$1"
}

# timed COMMAND...: for a job that plants times of some milliseconds, which a stall of the machine undoes.
timed() {
    timed_job=$(printf '%s\0' "$@" | sed -z "s/'/'\\\\''/g; s/.*/'&'/" | tr '\0' ' ')
    "$@"
}

# check_timed DESCRIPTION COMMAND...: a check of the last timed job. If it fails, the log says so, and
# the job runs once more with no other test beside it, and ahead of other programs. That run must pass.
check_timed() {
    description=$1
    shift
    if "$@" >check.log 2>&1; then
        set -- true
    else
        echo "# once more, alone: $description"
        head -n 3 check.log | cut -c 1-300 | sed 's/^/#   /'
        ! have setsid || mpi_prefix=$first
        alone eval "$timed_job"
        mpi_prefix=
    fi
    check "$description" "$@"
}

# need WHAT...: parts of the build, or programs.
need() {
    for what; do
        case $what in
        command | python | fronts | mpi | global | profile)
            eval "test \$has_$what = yes" || skip_all "this build leaves out the part '$what'"
            ;;
        linux) test "$os" = linux || skip_all "it needs Linux" ;;
        shared) test -f "$libs/libwtime.so" || skip_all "it needs libwtime.so" ;;
        *) have "$what" || skip_all "$what is not installed" ;;
        esac
    done
}

# run COMMAND...: leaves $status, and the files out and err.
run() {
    "$@" >out 2>err </dev/null
    status=$?
    return $status
}

# prints TEXT COMMAND...: it succeeds, and its output is exactly that.
prints() {
    wanted=$1
    shift
    run "$@" && test "$(cat out)" = "$wanted"
}

# refuses STATUS PATTERN COMMAND...: with that status, and one message of ours that matches.
refuses() {
    wanted=$1 pattern=$2
    shift 2
    run "$@"
    test $status -eq "$wanted" && test "$(grep -c '^wtime' err)" -eq 1 &&
        grep '^wtime' err | grep -q -e "$pattern"
}

# holds FILE JQ-EXPRESSION
holds() {
    test -s "$1" && jq -e "$2" "$1" >/dev/null && return
    head -c 6000 "$1"
    return 1
}

# compile ARGUMENT...: as the libraries were, so that sanitizers match.
compile() {
    $CC $CFLAGS $LDFLAGS -I"$top_srcdir" -I"$top_srcdir/opal" "$@"
}

compile_mpi() {
    $MPICC $sanitizers -g -O1 -D_GNU_SOURCE -pthread -I"$top_srcdir" -I"$top_srcdir/opal" -I"$top_srcdir/mpi" "$@" \
        $(mpi_run_path)
}

# Only a missing compiler is a reason to skip. A program that does not compile is a failure.
have_fortran() {
    $MPIFC --version >/dev/null 2>&1
}

# adopt LABEL COMMAND...: for a program that uses ranks.h.
adopt() {
    label=$1
    shift
    run "$@"
    check "$label: runs to its end" test $status -eq 0 -a -n "$(grep -E '^(pass|fail) ' out)"
    while read -r verdict what; do
        case $verdict in
        pass | fail) check "$label: $what" test "$verdict" = pass ;;
        '#') echo "# $what" ;;
        esac
    done <out
}

first_core() {
    sed -n 's/^Cpus_allowed_list:[[:space:]]*\([0-9]*\).*/\1/p' /proc/self/status
}
