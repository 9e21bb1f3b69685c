## One line for each source:  libfootprint_la_SOURCES += footprint/NAME.c
