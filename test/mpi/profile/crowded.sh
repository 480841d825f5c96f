#!/bin/sh
# A job of 32 ranks that hangs, under each MPI.
. "$srcdir/test/mpi/profile/profiled.sh"
. "$here/hung.sh"
export OMPI_MCA_mpi_yield_when_idle=1
at_exit=kill_outright

hangs() {
    start wrong_tag 32
    comes_to_say wrong_tag "$wrong_tag"
}

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    compile_mpi -o hanging "$here/hanging.c"
    rm -f ./*.json
    check "$name: 32 ranks, of which one asks for the wrong tag" alone hangs
    check "  the odd rank comes first, and the others are one group" eval '
        grep -A 3 "^Where the ranks were" out | tail -n 2 | tr -s " " | cut -d " " -f 1-3 | tr "\n" " " |
            grep -E "^2 MPI_Recv [0-9.]+ 0-1, 3-31 MPI_Allreduce $"'
    check "  the time that it has hung is waiting, at its site" \
        shows "^MPI_Recv +0 +([0-9.]+ s) +\1 .* $(line_of hanging.c 'wrong tag') "
    # While it runs, since a call counts as held up only once it has lasted far longer than earlier ones.
    check "  a rank that has left nothing is named, and nothing is said to be stuck" files_come_to_say \
        "^the job is still running.*: rank 2 has left no figures; rank [0-9]+ waits in MPI_Allreduce" \
        wrong_tag.rank[013-9].json wrong_tag.rank??.json
    kill_outright
    wait
    check "  and so it stays when it has been killed" comes_to_say wrong_tag "$wrong_tag"
done
run "$wtime" report wrong_tag.json --section ends --format csv
check "each rank's peer, tag and communicator" eval 'test "$(wc -l <out)" -eq 33 && sed -n 4p out | grep -q "^2,.*,1,8,MPI_COMM_WORLD"'
finish
