## One line for each source:  libparrt_la_SOURCES += runtime/NAME.c
## Symbols are hidden unless marked visibility("default"), which only par_api_1 is.
libparrt_la_LDFLAGS += -pthread -Wl,-z,nodelete
