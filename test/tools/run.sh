#!/bin/sh
# wtime run, and the command's own options.
. "$srcdir/test/support/tap.sh"
need linux shared command

check "the program's arguments reach it untouched" \
    prints "--help|a b|" "$wtime" run printf '%s|' --help 'a b'
run "$wtime" run sh -c 'ls / >/dev/null; exit 37'
check "in a shell: its own status, and no output" test $status -eq 37 -a ! -s out -a ! -s err
run "$wtime" run sh -c 'kill -TERM $$' 2>/dev/null
check "its signals are its own" test $status -eq 143

cat >errno.c <<'END'
#include <errno.h>
int main(void) { return errno; }
END
compile -o errno errno.c
check "errno is still 0 when main starts" prints "" "$wtime" run ./errno
check "a program in the working folder is found, as mpirun finds it" prints "" "$wtime" run errno
if $CC -static -o static errno.c 2>/dev/null; then
    check "a static program runs, with a word of warning" \
        refuses 0 "statically linked" "$wtime" run ./static
else
    skip "a static program" "this compiler cannot link one"
fi

check "no program" refuses 2 "name the program" "$wtime" run
check "a missing program" refuses 1 "cannot run no-such-program" "$wtime" run no-such-program
check "an unknown option" refuses 2 "unknown option --fast" "$wtime" run --fast true
check "an unknown command" refuses 2 "unknown command 'walk'" "$wtime" walk
check "a mistyped WTIME_CLOCK" refuses 2 "not 'sytem'" env WTIME_CLOCK=sytem "$wtime" run true

for name in $("$wtime" --help | awk '/^  [a-z]/ { print $1 }'); do
    run "$wtime" $name --help
    check "$name --help has an example" grep -q '^Example' out
done
finish
