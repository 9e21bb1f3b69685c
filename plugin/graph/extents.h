/* The bytes that an access may touch. */
#ifndef LIBPAR_GRAPH_EXTENTS_H
#define LIBPAR_GRAPH_EXTENTS_H

#include "graph/accesses.h"
#include "graph/ranges.h"

/* Fills in `bytes` and `assumed`. */
void extent_find(const site_facts *facts, site_access *made);
/* The address that a root holds. */
const term *extent_base(const site_facts *facts, root origin);
/* ranges_of, remembered. */
const range_summary *extent_ranges(const unit_graph *graph, const ir_function *function);
/* `value` if the call of a recursion meets what its ranges assume, else every integer. */
const term *extent_assuming(const site_facts *facts, const frame *recursion, const term *value);

#endif
