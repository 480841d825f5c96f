# WTIME_COMPILER: refuses a compiler that is too old, before anything is built with it.
AC_DEFUN([WTIME_COMPILER], [
AC_MSG_CHECKING([whether $CC is new enough])
wtime_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -std=c23"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "$srcdir/opal/base/compiler.h"]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$CC is too old: wtime is written in C23, and needs GCC 16 or Clang 20, or later. Name one with CC=])])
CFLAGS=$wtime_saved_CFLAGS
])
