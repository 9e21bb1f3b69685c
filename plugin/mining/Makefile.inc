libcore_la_SOURCES += plugin/mining/candidates.c
libcore_la_SOURCES += plugin/mining/observers.c
libcore_la_SOURCES += plugin/mining/read.c
