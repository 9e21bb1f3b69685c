/* Keeps a large unit's compile time in bounds. Estimates take every loop and call of unknown length to be
   long, and in a large program thousands are, though hardly any will prove so. */
#ifndef LIBPAR_PLAN_EFFORT_H
#define LIBPAR_PLAN_EFFORT_H

#include "rules/proposal.h"

/* The proposals that are worth the analysis and the code. The others get a remark for each function. */
proposals effort_select(const unit_graph *graph, cost_model *costs, const options *settings,
                        proposals proposed, remarks *said);

#endif
