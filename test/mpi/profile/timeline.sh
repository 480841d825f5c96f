#!/bin/sh
# The timeline's sites, peers, bytes and arrows, against what MPI itself says was received.
. "$srcdir/test/support/tap.sh"
need linux profile command jq
here=$top_srcdir/test/mpi/profile
compile_mpi -o messages "$here/messages.c"
run mpi 2 "$wtime" profile --quiet -o p.json --timeline t.json ./messages
truth=$(jq -s -c . out)

# The spans at the two ends of each arrow, in the order of arrival.
arrows='.traceEvents as $all | def under: . as $point | first($all[] | select(.ph == "X" and .pid == $point.pid and .ts < $point.ts and $point.ts < .ts + .dur));
    [$all[] | select(.cat == "message")] | group_by(.id) | map(sort_by(.ph) | map(under)) | sort_by(.[0].ts)'
check "each arrow joins a receive to the very send that it got" holds t.json "$truth as \$truth | $arrows |
    length == 14 and map(.[1].args.bytes) == \$truth and map(.[0].args.received_bytes) == \$truth and
    all(.[0].args.peer == 0 and .[1].args.peer == 1)"
check "where a send was not seen, no size is guessed" holds t.json \
    '[.traceEvents[] | select(.name == "MPI_Recv")][-2:] | length == 2 and all(.args | .peer == 0 and .received_bytes == null)'
check "each call has the site that the profile has" holds t.json "$(jq -c '[.sites[] | [.name, .function + " at " + .location]] | unique' p.json) ==
    ([.traceEvents[] | select(.cat == \"mpi\") | [.name, .args.site]] | unique)"
check "a collective has its root and bytes" holds t.json '[.traceEvents[] | select(.name == "MPI_Bcast") | .args | [.root, .bytes]] == [[1, null], [1, 300]]'

if test -d "${WTIME_TEST_PERFETTO:-}" && have chromium && have python3; then
    adopt Perfetto timeout 300 python3 -B "$here/perfetto.py" "$WTIME_TEST_PERFETTO" "$truth"
else
    skip "Perfetto reads it" "WTIME_TEST_PERFETTO does not name the folder of Perfetto's web pages"
fi

# Some of these limits fall among the receives that complete out of order.
cut_short() {
    for events in $(seq 9 16); do
        run mpi 2 "$wtime" profile --quiet -o p.json --timeline t.json --timeline-events $events ./messages &&
            holds t.json "$truth as \$truth | [.traceEvents[] | select(.pid == 1 and (.name == \"MPI_Recv\" or .name == \"MPI_Wait\"))][1:] |
                length > 0 and all(to_entries[]; (.value.args.received_bytes // \$truth[.key]) == \$truth[.key])" || return
    done
}
check "wherever a limit cuts it off, no receive has another's message" cut_short

run mpi 3 "$wtime" profile --quiet -o p.json --timeline t.json ./messages small
check "a wait for a small send, whose handle may be shared, has its own peer or none" holds t.json \
    '[.traceEvents[] | select(.name == "MPI_Wait") | .args.peer] | [.[0] // 1, .[1] // 2] == [1, 2] and length == 2'

compile_mpi -o ring "$top_srcdir/docs/examples/late_rank.c" -L"$libs" -Wl,-rpath,"$libs" -lwtime
run mpi 3 "$wtime" profile --quiet -o p.json --timeline t.json --timeline-events 100 ./ring
check "a full timeline keeps the arrows of what it has" holds t.json '.left_out > 0 and
    ([.traceEvents[] | select(.name == "MPI_Sendrecv")] | length) as $calls | $calls > 60 and
    ([.traceEvents[] | select(.ph == "f")] | length) == $calls and
    all(.traceEvents[] | select(.name == "MPI_Sendrecv"); .args.received_bytes == 8192 and .args.peers == [0, 1, 2] - [.pid])'
finish
