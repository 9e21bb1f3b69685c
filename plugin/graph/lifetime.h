/* Which local objects hold nothing from one iteration to the next. */
#ifndef LIBPAR_GRAPH_LIFETIME_H
#define LIBPAR_GRAPH_LIFETIME_H

#include "graph/scope.h"

/* Empty unless the scope is a loop. */
ir_objects lifetime_within_iteration(const scope *area);

#endif
