## One line for each source:  libcore_la_SOURCES += plugin/plan/NAME.c
libcore_la_SOURCES += plugin/plan/cost.c
libcore_la_SOURCES += plugin/plan/trips.c
libcore_la_SOURCES += plugin/plan/options.c
