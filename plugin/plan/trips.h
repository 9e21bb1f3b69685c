/* How often a loop goes round. These are estimates for the cost model, and prove nothing. */
#ifndef LIBPAR_PLAN_TRIPS_H
#define LIBPAR_PLAN_TRIPS_H

#include "ir/ir.h"

/* Each returns false, and leaves `iterations` alone, if it cannot tell. */
bool trips_profiled(const ir_loop *loop, double *iterations);
/* With several exits, the least constant bound. */
bool trips_constant(const ir_loop *loop, double *iterations);

#endif
