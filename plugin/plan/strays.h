/* A task past a loop's early exit runs on data that the program never meant to use. Windows check its
   accesses to older memory, but nothing checks those to its own stack and fresh memory. */
#ifndef LIBPAR_PLAN_STRAYS_H
#define LIBPAR_PLAN_STRAYS_H

#include "plan/plan.h"

/* Refuses the site, and returns false, if such data could decide how far a task writes there. */
bool strays_are_harmless(plan *site);

#endif
