/* Splits a loop's iterations into head, body and tail, and proves that the bodies may run at once. */
#ifndef LIBPAR_PLAN_LOOP_H
#define LIBPAR_PLAN_LOOP_H

#include "plan/plan.h"

/* False leaves the reason in the plan. */
bool loop_plan(plan *site);

#endif
