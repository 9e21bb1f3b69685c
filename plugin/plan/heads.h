/* Chooses the cheap carried state that a head runs ahead with. */
#ifndef LIBPAR_PLAN_HEADS_H
#define LIBPAR_PLAN_HEADS_H

#include "plan/dependences.h"
#include "plan/groups.h"

/* Adds these statements, and all that they need, to the head, if it stays light and can run ahead. */
bool head_try(plan *site, const dependences *graph, grouping groups, stmt_list seeds);
/* Whether tasks can take over again after the original code has done some iterations of a finished plan. */
bool head_may_rejoin(const plan *site);

#endif
