# WTIME_OPTIONAL(NAME, KEY, SEARCH): SEARCH sets wtime_lacks_KEY to a reason if NAME is missing.
AC_DEFUN([WTIME_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [fail if $1 is missing; --without-$1 leaves it out])])
AS_IF([test "$AS_TR_SH([with_$1])" = no], [wtime_lacks_$2="--without-$1 was given"], [$3])
AS_CASE([$AS_TR_SH([with_$1])],
    [''|no], [],
    [yes], [AS_IF([test -n "$wtime_lacks_$2"], [AC_MSG_ERROR([--with-$1, but $wtime_lacks_$2])])],
    [AC_MSG_ERROR([--with-$1 takes no path; set m4_if([$1], [mpi], [MPICC], [PKG_CONFIG_PATH])])])
])

# WTIME_OPTIONAL_PACKAGE(NAME, KEY, PKG-CONFIG-MODULE)
AC_DEFUN([WTIME_OPTIONAL_PACKAGE], [
WTIME_OPTIONAL([$1], [$2], [
    dnl The build machine's own packages are of no use to another host.
    AS_IF([test "$cross_compiling" = yes && test -z "$AS_TR_SH([with_$1])"],
        [wtime_lacks_$2="a cross build needs --with-$1"],
        [PKG_CHECK_MODULES([$2], [$3], [], [wtime_lacks_$2="pkg-config does not find $3"])])])
AM_CONDITIONAL([HAVE_$2], [test -z "$wtime_lacks_$2"])
AS_IF([test -z "$wtime_lacks_$2"], [AC_DEFINE([HAVE_$2], [1], [$1 is present.])])
])

# WTIME_PART(KEY, DESCRIPTION, NEEDED-KEYS): decides BUILD_KEY, and adds a line to the summary.
AC_DEFUN([WTIME_PART], [
wtime_why=
m4_foreach_w([wtime_need], [$3], [
test -n "$wtime_why" || wtime_why=$[]wtime_lacks_[]wtime_need])
AS_IF([test -z "$wtime_why"], [
    wtime_has_$1=yes wtime_flag=1 wtime_why=yes], [
    wtime_has_$1=no wtime_flag=0 wtime_why="no, because $wtime_why"])
AC_DEFINE_UNQUOTED([HAS_$1], [$wtime_flag], [Whether this build includes $2.])
AC_SUBST([wtime_has_$1])
AM_CONDITIONAL([BUILD_$1], [test $wtime_has_$1 = yes])
wtime_summary="$wtime_summary
  $2: $wtime_why"
])
