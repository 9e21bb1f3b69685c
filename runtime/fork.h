/* Recursion: each thread offers a few calls, which others steal, the oldest first. */
#ifndef LIBPAR_RUNTIME_FORK_H
#define LIBPAR_RUNTIME_FORK_H

#include "runtime/model.h"

int fork_offer(par_fork *call);
int fork_join(par_fork *call);

/* Takes another thread's fork, of the given task if that is not NULL. The caller must run it. */
par_fork *fork_steal(const task *only);
void fork_run_stolen(par_fork *call);

/* At the start and the end of an activation. */
void fork_prepare(activation *current, const activation *outer);
void fork_account(activation *current);
/* Before a failed activation's frames are left: returns when no other thread uses them. */
void fork_recall(activation *current);

#endif
