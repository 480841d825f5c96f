#!/bin/sh
# The folders include each other one way only, and mpi.h stays where it belongs.
. "$srcdir/test/support/tap.sh"
need tsort

# "FOLDER INCLUDED-FOLDER" for every include.
(cd "$top_srcdir" && grep -r -H '^#include "[a-z]*/' opal mpi tools --include='*.[ch]') |
    sed 's|^\([^:]*\):#include "\([^"]*\)".*|\1 \2|' >files
sed -n 's|^\([a-z]*/[a-z]*\)/[^ ]* \([a-z]*/[a-z]*\)/.*|\1 \2|p' files | sort -u >folders

check "no header includes itself, by any way round" eval 'test "$(wc -l <files)" -gt 300 && tsort files'
# The folders of opal share the state of the process, and count as one.
grep -v ' opal/' folders >above_opal
check "nor does any folder above opal" eval 'test "$(wc -l <above_opal)" -gt 20 && tsort above_opal'
check "opal includes nothing from above it" eval '! grep -E "^opal/[^ ]* (mpi|tools)/" files'
check "the tools take from mpi/ only what needs no MPI" \
    eval '! grep -E "^tools/[^ ]* mpi/" files | grep -v -E " mpi/(cause/.*|job/(facts|file_name|launcher|limits|stack_kinds|trace))\.h$"'
check "of mpi/, only bench includes the tools" eval '! grep -E "^mpi/[^ ]* tools/" files | grep -v ^mpi/bench/'
check "JSON is known only at the edge of a file" prints "mpich_file.c parse.c scan.c scan.h write.c" sh -c \
    'cd "$0" && echo $(grep -r -l json_ opal mpi tools --include="*.[ch]" | sed "s|.*/||" | sort)' "$top_srcdir"
finish
