/* The time that a body takes, as a term that the runtime evaluates with the real trip counts. */
#ifndef LIBPAR_PLAN_ESTIMATE_H
#define LIBPAR_PLAN_ESTIMATE_H

#include "plan/plan.h"

/* The term counts in 2^-ESTIMATE_FRACTION_BITS nanoseconds. */
enum { ESTIMATE_FRACTION_BITS = 4 };

/* Whether the site only searches or scans memory to an end that no count gives. Such work, like comparing two
   names, is nearly always short, and is everywhere. */
bool estimate_is_a_scan(const plan *site);
/* Sets the plan's cost, for one iteration, and enters it in the tables. */
void estimate_cost(plan *site);
/* Whether the runtime can estimate an iteration, or the task, from the site's inputs. */
bool estimate_is_bounded(const plan *site);

/* Nanoseconds for a call of track(), and for a check of an address against its bounds. */
static const double TRACK_NS = 5, CHECK_NS = 0.6;

/* The work of a loop's tasks, with their checks and retries, as a multiple of the original's. */
double estimate_slowdown(const plan *site);

#endif
