AC_PREREQ([2.69])
AC_INIT([libpar], [0.1.0])
AC_CONFIG_SRCDIR([abi/abi.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*linux-gnu], [],
    [AC_MSG_ERROR([libpar supports only x86-64 Linux with glibc, not $host; a port starts in runtime/machine.h])])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_LEX([noyywrap])
AC_PROG_YACC
AC_PROG_LN_S
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
LT_INIT([pic-only])
# From "-L DIR" in a compiler's specs, as conda-forge's have, Libtool keeps a bare -L that swallows an object.
postdeps_CXX=$(echo " $postdeps_CXX " | sed ':again; s/ -L / /; t again')
AM_CONDITIONAL([STATIC_RUNTIME], [test "$enable_static" = yes])

PAR_GCC_PLUGIN
PKG_CHECK_MODULES([PLUGIN_DEPS], [glib-2.0 isl jansson])
AC_CHECK_HEADER([libunwind.h], [],
    [AC_MSG_ERROR([libunwind's headers are missing; on Debian, install libunwind-dev])])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN(['make check' needs the Check library])])
# The libraries' headers are not held to our warnings.
PLUGIN_DEPS_CFLAGS=$(echo " $PLUGIN_DEPS_CFLAGS" | sed 's/ -I/ -isystem /g')

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

# The tests include Fortran programs, for the compiler that sits beside $CC.
AC_ARG_VAR([FC], [Fortran compiler of the same GCC, for the tests (default: gfortran)])
: "${FC:=gfortran}"

AC_CONFIG_FILES([Makefile testsuite/toolchain.ini])
AC_OUTPUT
