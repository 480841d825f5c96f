# WTIME_PLATFORM: picks the file for each job that differs by system or CPU.
AC_DEFUN([WTIME_PLATFORM], [
AS_CASE([$host_os],
    [linux*], [wtime_os=linux],
    [darwin*|ios*], [wtime_os=darwin],
    [mingw*|windows*], [wtime_os=windows],
    [wtime_os=posix])
AM_CONDITIONAL([OS_LINUX], [test $wtime_os = linux])
AM_CONDITIONAL([OS_DARWIN], [test $wtime_os = darwin])
AM_CONDITIONAL([OS_WINDOWS], [test $wtime_os = windows])
AC_SUBST([wtime_os])

AS_IF([test $wtime_os = windows], [wtime_lacks_POSIX="it needs a POSIX system"], [
    AC_SEARCH_LIBS([clock_gettime], [rt])
    AC_SEARCH_LIBS([dlsym], [dl])
    AC_SEARCH_LIBS([pthread_key_create], [pthread])])
AC_CHECK_DECL([__ELF__], [], [wtime_lacks_ELF="it needs an ELF system"])
AM_CONDITIONAL([ELF], [test -z "$wtime_lacks_ELF"])
AS_IF([test "$enable_shared" != yes], [wtime_lacks_SHARED="shared libraries are disabled"])

AS_CASE([$host_cpu],
    [x86_64|amd64], [wtime_counter=x86_64],
    [aarch64|arm64], [wtime_counter=aarch64],
    [wtime_counter=none])
AC_DEFINE_UNQUOTED([OPAL_COUNTER_HEADER], ["opal/clock/counter_$wtime_counter.h"],
    [The header that reads this CPU's counter.])
AC_DEFINE_UNQUOTED([FRONT_JUMP_HEADER], ["mpi/front/jump_$wtime_counter.h"],
    [The header with this CPU's jumps.])
AS_IF([test $wtime_counter = none], [wtime_lacks_JUMPS="it needs x86-64 or AArch64"])
AC_CHECK_DECL([__GLIBC__], [], [wtime_lacks_GLIBC="it needs Linux with glibc"], [#include <stdint.h>])
AM_CONDITIONAL([CPU_X86_64], [test $wtime_counter = x86_64])

AC_ARG_ENABLE([fallbacks],
    [AS_HELP_STRING([--enable-fallbacks],
        [use gettimeofday and times even where there is better (for testing)])])
AS_IF([test "$enable_fallbacks" = yes], [wtime_clock=gettimeofday wtime_cpu_time=times],
      [test $wtime_os = windows], [wtime_clock=windows wtime_cpu_time=windows],
      [test $wtime_os = darwin], [wtime_clock=darwin wtime_cpu_time=darwin], [
    AC_CHECK_DECL([CLOCK_MONOTONIC], [wtime_clock=posix], [wtime_clock=gettimeofday],
        [#include <time.h>])
    AC_CHECK_FUNC([getrusage], [wtime_cpu_time=process_rusage], [wtime_cpu_time=times])
    AC_CHECK_DECL([RUSAGE_THREAD], [wtime_cpu_time=rusage], [], [[
#define _GNU_SOURCE
#include <sys/resource.h>]])])
AC_SUBST([wtime_clock])
AM_CONDITIONAL([CLOCK_POSIX], [test $wtime_clock = posix])
AM_CONDITIONAL([CLOCK_GETTIMEOFDAY], [test $wtime_clock = gettimeofday])
AM_CONDITIONAL([CLOCK_DARWIN], [test $wtime_clock = darwin])
AM_CONDITIONAL([CLOCK_WINDOWS], [test $wtime_clock = windows])
AM_CONDITIONAL([SOURCE_LINUX], [test $wtime_os-$wtime_clock = linux-posix])
AM_CONDITIONAL([CPU_TIME_RUSAGE], [test $wtime_cpu_time = rusage])
AM_CONDITIONAL([CPU_TIME_PROCESS_RUSAGE], [test $wtime_cpu_time = process_rusage])
AM_CONDITIONAL([CPU_TIME_DARWIN], [test $wtime_cpu_time = darwin])
AM_CONDITIONAL([CPU_TIME_WINDOWS], [test $wtime_cpu_time = windows])
AM_CONDITIONAL([CPU_TIME_TIMES], [test $wtime_cpu_time = times])
])

# WTIME_WEAK_SYMBOLS: picks the layout of the MPI_ names; mpi/wtime/names.h describes them.
AC_DEFUN([WTIME_WEAK_SYMBOLS], [
AC_ARG_ENABLE([weak-symbols],
    [AS_HELP_STRING([--disable-weak-symbols],
        [make MPI_Wtime a plain function in an object of its own])])
wtime_names="plain functions"
dnl MinGW accepts the attribute, but its weak functions do not link reliably.
AS_IF([test "$enable_weak_symbols" != no && test $wtime_os != windows], [
    WTIME_IF_LINKS([weak functions], [__attribute__((weak)) int f(void) { return 0; }], [
        wtime_names="weak functions"
        AC_DEFINE([HAVE_WEAK_FUNCTIONS], [1], [A function can be weak.])])
    WTIME_IF_LINKS([weak aliases],
        [int g(void) { return 0; } int f(void) __attribute__((weak, alias("g")));], [
        wtime_names="weak aliases"
        AC_DEFINE([HAVE_WEAK_ALIASES], [1], [A function can have a weak second name.])])])
AC_SUBST([wtime_names])
])

# WTIME_IF_LINKS(WHAT, DEFINITION-OF-f, ACTION)
AC_DEFUN([WTIME_IF_LINKS], [
AC_MSG_CHECKING([for $1])
AC_LINK_IFELSE([AC_LANG_PROGRAM([$2], [return f();])],
    [AC_MSG_RESULT([yes])
     $3],
    [AC_MSG_RESULT([no])])
])

# WTIME_INSTALL_PATHS: libtool cannot work with a space in a path. It is then given a stand-in
# that can never exist, and the installed files find each other through $ORIGIN.
AC_DEFUN([WTIME_INSTALL_PATHS], [
AS_CASE(["$prefix$exec_prefix$libdir"],
    [*' '*], [libtool_libdir=/dev/null/lib],
    [libtool_libdir='$(libdir)'])
AC_SUBST([libtool_libdir])
])
