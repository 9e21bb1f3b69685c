## One line for each source:  libcore_la_SOURCES += plugin/report/NAME.c
