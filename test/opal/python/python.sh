#!/bin/sh
# import wtime, alone and under the profiler.
. "$srcdir/test/support/tap.sh"
need python /usr/bin/python3
here=$top_srcdir/test/opal/python
export PYTHONPATH=$libs/wtime-python PYTHONDONTWRITEBYTECODE=1

adopt Python /usr/bin/python3 "$here/module.py" "$libs/libwtime.so"

if test "$has_profile" = yes && is_open_mpi && have jq && /usr/bin/python3 -c 'import mpi4py' 2>/dev/null; then
    run mpi 2 "$wtime" profile -o p.json /usr/bin/python3 "$here/ranks.py"
    check "the profiler names a Python region" holds p.json '.blamed_rank == 1 and .blamed_region == "step/solve"'
    check "its summary warns of the ends that did not match" grep -q "^Warning: .*did not match the innermost open region: 4\." err
else
    skip "under the profiler" "it needs the profiler, jq, and mpi4py for this MPI"
fi
finish
