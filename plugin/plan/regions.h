/* Turns groups and conflicts into windows, checks in the body, and the guard. */
#ifndef LIBPAR_PLAN_REGIONS_H
#define LIBPAR_PLAN_REGIONS_H

#include "plan/groups.h"

/* Whether the plan has windows or fences whose checks may make a body give up. */
bool regions_may_bail(const plan *site, grouping groups, conflicts found);
/* Fills in the plan's regions, handlings and tables. */
bool regions_assign(plan *site, grouping groups, conflicts found);

#endif
