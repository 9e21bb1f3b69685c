/* What GCC knows of the original's pointers is lost in a task, whose inputs are plain words. In return the
   task may tell it what the plan has proved or guarded. */
#ifndef LIBPAR_PLAN_ALIASES_H
#define LIBPAR_PLAN_ALIASES_H

#include "plan/conflicts.h"

/* Whether the guard should also part this pair within an iteration, though their order there is kept. */
bool aliases_worth_parting(const plan *site, conflict pair);
/* Gives each access its class. `parted` tells, for each pair, whether the guard shows that it never meets. */
void aliases_classify(plan *site, conflicts found, const bool *parted);
/* 0 says nothing. */
uint16_t aliases_class_of(const plan *site, occurrence at, const ir_ref *ref);

#endif
