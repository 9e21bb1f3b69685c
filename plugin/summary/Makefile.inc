## One line for each source:  libcore_la_SOURCES += plugin/summary/NAME.c
