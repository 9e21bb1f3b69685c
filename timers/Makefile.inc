## libpartime, which programs built with -fprofile-generate load.
lib_LTLIBRARIES += libpartime.la
libpartime_la_SOURCES = timers/file.c timers/links.c timers/mining.c timers/timers.c
libpartime_la_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)
libpartime_la_LDFLAGS = -version-info 1:0:0
