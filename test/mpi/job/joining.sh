#!/bin/sh
# How ranks find out whether all of them run wtime, under mpirun.
. "$srcdir/test/mpi/job/stepped.sh"
compile_mpi -o steps "$steps"

# are_apart PATTERN FILES: the program ran well, a line says why, and these ranks left a file each.
are_apart() {
    test $status -eq 0 && grep -q "steps right" out && grep -q -e "$1" err &&
        test "$(echo p.*json)" = "$2" && ! ls -d .wtime-* 2>/dev/null &&
        holds "${2%% *}" '(.waits_analysed | not) and .ranks[0].wall_s < 2.5'
}

launch mpi 3 $profile ./steps
check "every rank runs the command" is_whole 3
launch mpi 3 ./staggered $profile ./steps
check "through a script" is_whole 3

cp steps copy
launch mpi 2 $profile $by_rank ./steps -- ./copy
check "and though the ranks become different programs" is_whole 2

launch mpi 3 $by_rank $profile ./steps -- ./steps -- $profile ./steps
check "rank 1 does not: no hang, no stray message, and no stall in the figures" \
    are_apart "only 2 of 3 ranks answered.*--all-ranks" "p.rank0.json p.rank2.json"
check "  in one line" test "$(grep -c wtime err)" -eq 1
run "$wtime" report p.rank*.json
check "  and the files merge" eval 'grep -q "^waiting was not analysed" out && grep -q "Missing ranks.*: 1\." out'
launch mpi 2 $by_rank ./steps -- $profile ./steps
check "rank 0 does not" are_apart "only 1 of 2 ranks answered" p.rank1.json

cat >slow.c <<'END'
#include <mpi.h>
#include <unistd.h>
int MPI_Init(int *c, char ***v) { int status = PMPI_Init(c, v); usleep(SLEEP_US); return status; }
END
compile_mpi -shared -fPIC -DSLEEP_US=1000000 -o slow.so slow.c
launch mpi 2 $by_rank env LD_PRELOAD=./slow.so $profile ./steps -- $profile ./steps
check "rank 0 comes a second late" is_whole 2
check "  which is not booked to the program" holds p.json 'all(.ranks[]; .wall_s < 0.9) and .ranks[0].caused_wait_s < 0.5'
compile_mpi -shared -fPIC -DSLEEP_US=4500000 -o slower.so slow.c
launch mpi 2 $by_rank env LD_PRELOAD=./slower.so $profile ./steps -- $profile ./steps
check "rank 0 comes after rank 1 has given up: one verdict" \
    eval 'test $status -eq 0 && grep -q "steps right" out && test "$(echo p.*json)" = "p.rank0.json p.rank1.json"'

compile_mpi -shared -fPIC -DSLEEP_US=100000000 -o forever.so slow.c
# The job is ended as soon as the line has come.
mpi 2 $by_rank sh -c 'echo $$ >pid; exec "$@"' - $profile --all-ranks ./steps -- \
    env LD_PRELOAD=./forever.so ./steps >out 2>err </dev/null &
while kill -0 $! 2>/dev/null && ! grep -q "have not joined" err; do sleep 0.1; done
kill -KILL "$(cat pid)"
wait
check "a false promise does not hang in silence" grep -q "have not joined yet.*leave out --all-ranks" err

if hosts_up 2; then
    launch on_hosts 2 4 $profile ./steps
    check "two hosts" is_whole 4
    check "  are recorded" holds p.json '[.ranks[].host] == ["host1", "host2", "host1", "host2"]'
    launch on_hosts 2 2 "$wtime" run --global ./steps
    check "  and get one clock" has_one_clock
    launch on_hosts 2 4 $by_rank $profile ./steps -- $profile ./steps -- $profile ./steps -- ./steps
    check "  where one has a rank without wtime, neither joins" \
        are_apart "only 3 of 4 ranks answered" "p.rank0.json p.rank1.json p.rank2.json"

    WTIME_ALL_RANKS=1 launch on_hosts 2 2 $profile ./steps
    check "WTIME_ALL_RANKS=1 on the launcher's command line, which ssh does not pass on" is_whole 2

    mkdir home private
    echo "mount -t tmpfs none $scratch/private" >host-setup
    elsewhere="env -C private HOME=$scratch/home $wtime profile --quiet -o $scratch/p.json"
    launch on_hosts 2 2 $elsewhere ../steps
    check "hosts that share only the home folder" is_whole 2
    launch on_hosts 2 2 WTIME_JOIN_FOLDER="$scratch/private" $profile ./steps
    check "hosts that share no folder: a line names the cause and the option" \
        are_apart "do not share $scratch/private.*add --all-ranks" "p.rank0.json p.rank1.json"
    launch on_hosts 2 2 WTIME_JOIN_FOLDER="$scratch/private" $profile --all-ranks ./steps
    check "  and with that they join" is_whole 2
else
    skip "several hosts" "$hosts_why"
fi

finish
