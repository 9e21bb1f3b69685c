## One line for each source:  libcore_la_SOURCES += plugin/summary/NAME.c
libcore_la_SOURCES += plugin/summary/loan.c
libcore_la_SOURCES += plugin/summary/loan_test.c
libcore_la_SOURCES += plugin/summary/shelf.c
libcore_la_SOURCES += plugin/summary/summary.c
libcore_la_SOURCES += plugin/summary/odds.c
