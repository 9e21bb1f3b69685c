/* The order in which the matcher binds a query's nodes and tests its conditions. */
#ifndef LIBPAR_RULES_ORDER_H
#define LIBPAR_RULES_ORDER_H

#include "rules/syntax.h"

/* Fills in the steps, given the set of slots that are `bound` beforehand. Those `wanted` come as early as
   edges allow, since one witness is enough for the rest. Each condition runs as soon as it can. */
bool rules_order(rule_file *file, rule_query *query, uint32_t bound, uint32_t wanted);

#endif
