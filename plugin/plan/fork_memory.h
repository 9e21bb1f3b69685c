/* Proves that sibling calls can only meet through the ranges of their pointer parameters. */
#ifndef LIBPAR_PLAN_FORK_MEMORY_H
#define LIBPAR_PLAN_FORK_MEMORY_H

#include "plan/fork.h"

/* Whether a call hands its own private memory to a recursive call. */
bool fork_passes_private(const plan *site);
/* Sets the plan's ranges. */
bool fork_separate_memory(plan *site);
/* Adds what must hold at the outermost call to the plan's tables. */
void fork_guard(plan *site);

#endif
