/* Calls of rand() deep in the work, which no head could make without doing the work. If every iteration
   makes equally many, the runtime skips that many to find where the next task starts. */
#ifndef LIBPAR_PLAN_DRAWS_H
#define LIBPAR_PLAN_DRAWS_H

#include "plan/plan.h"

/* How many each iteration makes; NULL if that varies, or is not known beforehand. */
const term *draws_count(const plan *site);
/* Nanoseconds to skip those of one iteration. */
double draws_cost(const plan *site);

#endif
