/* One task: its head, its body, and the calls that they make. */
#ifndef LIBPAR_RUNTIME_TASK_H
#define LIBPAR_RUNTIME_TASK_H

#include "runtime/model.h"

/* Runs the head on the run's carry, which it advances if it succeeds. Needs the run's `cut_lock`. */
bool task_run_head(task *job);
/* May be repeated after task_clear(). False if it bailed, crashed or was stopped. */
bool task_run_body(task *job);
/* Whether memory still holds what the body saw. */
bool task_is_valid(task *job);
/* Drops whatever it has not committed. */
void task_clear(task *job);

/* These are par_api's, and documented there. */
char *task_grow(par_task *shared, char *cursor, size_t bytes);
void task_open(par_task *shared, uint64_t iteration);
void task_mark(par_task *shared);
void task_reach(par_task *shared, uint32_t region, uintptr_t address, size_t size, uint32_t how);
uintptr_t task_track(par_task *shared, uint32_t region, uintptr_t address, size_t size, uint32_t how);
void task_confine(par_task *shared, size_t slot, uintptr_t address, size_t size);
void task_enter(void);
void task_leave(void *allocated, void (*dispose)(void *));
void task_release(void *memory, void (*dispose)(void *));
void *task_resize(void *memory, size_t size);
void task_print(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
void task_write(FILE *stream, const void *bytes, size_t size);
void task_flush(FILE *stream);
long task_random(void);
FILE *task_stream(void);

#endif
