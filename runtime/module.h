/* Questions for the dynamic loader. */
#ifndef LIBPAR_RUNTIME_MODULE_H
#define LIBPAR_RUNTIME_MODULE_H

#include "runtime/model.h"

/* dlopen(), but NULL in a static program. */
void *module_open(const char *name, int mode);
/* The loaded segment that holds an address. */
span module_segment(uintptr_t address);
/* Whether the module that holds an address imports getc() or putc(), which any second thread slows. */
bool module_streams_characters(uintptr_t address);
/* Whether a function is the system's own, or a thread-safe allocator's. */
bool module_is_system(const void *function);
/* Whether a signal handler is one that prints a trace and ends the process, on any thread. */
bool module_only_reports_crashes(uintptr_t handler);

typedef void team_starter(void (*member)(void *), void *data, unsigned count, unsigned flags);
/* GOMP_parallel(), or NULL if libgomp is absent or the environment would make it speak or bind threads. */
team_starter *module_load_gomp(void);

#endif
