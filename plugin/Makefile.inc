## One line for each source:  libcore_la_SOURCES += plugin/NAME.c
libcore_la_SOURCES += plugin/pipeline.c
