/* A second opinion on finished plans, for -fchecking. It reads what a plan states (roles, windows, fences,
   guards and joins), and none of the planner's reasons. It can stop a compilation, and licenses nothing. */
#ifndef LIBPAR_VERIFY_VERIFY_H
#define LIBPAR_VERIFY_VERIFY_H

#include "plan/choose.h"

/* Appends an error and a note for each plan that lets two conflicting accesses run in parallel. */
void verify_plans(plans chosen, remarks *said);

#endif
