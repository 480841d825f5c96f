#!/bin/sh
# wtime info.
. "$srcdir/test/support/tap.sh"
need linux command jq

"$wtime" info --format JSON >info.json
check "the self-check passes" holds info.json '.self_check | .passed and .reads > 100'
check "each clock has a cost and a resolution" holds info.json \
    '(.clocks | length) == 9 and all(.clocks[]; .cost_s > 0) and .clocks[0].resolution_s > 0'
check "the host's facts are the system's" holds info.json "
    .host | .os_release == \"$(uname -r)\" and .name == \"$(uname -n)\" and
    .threads == $(getconf _NPROCESSORS_ONLN) and .cores <= .threads and .memory_bytes > 1e8"

source=$(cat /sys/devices/system/clocksource/clocksource0/current_clocksource 2>/dev/null)
if test "$source" = tsc && jq -e '.clock.reference != "gettimeofday"' info.json >/dev/null; then
    check "the counter is used where the kernel uses it" \
        holds info.json '.clock.name == "tsc" and .host.clock_source == "tsc"'
    field() { sed -n "s/^$1[[:space:]]*: //p" /proc/cpuinfo | head -n 1; }
    check "the CPU is the one that the kernel sees" holds info.json "
        .host | .cpu_vendor == \"$(field vendor_id)\" and .cpu_family == $(field 'cpu family') and
        .cpu_model == $(field model) and .cpu_stepping == $(field stepping) and
        .hypervisor == ($(field flags | grep -c -w hypervisor) == 1)"
else
    skip "the counter and the CPU's facts" "the kernel does not run on an x86 counter"
fi

WTIME_CLOCK=system "$wtime" info --format=json >info.json
check "WTIME_CLOCK=system turns the counter off, and is given as the reason" holds info.json \
    '.clock | (.uses_counter | not) and .name == .reference and (.reason | test("WTIME_CLOCK"))'

# A topology with no CPU details or frequencies, as on Apple silicon.
run env HWLOC_SYNTHETIC='core:8 pu:1' "$wtime" info
check "what is unknown is shown as unknown" \
    test "$(grep -c -E '(CPU vendor|CPU family|(lowest|highest) frequency) +unknown' out)" -eq 4

check "a wrong format" refuses 2 "table or json, not 'csv'" "$wtime" info --format csv
check "a missing value" refuses 2 "format needs a value" "$wtime" info --format
check "a stray argument" refuses 2 "unexpected argument 'json'" "$wtime" info json
check "a full disk" refuses 1 "No space" sh -c '"$0" info >/dev/full' "$wtime"
if test "$has_mpi" = yes; then
    run "$wtime" info
    check "the MPIs that it names are the folders of parts" grep -q -x \
        "Built for these MPIs: $(cd "$libs/wtime-mpi" && echo */ | sed 's|/ |, |g; s|/$||')" out
fi
finish
