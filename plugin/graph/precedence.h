/* Which statements of a scope and its callees are sure to run, and to run before which. */
#ifndef LIBPAR_GRAPH_PRECEDENCE_H
#define LIBPAR_GRAPH_PRECEDENCE_H

#include "graph/frames.h"

bool runs_before_every_return(const frame *context, const ir_block *block);
/* Whether one pass through the scope cannot get to `later` without having run `earlier`. */
bool surely_precedes(occurrence earlier, occurrence later);

#endif
