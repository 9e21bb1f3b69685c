## One line for each source:  libcore_la_SOURCES += plugin/emit/NAME.c
libcore_la_SOURCES += plugin/emit/runtime.c
