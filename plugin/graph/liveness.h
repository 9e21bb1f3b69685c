/* Whether the contents of a local variable matter at some place, when its address may be lent to callees. */
#ifndef LIBPAR_GRAPH_LIVENESS_H
#define LIBPAR_GRAPH_LIVENESS_H

#include "ir/ir.h"

/* True if nothing keeps its address, and every path from the start of `block` fills it before reading it. */
bool liveness_is_dead_at(arena *memory, ir_object *object, const ir_block *block);

#endif
