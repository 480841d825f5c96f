#!/bin/sh
# The installed product, used from outside the checkout, in a folder with a space in its name.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/install.sh"
need linux shared pkg-config
here=$top_srcdir/test/mpi/wtime

check "make install honours DESTDIR" install_in "my stage"

cat >user.c <<'END'
#ifdef __cplusplus
#include <wtime.hpp>
#else
#include <wtime.h>
#endif
int main(void) { return wtime_tick() > 0 && wtime_now() >= 0 ? WTIME_SUCCESS : 1; }
END
builds_and_runs() {
    eval "run $1 $CFLAGS $LDFLAGS -Wall -Wextra -pedantic -Werror -o user user.c \
        $(pkg-config --cflags --libs wtime)" && run ./user
}
check "a C99 program builds through pkg-config alone" builds_and_runs "$CC -std=c99"
if have c++; then
    check "so does a C++ program" builds_and_runs "c++ -x c++"
else
    skip "so does a C++ program" "there is no C++ compiler"
fi

if test "$has_python" = yes && have /usr/bin/python3; then
    eval "pythondir=$(pkg-config --variable=pythondir wtime)"
    check "Python finds the package where pkg-config says" prints True \
        env PYTHONPATH="$pythondir" /usr/bin/python3 -B -c 'import wtime; print(wtime.tick() > 0)'
else
    skip "Python finds the package where pkg-config says" "this build leaves the package out"
fi

if test "$has_command" = yes; then
    installed=$(find "$stage" -type f -path '*/bin/wtime')
    compile -shared -fPIC -o libmock.so "$here/mock_mpi.c"
    compile -o client "$here/client.c" -L. -lmock -Wl,-rpath,"$scratch"
    check "the installed command preloads our timer, space and all" prints ours "$installed" run ./client
    run "$installed" run sh -c 'grep libwtime /proc/$$/maps'
    check "and takes it from its own prefix" grep -q "my stage" out
fi

if test "$has_profile" = yes && have_cmake; then
    check "CMake builds the examples through pkg-config" eval 'run cmake -S "$top_srcdir/docs/examples" -B cmake \
        -DMPI_C_COMPILER="$(command -v $MPICC)" && run env MAKEFLAGS= cmake --build cmake'
    check "and the installed profiler runs one" eval '
        run mpi 2 "$installed" profile -o p.json cmake/regions && grep -q "\"name\": \"solve\"" p.json'
else
    skip "CMake builds the examples through pkg-config" "it needs CMake 4.4 and the profiler"
fi

make_in_stage uninstall
check "make uninstall leaves no file" prints "" find "$stage" ! -type d
finish
