## One line for each source:  libcore_la_SOURCES += plugin/NAME.c
libcore_la_SOURCES += plugin/pipeline.c
libcore_la_SOURCES += plugin/verify/parts.c
libcore_la_SOURCES += plugin/verify/protection.c
libcore_la_SOURCES += plugin/verify/siblings.c
libcore_la_SOURCES += plugin/verify/tasks.c
libcore_la_SOURCES += plugin/verify/verify.c
