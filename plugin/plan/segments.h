/* Finds the stretches that a body does for the tail, and what each hands over. */
#ifndef LIBPAR_PLAN_SEGMENTS_H
#define LIBPAR_PLAN_SEGMENTS_H

#include "plan/plan.h"

/* Covers the body's statements with segments that are as long as they can be. */
void segments_find(plan *site);
/* Decides what the tail executes, and what it takes from each segment. `leaves` says whether the code after
   the loop can be reached from the tail. False if some result cannot be handed over. */
bool segments_connect(plan *site, bool leaves);

#endif
