/* Whether GCC fuses a product with a sum depends on what it inlines, folds, hoists, unrolls and vectorises.
   It decides those afresh for a task, which sees less of the program, so the two could round differently. */
#ifndef LIBPAR_PLAN_FUSION_H
#define LIBPAR_PLAN_FUSION_H

#include "plan/plan.h"

/* Refuses the site, and returns false, if GCC might fuse anything in it. */
bool fusion_is_settled(plan *site);

#endif
