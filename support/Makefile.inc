## What the actions of rule files need at run time. Programs load it by themselves.
lib_LTLIBRARIES += libparsupport.la
libparsupport_la_SOURCES = support/api.c support/checkpoints.c support/timers.c
libparsupport_la_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)
libparsupport_la_LDFLAGS = -version-info 1:0:0 -shared
