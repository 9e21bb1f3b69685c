## One line for each source:  libcore_la_SOURCES += plugin/profile/NAME.c
libcore_la_SOURCES += plugin/profile/identity.c
libcore_la_SOURCES += plugin/profile/instrument.c
libcore_la_SOURCES += plugin/profile/read.c
libcore_la_SOURCES += plugin/profile/verdict.c
