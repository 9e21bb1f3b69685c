/* A stray task runs on data that the program never gives it: past an exit or a failed check, or on a stale
   copy. Windows check its accesses to older memory. This finds the writes to its own stack and fresh memory
   that such data could steer, so that they are checked too. */
#ifndef LIBPAR_PLAN_STRAYS_H
#define LIBPAR_PLAN_STRAYS_H

#include "plan/plan.h"

/* Fills in the site's confinements. Refuses it, and returns false, if some write cannot be checked. */
bool strays_confine(plan *site);

#endif
