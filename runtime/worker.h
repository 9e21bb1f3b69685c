/* What the pool's threads do: look over a board of live runs for tasks, and at each other for forks. */
#ifndef LIBPAR_RUNTIME_WORKER_H
#define LIBPAR_RUNTIME_WORKER_H

#include "runtime/model.h"

/* How long a thread that has nothing to do spins before it sleeps. */
#define SPIN_TIME (100 * MICROSECOND)
/* How long it sleeps when a task may come without notice, because a head is running. */
#define NAP_TIME (100 * MICROSECOND)

/* Puts a run on the board. False if that is full. */
bool worker_post(par_run *run);
void worker_withdraw(par_run *run);

void worker_announce(void);
/* Costs little unless a worker is idle. */
void worker_announce_fork(void);
void worker_announce_to_extras(void);

/* These return once dismissed. */
void worker_serve(unsigned seat);
void worker_serve_extra(void);
void worker_dismiss(bool dismissed);
bool worker_is_dismissed(void);

/* An extra thread counts as free from before it is made. */
void worker_expect_extra(int change);
unsigned worker_free_extras(void);
void worker_reset_in_child(void);

#endif
