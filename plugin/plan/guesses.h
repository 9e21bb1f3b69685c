/* Likely bounds for accesses that have none. The body must check them as it runs. */
#ifndef LIBPAR_PLAN_GUESSES_H
#define LIBPAR_PLAN_GUESSES_H

#include "plan/plan.h"

/* Takes it that an array at the end of a struct is as long as it is declared. */
void guess_trailing_arrays(const plan *site);
/* And that a counter's index is not negative, and that an iteration keeps to its own part of an array. */
void guess_bounds(const plan *site);

#endif
