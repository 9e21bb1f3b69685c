/* Proves that each iteration writes a piece of memory before it uses it. */
#ifndef LIBPAR_PLAN_SCRATCH_H
#define LIBPAR_PLAN_SCRATCH_H

#include "plan/plan.h"

/* Finds one range, the same in every iteration, that is wholly written before any of these accesses reads,
   and that can hold them all. */
bool scratch_cover(plan *site, accesses members, span *cover);

#endif
