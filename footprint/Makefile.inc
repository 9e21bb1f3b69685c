## One line for each source:  libfootprint_la_SOURCES += footprint/NAME.c
libfootprint_la_SOURCES += footprint/inspect.c
libfootprint_la_SOURCES += footprint/pieces.c
libfootprint_la_SOURCES += footprint/sets.c
libfootprint_la_SOURCES += footprint/spans.c
libfootprint_la_SOURCES += footprint/survey.c
libfootprint_la_SOURCES += footprint/terms.c
