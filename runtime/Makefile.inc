## One line for each source:  libparrt_la_SOURCES += runtime/NAME.c
## Symbols are hidden unless marked visibility("default"), which only par_api_1 is.
libparrt_la_LDFLAGS += -pthread -Wl,-z,nodelete

## Hidden symbols still clash in a static link. So the archive becomes one object, in which they are local.
if STATIC_RUNTIME
all-local: runtime/archive.stamp
endif
CLEANFILES += runtime/archive.stamp
runtime/archive.stamp: libparrt.la
	$(AM_V_GEN)$(CC) -r -nostdlib -o .libs/parrt.o -Wl,--whole-archive .libs/libparrt.a && \
	    $(OBJCOPY) --localize-hidden .libs/parrt.o && rm .libs/libparrt.a && \
	    $(AR) crs .libs/libparrt.a .libs/parrt.o && touch $@

libparrt_la_SOURCES += runtime/activation.c
libparrt_la_SOURCES += runtime/api.c
libparrt_la_SOURCES += runtime/base.c
libparrt_la_SOURCES += runtime/cpus.c
libparrt_la_SOURCES += runtime/fork.c
libparrt_la_SOURCES += runtime/governor.c
libparrt_la_SOURCES += runtime/heap.c
libparrt_la_SOURCES += runtime/input.c
libparrt_la_SOURCES += runtime/log.c
libparrt_la_SOURCES += runtime/module.c
libparrt_la_SOURCES += runtime/pool.c
libparrt_la_SOURCES += runtime/probe.c
libparrt_la_SOURCES += runtime/random.c
libparrt_la_SOURCES += runtime/record.c
libparrt_la_SOURCES += runtime/run.c
libparrt_la_SOURCES += runtime/schedule.c
libparrt_la_SOURCES += runtime/task.c
libparrt_la_SOURCES += runtime/thread.c
libparrt_la_SOURCES += runtime/track.c
libparrt_la_SOURCES += runtime/trap.c
libparrt_la_SOURCES += runtime/window.c
libparrt_la_SOURCES += runtime/worker.c
libparrt_la_SOURCES += runtime/pipe.c
libparrt_la_SOURCES += runtime/backtrace.c
libparrt_la_SOURCES += runtime/memo.c
libparrt_la_SOURCES += runtime/relation.c
libparrt_la_SOURCES += runtime/review.c
