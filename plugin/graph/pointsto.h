/* Which objects each pointer in the unit may lead to. Objects are variables, allocation sites (named by the
   call of their wrapper), and one that stands for all that outside code can reach. Every answer is safe. */
#ifndef LIBPAR_GRAPH_POINTSTO_H
#define LIBPAR_GRAPH_POINTSTO_H

#include "ir/ir.h"

typedef struct pointsto pointsto;

/* Solves on the first question, so a unit that asks none pays nothing. */
pointsto *pointsto_new(ir_unit *unit);

/* Whether two pointers, in any functions and at any times, may lead into one object. */
bool pointsto_may_share(pointsto *solution, ir_operand a, ir_operand b);
/* The same for the values that two pointers hold at one moment in one call of `function`, where both
   definitions dominate that moment. Sharper: it knows buffers that are swapped, and arguments that differ in
   every call. */
bool pointsto_may_share_now(pointsto *solution, const ir_function *function, ir_operand a, ir_operand b);
/* Whether code outside the unit could reach what this pointer leads to, itself or by calling back. */
bool pointsto_escapes(pointsto *solution, ir_operand pointer);
/* Every function that a pointer may lead to; false if that is not known. */
bool pointsto_functions(pointsto *solution, ir_operand pointer, ir_functions *targets);

#endif
