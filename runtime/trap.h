/* Signals: catching a speculative task's crash, and stopping a task that is not wanted. */
#ifndef LIBPAR_RUNTIME_TRAP_H
#define LIBPAR_RUNTIME_TRAP_H

#include "runtime/model.h"

#include <signal.h>

/* The handlers are installed while anyone holds them. False if the calling thread could not take them. */
bool trap_hold(thread *self);
void trap_release(void);
void trap_reset_in_child(void);

/* Whether a crash would run a handler of the program's, which expects the program's own thread. */
bool trap_program_handles_crashes(uint64_t now, bool afresh);
/* The signals that the pool's threads block: all that are not caused by the thread itself. */
void trap_asynchronous_signals(sigset_t *signals);

/* Marks a task unwanted, and signals the threads in it if it is speculative. A signal may land where it
   cannot act, so call this until the task ends. */
void trap_stop(task *job);
/* Likewise for whatever task a thread is in, if it has outstayed its deadline. */
void trap_evict_if_late(thread *target, uint64_t now);
/* After a task: takes any signal still on its way, lest it reach the program. */
void trap_absorb_interrupt(thread *self);

#endif
