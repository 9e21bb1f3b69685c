/* Cuts a batch into tasks as threads ask for them, and hands them to the owner in order. */
#ifndef LIBPAR_RUNTIME_SCHEDULE_H
#define LIBPAR_RUNTIME_SCHEDULE_H

#include "runtime/model.h"

/* For any thread. Cuts a task and runs its head; the caller must then perform it. NULL if there is none,
   with `contended` set if that may be only because another thread is cutting one. */
task *schedule_take(par_run *run, bool *contended);
void schedule_perform(task *job);

/* The rest are for the owner. */

void schedule_open_batch(par_run *run);
/* Helps or waits until the next task in order has ended. NULL if the batch has no more. */
task *schedule_await(par_run *run);
/* Runs that task's body again, here. */
void schedule_repeat(task *job);
/* Takes that task out of the ring, once the tail is done with it. */
void schedule_retire(task *job);
/* Cuts no more tasks from this batch. */
void schedule_close(par_run *run);
/* Likewise, and returns once no other thread is in a task. Speculative tasks are stopped. */
void schedule_stop(par_run *run);

void schedule_note_validation(par_run *run, bool passed);

#endif
