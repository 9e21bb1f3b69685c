/* The state of writing one of a nest's functions. They all take a frame, which the user's function fills:
   a word for each variable, then one for each value from before the nest, then the shared cells. */
#ifndef LIBPAR_NESTS_WRITING_H
#define LIBPAR_NESTS_WRITING_H

#include "emit/writer.h"
#include "nests/steps.h"

typedef VEC(ir_operand) operand_list;

typedef struct {
    writer out;
    const nest *model;
    operand_list givens;
    ir_operand frame;
    ir_operand values[VARIABLE_COUNT];
    ir_operand *cells; /* where each is, by its place among the arrays; IR_NONE until that is needed */
} nest_writer;

typedef struct {
    ir_operand first, last;
} limits;

typedef struct {
    ir_value *counter;
    draft_block *test, *done;
} open_loop;

/* write_loops.c */

ir_type bound_type(void);
ir_operand bound(int64_t number);
ir_operand write_bound(nest_writer *to, ir_op op, ir_operand a, ir_operand b);
ir_operand write_polynomial(nest_writer *to, ir_type type, polynomial value);
limits write_limits(nest_writer *to, polyhedron range, variable coordinate);
limits write_axis(nest_writer *to, axis along);
/* Goes to `outside` unless the coordinates are among these points. */
void write_test(nest_writer *to, polyhedron points, draft_block *outside);
open_loop write_loop_start(nest_writer *to, limits range);
void write_loop_end(nest_writer *to, open_loop loop, int64_t stride);

/* write_kernel.c */
void write_kernel(nest_writer *to, const step *kernel);

/* write_nest.c */
ir_operand cell_address(nest_writer *to, const array *cell);

#endif
