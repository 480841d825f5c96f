# WTIME_FIND_MPI: takes the flags from the compiler wrapper, so that libwtime is built by the
# plain compiler and never comes to depend on an MPI.
AC_DEFUN([WTIME_FIND_MPI], [
AC_ARG_VAR([MPICC], [the compiler wrapper of the MPI to build for])
AC_ARG_VAR([MPIFC], [its Fortran wrapper, for the tests])
AC_ARG_VAR([MPIEXEC], [its launcher])
AC_ARG_VAR([MPI_NAME], [a name for it, to tell it from another build of the same version])
wtime_mpicc_given=$MPICC
AS_IF([test "$cross_compiling" != yes], [AC_CHECK_PROGS([MPICC], [mpicc])])
: ${MPIFC:=`echo "$MPICC" | $SED 's,mpicc\([[^/ ]]*\)$,mpifort\1,'`}
: ${MPIEXEC:=`echo "$MPICC" | $SED 's, .*,,; s,_abi$,,; s,mpicc\([[^/]]*\)$,mpiexec\1,'`}
AC_MSG_CHECKING([for MPI 3.1 or later])
for wtime_word in `test -n "$MPICC" && $MPICC -show 2>/dev/null | tr -d '"'`; do
    AS_CASE([$wtime_word],
        [-I*|-D*], [MPI_CFLAGS="$MPI_CFLAGS $wtime_word"],
        [-L/usr/lib|-L/usr/lib64|-L/usr/lib/*-linux-gnu], [],
        [-L*], [MPI_LIBS="$MPI_LIBS $wtime_word `echo "$wtime_word" | $SED 's/^-L/-Wl,-rpath,/'`"],
        [-l*|-pthread], [MPI_LIBS="$MPI_LIBS $wtime_word"])
done
wtime_saved_CPPFLAGS=$CPPFLAGS wtime_saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return PMPI_File_iread_all(0, 0, 0, 0, 0);]])],
    [WTIME_NAME_MPI
     AC_MSG_RESULT([$MPI_PART])],
    [AC_MSG_RESULT([no])
     wtime_lacks_MPI="${MPICC:-mpicc} is missing or does not build an MPI 3.1 program"
     AS_IF([test -n "$wtime_mpicc_given"], [AC_MSG_ERROR([$wtime_lacks_MPI])])])
CPPFLAGS=$wtime_saved_CPPFLAGS LIBS=$wtime_saved_LIBS
AC_SUBST([MPI_CFLAGS])
AC_SUBST([MPI_LIBS])
AC_SUBST([MPI_PART])
])

# WTIME_NAME_MPI: sets MPI_PART to the name of this MPI's folder. It starts with the name that
# mpi/front/abi.c gives the ABI, and a dash.
AC_DEFUN([WTIME_NAME_MPI], [
cat >conftest.c <<'END'
#include <mpi.h>
#if defined(OPEN_MPI)
wtime_is openmpi - OMPI_MAJOR_VERSION . OMPI_MINOR_VERSION . OMPI_RELEASE_VERSION
#elif defined(I_MPI_VERSION)
wtime_is mpich - intel - I_MPI_VERSION
#elif defined(CRAY_MPICH_VERSION)
wtime_is mpich - cray - CRAY_MPICH_VERSION
#elif defined(MPICH)
wtime_is mpich - MPICH_VERSION
#elif defined(MPI_ABI_VERSION)
wtime_is abi
#endif
END
MPI_PART=`$CC -E $CPPFLAGS conftest.c | $SED -n 's/^wtime_is//p' | tr -d ' "'`
rm -f conftest.c
AS_CASE([$MPI_PART],
    [''], [MPI_PART=`echo "$MPI_LIBS " | $SED -n 's/.* -l\([[^ .-]]*mpi[[^ .-]]*\).*/lib\1/p'`-other],
    dnl The standard header does not say whose it is, but the launcher does.
    [abi], [MPI_PART=abi-`$MPIEXEC --version 2>/dev/null </dev/null | $SED -n \
        's/^ *Version: */mpich-/p; s/.*(Open MPI) */openmpi-/p' | $SED 1q`])
AS_IF([test -n "$MPI_NAME"], [MPI_PART=${MPI_PART%%-*}-${MPI_NAME#"${MPI_PART%%-*}-"}])
MPI_PART=`printf %s "$MPI_PART" | tr -c 'A-Za-z0-9._+-' _`
])
