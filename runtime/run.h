/* A run as its owner sees it: guards, batches and the delivery of tasks. */
#ifndef LIBPAR_RUNTIME_RUN_H
#define LIBPAR_RUNTIME_RUN_H

#include "runtime/model.h"

/* NULL if the original code should run untimed. */
par_run *run_begin(par_site *site, const int64_t *inputs);
/* Retires the current task, whose log must be committed, and returns the next. */
task *run_next(par_run *run);
bool run_admit(par_run *run, const uint16_t *terms, size_t count, int64_t *values);
void *run_rejoin(par_run *run);
void run_finish(par_run *run);

/* Takes a run away from the other threads. Its tail may still go on with it. */
void run_stop(par_run *run);
/* Recycles a run whose tail is certainly gone. */
void run_discard(par_run *run);

#endif
