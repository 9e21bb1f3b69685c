/* Plans to start a call or a loop early, while the program does the work that comes before it. */
#ifndef LIBPAR_PLAN_AHEAD_H
#define LIBPAR_PLAN_AHEAD_H

#include "plan/plan.h"

/* The plan's scope runs from where the task starts to the end of `subject`, the statements that it is for.
   With `isolated` it writes nothing in place. False leaves the reason in the plan. */
bool ahead_plan(plan *site, ir_stmts subject, bool isolated);
/* Whether the body reads memory on behalf of statements that the program also runs by itself. */
bool ahead_rereads(const plan *site);

#endif
