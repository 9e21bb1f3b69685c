/* Sees through private memory that is filled once, such as a struct of arguments for a callee. */
#ifndef LIBPAR_GRAPH_FORWARDING_H
#define LIBPAR_GRAPH_FORWARDING_H

#include "graph/symbolic.h"

/* What a load from this private place gives. */
const term *forwarded_value(symbolic *state, spot place, ir_type type);

#endif
