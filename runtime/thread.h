/* The state of each thread that has begun a run or works in the pool. */
#ifndef LIBPAR_RUNTIME_THREAD_H
#define LIBPAR_RUNTIME_THREAD_H

#include "runtime/model.h"

extern _Thread_local thread *this_thread __attribute__((tls_model("initial-exec")));

/* Sets this_thread. NULL when memory runs out. */
thread *thread_attach(unsigned seat);
void thread_detach(void);
/* The list of all, through `next`. Some may be vacant. */
thread *thread_first(void);
/* Finds the calling thread's `stack` and `stack_size`, once. */
void thread_measure_stack(thread *self);
/* Gives the calling thread a stack for signals, unless it has one. */
bool thread_ensure_signal_stack(thread *self);
void thread_forget_others(void);

#endif
