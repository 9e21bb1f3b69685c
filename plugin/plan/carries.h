/* Recognises the loop-carried values that need no order: counters and integer reductions. */
#ifndef LIBPAR_PLAN_CARRIES_H
#define LIBPAR_PLAN_CARRIES_H

#include "plan/plan.h"

bool carry_as_counter(const scope *area, const ir_stmt *phi, carry *found);
bool carry_as_fold(const scope *area, const ir_stmt *phi, carry *found);

#endif
