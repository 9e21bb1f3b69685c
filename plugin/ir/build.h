/* Putting a unit together: what the lifter and the parser share. */
#ifndef LIBPAR_IR_BUILD_H
#define LIBPAR_IR_BUILD_H

#include "ir/ir.h"

/* The unit owns a new arena: arena_free(unit->memory) releases everything. */
ir_unit *ir_unit_new(const char *file);
ir_function *ir_function_new(ir_unit *unit);
/* `owner` is NULL unless the object is a local. */
ir_object *ir_object_new(ir_unit *unit, ir_function *owner);
ir_value *ir_value_new(ir_function *function, ir_type type);
/* The first block made is the entry. */
ir_block *ir_block_new(ir_function *function);
ir_edge *ir_connect(ir_block *from, ir_block *to, ir_edge_kind kind);
ir_stmt *ir_append(ir_block *block, ir_op op);

/* Derives the rest from a function's blocks, edges and statements: their order and ids, values and their
   uses, dominators, loops and IR_IRREGULAR. It drops unreachable blocks, and sorts each block's
   predecessors, so a loop's entry comes before its latch. Call it once. */
void ir_finish(ir_function *function);

#endif
