/* Small questions about the IR that every analysis asks. */
#ifndef LIBPAR_IR_QUERY_H
#define LIBPAR_IR_QUERY_H

#include "ir/ir.h"

ir_type ir_integer_type(uint16_t bits, bool is_signed);
ir_type ir_pointer_type(void);
ir_operand ir_use(ir_value *value);
ir_operand ir_int(ir_type type, int64_t number);
ir_operand ir_address(ir_object *object, int64_t offset);
ir_operand ir_function_address(ir_function *function);
bool ir_same_operand(ir_operand a, ir_operand b);
/* Likewise, but two addresses in one object count as the same. */
bool ir_same_target(ir_operand a, ir_operand b);

/* Both are reflexive. */
bool ir_dominates(const ir_block *a, const ir_block *b);
bool ir_stmt_dominates(const ir_stmt *a, const ir_stmt *b);
bool ir_loop_contains(const ir_loop *loop, const ir_block *block);

/* The share of its iterations that would run again if it were speculated on; 1 without training. */
double ir_retry_rate(const ir_loop *loop);

ir_stmt *ir_terminator(const ir_block *block);
/* The first statement that is not a PHI. */
ir_stmt *ir_first_stmt(const ir_block *block);
ir_operand ir_phi_argument(const ir_stmt *phi, const ir_edge *edge);
/* The value that a statement defines, or NULL. */
ir_value *ir_result(const ir_stmt *stmt);
/* The function that a direct call names, or NULL. */
ir_function *ir_callee(const ir_stmt *stmt);
/* Whether a call to it certainly runs the blocks that we hold. */
bool ir_has_body(const ir_function *function);

/* Visits every IR_VALUE, IR_ADDRESS and IR_FUNCTION that a statement uses, inside its refs too. */
void ir_visit_uses(const ir_stmt *stmt, void (*visit)(ir_operand use, void *context), void *context);
/* Whether one of those has the same target. */
bool ir_mentions(const ir_stmt *stmt, ir_operand wanted);

/* The relation that holds of two integers when this one does not, and with its sides exchanged. */
ir_relation ir_negated(ir_relation relation);
ir_relation ir_swapped(ir_relation relation);

#endif
