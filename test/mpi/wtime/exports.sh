#!/bin/sh
# What the libraries export and need.
. "$srcdir/test/support/tap.sh"
need linux shared readelf

exports() {
    $NM -D --defined-only "$libs/$1.so" | awk '$3 !~ /^_/ { print $3 }' | LC_ALL=C sort
}

exports libwtime >libwtime.txt
check "libwtime exports the listed names and no others" \
    diff "$top_srcdir/test/mpi/wtime/exports.txt" libwtime.txt

strength=W
test "$names" != "plain functions" || strength=T
for library in "-D $libs/libwtime.so" "$libs/libwtime.a"; do
    $NM $library 2>/dev/null | awk '$2 ~ /^[TW]$/ && /MPI_/ { print $2, $3 }' | sort -k 2 >out
    check "${library##*/}: the PMPI_ names are strong, the MPI_ names $names" \
        test "$(echo $(cat out))" = "$strength MPI_Wtick $strength MPI_Wtime T PMPI_Wtick T PMPI_Wtime"
done

readelf -d "$libs/libwtime.so" | grep NEEDED |
    grep -v -E '\[(libc|libdl|libpthread|librt|ld-linux.*|lib.*san)\.so' >out
check "libwtime needs only the C library" test ! -s out
$NM -D --undefined-only "$libs/libwtime.so" | grep -E 'sleep|pthread_create| (abort|_?exit)' >out
check "libwtime cannot sleep, start a thread or exit" test ! -s out

for library in libwtime_mpi libwtime_run libwtime_global libwtime_profile; do
    if test -f "$libs/$library.so"; then
        exports $library | grep -v -E '^(wtime_|MPI_[A-Z][a-z]|mpi_.*_$|PMPI_Wtime$|execv|posix_spawn|system$|popen$|dlclose$|sigaction$|(__sysv_)?signal$)' >out
        check "$library exports only wtime's and MPI's names, and the ways to start a program" test ! -s out
    fi
done

if test "$has_profile" = yes; then
    readelf -d "$libs"/libwtime*.so "$libs"/wtime-mpi/*/*.so | grep NEEDED |
        grep -v -E '\[(libwtime|libc|libm|libdl|libpthread|librt|libgcc_s|ld-linux.*|lib.*san)\.so' >out
    check "nothing that a rank loads needs an MPI, or any library but the system's" test ! -s out
    check "the command links no MPI" eval '! ldd "$wtime" | grep -i "^[[:space:]]*libmpi"'
fi

set -- /usr/lib/*/libopen-pal.so.*
if test -f "$1"; then
    $NM -D --defined-only "$1" | awk '{ print $3 }' >theirs
    $NM -g --defined-only "$libs"/libwtime.a $(find "$libs" -name libwtime_mpi.a) | awk 'NF == 3 { print $3 }' | grep -F -x -f theirs >out
    check "no name in the static libraries is also Open MPI's" test ! -s out -a -s theirs
else
    skip "no name in the static libraries is also Open MPI's" "Open MPI is not installed"
fi
finish
