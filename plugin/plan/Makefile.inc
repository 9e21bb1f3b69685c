## One line for each source:  libcore_la_SOURCES += plugin/plan/NAME.c
