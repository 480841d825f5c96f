# Sourced by the tests of jobs that hang, after tap.sh.

# comes_to_say NAME PATTERN: the first line of the report on NAME.json does, sooner or later.
comes_to_say() {
    files_come_to_say "$2" "$1.json" && return
    cat "$1.log"
    return 1
}

# files_come_to_say PATTERN FILE...
files_come_to_say() {
    pattern=$1
    shift
    for _ in $(seq 400); do
        run "$wtime" report "$@" && head -n 1 out | grep -q -E -e "$pattern" && return
        sleep 0.25
    done
    return 1
}

# The finding of hanging.c's wrong_tag.
wrong_tag="^the job is stuck in a cycle of 2 ranks: rank 2 waits in MPI_Recv at hanging.c:[0-9]+ for a message from rank 1 with tag 8 on MPI_COMM_WORLD; \
rank 1 waits in MPI_Allreduce at hanging.c:[0-9]+ .*for rank 2 on MPI_COMM_WORLD. Rank 1 has sent rank 2 a message with tag 7, which it has not received$"

# start NAME RANKS [OPTION...]: gently, since ranks that wait keep their cores busy.
# Jobs run side by side here, so each has a TMPDIR of its own (tap.sh says why).
start() {
    scenario=$1 ranks=$2
    shift 2
    TMPDIR=$(mktemp -d) mpi $ranks nice -n "${niceness:-19}" "$wtime" profile -o $scenario.json "$@" ./hanging $scenario >$scenario.log 2>&1 </dev/null &
}

# kill_outright [NAME]: the launcher is stopped meanwhile, or the first death would make it send the others SIGTERM.
kill_outright() {
    for pids in ${1:-*}.pids; do
        test -f "$pids" || continue
        launchers=$(for pid in $(cat "$pids"); do sed -n 's/^PPid:[^0-9]*//p' /proc/$pid/status; done 2>/dev/null | grep -v -x '[01]')
        kill -STOP $launchers 2>/dev/null
        kill -KILL $(cat "$pids") 2>/dev/null
        kill -CONT $launchers 2>/dev/null
        rm -f "$pids"
    done
}
