#!/bin/sh
# The global clock on this machine alone.
. "$srcdir/test/support/tap.sh"
need linux mpi
ranks=$programs/mpi/sync/ranks

adopt "1 rank" mpi 1 "$ranks" 1 bound start
adopt "slack" mpi 1 "$programs/mpi/sync/pace"
adopt "2 ranks" mpi 2 "$ranks" 1 bound split start misuse
adopt "3 ranks on one core" mpi 3 taskset -c "$(first_core)" "$ranks" 1 bound split start crowded

if unshare --time --fork true 2>/dev/null; then
    adopt "one host, two time namespaces" mpi 2 $by_rank "$ranks" 2 bound start -- \
        env TEST_OFFSET_S=5000 unshare --time --monotonic 5000 --fork "$ranks" 2 bound start
else
    skip "one host, two time namespaces" "a time namespace needs root and unshare"
fi
finish
