/* How many times a loop runs, and how the values that it carries move. */
#ifndef LIBPAR_GRAPH_INDUCTION_H
#define LIBPAR_GRAPH_INDUCTION_H

#include "graph/symbolic.h"

/* A test of a counter that every iteration makes. */
typedef struct {
    const ir_stmt *test;
    const ir_edge *stay;
    const term *trips; /* how often `stay` is taken, unless another exit comes first */
    /* If the counter moves by one and cannot wrap: its PHI, and that PHI's first and final values. */
    const ir_stmt *counter;
    ir_relation stays; /* the loop goes on while the counter stands so to `limit` */
    ir_operand limit;
    const term *first, *final;
    int64_t step;
} loop_count;

/* NULL if the loop has no such test. */
const loop_count *induction_count(symbolic *state, frame *context, const ir_loop *loop);
/* The count of a block's loop, if that is known beforehand and the block runs exactly so often each time
   that the loop ends without failing. Otherwise NULL. */
const loop_count *induction_repeats(symbolic *state, frame *context, const ir_block *block);
/* The number of the loop's current iteration, as `block` sees it. */
const term *induction_iteration(symbolic *state, frame *context, const ir_loop *loop, const ir_block *block);
/* A header PHI, as `block` sees it. */
const term *induction_value(symbolic *state, frame *context, const ir_stmt *phi, const ir_block *block);
/* Whether its loop's test is the only comparison of this value, and is already accounted for. */
bool induction_is_tight(symbolic *state, frame *context, const ir_value *value);

#endif
