AC_PREREQ([2.69])
AC_INIT([wtime], [0.2.0])
AC_CONFIG_SRCDIR([opal/wtime.h])
AC_CONFIG_AUX_DIR([config])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

dnl libtool's current:revision:age, for all the libraries.
AC_SUBST([LIBRARY_VERSION], [1:0:1])

AC_PROG_CC
WTIME_COMPILER
AC_PROG_AWK
AC_PROG_SED
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([win32-dll])
m4_pattern_forbid([^PKG_(PROG|CHECK)_])
PKG_PROG_PKG_CONFIG

WTIME_PLATFORM
WTIME_WEAK_SYMBOLS
WTIME_INSTALL_PATHS

WTIME_OPTIONAL([mpi], [MPI], [WTIME_FIND_MPI])
WTIME_OPTIONAL_PACKAGE([json-c], [JSONC], [json-c >= 0.15])
WTIME_OPTIONAL_PACKAGE([hwloc], [HWLOC], [hwloc >= 2.5])
WTIME_OPTIONAL_PACKAGE([libdw], [LIBDW], [libdw])
WTIME_OPTIONAL_PACKAGE([python], [PYTHON], [python3 >= 3.6])
dnl Only as a peer for `make bench`.
WTIME_OPTIONAL_PACKAGE([papi], [PAPI], [papi])

WTIME_PART([COMMAND], [the wtime command], [POSIX JSONC HWLOC])
WTIME_PART([PYTHON], [the Python module], [GLIBC SHARED PYTHON])
WTIME_PART([FRONTS], [libwtime_profile, libwtime_global], [GLIBC SHARED JUMPS])
WTIME_PART([MPI], [libwtime_mpi for ${MPI_PART:-an MPI}], [POSIX MPI])
WTIME_PART([JOB], [wtime bench for it], [POSIX MPI JSONC HWLOC])
WTIME_PART([GLOBAL], [wtime run --global for it], [GLIBC SHARED JUMPS MPI])
WTIME_PART([PROFILE], [wtime profile for it], [GLIBC SHARED JUMPS MPI JSONC HWLOC LIBDW])

AC_CONFIG_FILES([Makefile test/settings.sh])
AC_OUTPUT

cat <<SUMMARY

wtime $PACKAGE_VERSION
  system clock: $wtime_clock; counter: $wtime_counter; CPU time: $wtime_cpu_time
  MPI_ names: $wtime_names
  libwtime: yes$wtime_summary

SUMMARY
