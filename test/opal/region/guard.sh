#!/bin/sh
# wtime::region, the scope guard of wtime.hpp.
. "$srcdir/test/support/tap.sh"
need linux shared c++

compile_cxx() {
    run c++ $sanitizers -Wall -Wextra -pedantic -Werror -pthread -I"$top_srcdir" "$@"
}

# has "NAME,DEPTH,COUNT"...
has() {
    for row; do grep -q "^$row," out || return; done
}

# The header is compiled with the user's flags, and many codes name an older standard.
for standard in 11 23; do
    check "it compiles in a C++$standard program" compile_cxx -std=c++$standard -o guard$standard \
        "$top_srcdir/test/opal/region/guard.cpp" -L"$libs" -Wl,-rpath,"$libs" -lwtime
    run ./guard$standard
    check "an exception ends the regions that it leaves" has "thrown through,0,1" inner,1,1 handler,0,3
    check "  with their time" awk -F , '$1 == "inner" { found = $4 >= 0.005 } END { exit !found }' out
    check "a C region that it leaves open ends with the guard around it" has guarded,0,1 "left open,1,1"
    check "  and that is the only mismatch" grep -q "did not match the innermost open region: 1$" err
    check "a name may be a temporary, and C's regions nest inside" has "a name that is too long to be stored in place,0,1" "from C,1,1"
    check "guards past the limit of depth unwind" has deep,9999,1 last,0,1
done

printf '#include "opal/wtime.hpp"\nvoid f(std::string_view name) { wtime::region step(name); }\n' >view.cpp
check "from C++17 on, a name may be a view" compile_cxx -std=c++17 -fsyntax-only view.cpp
printf '#include "opal/wtime.hpp"\nvoid f() { wtime::region("step"); }\n' >unnamed.cpp
check "a guard without a name, which would time nothing, draws a warning" eval '
    ! compile_cxx -std=c++17 -fsyntax-only unnamed.cpp && grep -q nodiscard err'
finish
