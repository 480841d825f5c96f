#!/bin/sh
# Run by make, in the build folder: other-mpis.sh SOURCE CONFIGURED-MPICC MPICC CONFIGURED-NAME NAME
#
# `make MPICC=...` configures a folder under other-mpis/ for that MPI. From then on, every make brings
# its part up to date and copies it beside the configured MPI's.
set -eu
source=$1 mpicc=$3 name=$5
parts=.libs/wtime-mpi
test "$name" != "$4" || name=
# The other folders must each keep their own MPI, so make's command line is not handed down.
unset MPICC MPIFC MPIEXEC MPI_NAME
MAKEFLAGS=$(echo " ${MAKEFLAGS:-}" | sed 's/ -- .*//; s/^ //')

# Autoconf builds in no other folder from a source folder that has itself been configured.
clean_source() {
    if test "$(cd "$source" && pwd -P)" = "$(pwd -P)"; then
        $MAKE -s distdir distdir=other-mpis/.source >/dev/null
        source=$PWD/other-mpis/.source
    fi
}

configure_other() {
    folder=other-mpis/$(printf %s "$mpicc$name" | tr -c 'A-Za-z0-9_+-' _)
    test ! -f "$folder/Makefile" || return 0
    case $mpicc in /*) ;; */*) mpicc=$PWD/$mpicc ;; esac
    eval "set -- $(./config.status --config)"
    for argument; do
        shift
        case $argument in
        MPI*=* | --with*-mpi | -C | --c*-cache | --cache-file=* | --srcdir=*) ;;
        *) set -- "$@" "$argument" ;;
        esac
    done
    mkdir -p "$folder"
    (cd "$folder" && "$source/configure" --quiet "$@" MPICC="$mpicc" MPI_NAME="$name" >summary) || {
        echo "$folder/config.log has the details" >&2
        exit 1
    }
}

if test "$mpicc" != "$2" || test -n "$name"; then
    mkdir -p other-mpis
    clean_source
    configure_other
elif test -d other-mpis; then
    clean_source
fi

for folder in other-mpis/*; do
    test -f "$folder/Makefile" || continue
    (cd "$folder" && $MAKE --no-print-directory -s own-part) || {
        echo "to go on without that MPI, remove $folder" >&2
        exit 1
    }
    part=$(cat "$folder/own-part")
    if test "$part" = "$(cat own-part 2>/dev/null)"; then
        test "$mpicc" = "$2" || echo "$part is this folder's own MPI already; MPI_NAME= tells two apart" >&2
    elif test ! -d "$parts/$part" || test "$folder/own-part" -nt "$parts/$part"; then
        rm -rf "${parts:?}/$part"
        mkdir -p $parts
        cp -R -P "$folder/$parts/$part" "$folder/$parts/wtime" $parts
        echo "  PART     $part"
    fi
done
