## One line for each source:  libcore_la_SOURCES += plugin/report/NAME.c
libcore_la_SOURCES += plugin/report/journal.c
libcore_la_SOURCES += plugin/report/nesting.c
libcore_la_SOURCES += plugin/report/sketch.c
libcore_la_SOURCES += plugin/report/values.c
