/* Plans what the patterns propose, keeps the best of any that overlap, and says why. */
#ifndef LIBPAR_PLAN_CHOOSE_H
#define LIBPAR_PLAN_CHOOSE_H

#include "plan/plan.h"
#include "report/journal.h"

typedef VEC(plan *) plans;

/* The plans live as long as the unit. Those that start early are in program order. */
plans choose_sites(const unit_graph *graph, cost_model *costs, const options *settings, proposals proposed,
                   remarks *said, journal *kept);

#endif
