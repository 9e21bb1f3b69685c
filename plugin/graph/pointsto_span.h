/* Where in its object the IR's address arithmetic may lead. */
#ifndef LIBPAR_GRAPH_POINTSTO_SPAN_H
#define LIBPAR_GRAPH_POINTSTO_SPAN_H

#include "graph/pointsto_solver.h"

/* A number that divides every value of this integer; 0 if it is 0. */
int64_t pt_divisor(ir_operand integer);
/* The bytes that a ref may touch, from its base. */
pt_span pt_span_of(const ir_ref *ref);
/* Whether the statement only moves a pointer within its object, and if so which and how. */
bool pt_moves_pointer(const ir_stmt *stmt, ir_operand *pointer, pt_span *shift);

#endif
