# PAR_GCC_PLUGIN sets GCC_PLUGIN_DIR to the plugin folder of $CC, the compiler that will load libpar.
AC_DEFUN([PAR_GCC_PLUGIN], [
AC_MSG_CHECKING([for the plugin headers of $CC])
GCC_PLUGIN_DIR=$($CC -print-file-name=plugin)
AS_IF([test -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
      [AC_MSG_RESULT([$GCC_PLUGIN_DIR/include])],
      [AC_MSG_RESULT([no])
       AC_MSG_ERROR([$CC has no plugin headers; on Debian, install gcc-$($CC -dumpversion)-plugin-dev])])
AS_IF([test "$($CXX -print-file-name=plugin)" != "$GCC_PLUGIN_DIR"],
      [AC_MSG_ERROR([$CC and $CXX belong to different installations of GCC; set both CC and CXX])])
AC_SUBST([GCC_PLUGIN_DIR])
])
