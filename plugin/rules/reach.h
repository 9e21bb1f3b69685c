/* Paths within one function that do not go round a loop that holds both ends. */
#ifndef LIBPAR_RULES_REACH_H
#define LIBPAR_RULES_REACH_H

#include "rules/nodes.h"

/* Whether both lie directly in the same loop or function, and control can pass from one to the other. */
bool reach_by_flow(node_graph *nodes, const node *from, const node *to);
/* Whether `to` uses a value computed from one that `from` defines. Memory is not followed. */
bool reach_by_data(node_graph *nodes, const node *from, const node *to);

#endif
