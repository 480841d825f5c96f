#!/bin/sh
# wtime health, on this host and on test hosts with planted faults.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/hosts.sh"
need linux mpi command jq

run mpi 1 "$wtime" health --time 20ms -o one.json
check "one host has its core, memory and clock measured" eval 'test $status -eq 0 && grep -q "^No suspect. There is one host" out &&
    holds one.json ".suspects == [] and .cores[0].work_s > 1e-5 and .hosts[0].memory_megabytes_per_s > 10 and .cores[0].noise < 1"'
check "a limit makes it a suspect, with status 3" refuses 3 "Suspect: $(uname -n)" \
    mpi 1 "$wtime" health --time 10ms --max-work 1us --min-memory '9000 GB/s' -q -o limited.json
check "  for each reason" holds limited.json '[.suspects[] | .measure] == ["work", "memory"] and .looks == 4 and
    (.suspects[1].reason | endswith("where the limit is 9000000 MB/s"))'
check "report shows it again" eval 'run "$wtime" report limited.json && grep -q ": rank 0.* for the fixed work, where the limit is 1.00 us" out'
check "a rate that may be in bits or bytes" refuses 2 "100Gbit/s, not '100Gb/s'" mpi 1 "$wtime" health --min-bandwidth 100Gb/s
check "a list of hosts" refuses 2 "those of the job" mpi 1 "$wtime" health node1

# names "HOST[-PEER] ...": those and no others.
names() {
    jq -c '.suspects[]' h.json
    test $status -eq 3 && test "$(jq -r '[.suspects[] | [.host, .peer // empty] | join("-")] | unique | join(" ")' h.json)" = "$1"
}

# Whatever else runs on this machine would be noise on every test host.
health="$first $wtime health --time 500ms"

if ! is_open_mpi || ! have tc; then
    skip "test hosts" "they need tc, and Open MPI's TCP"
elif hosts_up 7; then
    timed run on_hosts 5 5 $health -o h.json
    check_timed "five sound hosts: nobody is named" eval 'test $status -eq 0 && holds h.json ".suspects == [] and (.links | length) == 10 and
        all(.hosts[]; .clock_offset_s | fabs < 0.1)"'

    tc -n $hosts_name-2 qdisc add dev cable root tbf rate 400mbit burst 64k latency 1s
    tc -n $hosts_name-3 -batch - <<END
qdisc add dev cable root handle 1: htb
class add dev cable parent 1: classid 1:1 htb rate 400mbit quantum 60000
filter add dev cable parent 1: protocol ip u32 match ip dst 10.213.0.4 flowid 1:1
END
    alone timed run on_hosts 7 7 TEST_FAR_NS=300000 TEST_NOISY_HOST=7 $health -o h.json
    check_timed "a throttled host, a throttled pair, a delayed link and a noisy host" names "host2 host3-host4 host5-host6 host7"
    check "  each for its reason" holds h.json '[.suspects[] | "\(.host) \(.measure)"] |
        contains(["host2 bandwidth", "host3 bandwidth", "host5 latency", "host7 noise"])'
    check "  with the figures that were planted" holds h.json '
        (.links[] | select(.host == 2 and .peer == 3) | .out_megabytes_per_s < 70 and .back_megabytes_per_s > 70) and
        (.links[] | select(.host == 4 and .peer == 5) | .latency_s > 300e-6) and .hosts[6].noise > 0.25'
    check "  and it ends with the verdict" eval 'tail -n 1 out | grep -q "^Suspect: .*the link between host5 and host6"'
else
    skip "test hosts" "$hosts_why"
fi
finish
