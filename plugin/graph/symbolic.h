/* Integers and pointers in a scope, as terms over its inputs and its iteration. */
#ifndef LIBPAR_GRAPH_SYMBOLIC_H
#define LIBPAR_GRAPH_SYMBOLIC_H

#include "graph/privacy.h"
#include "graph/terms.h"

typedef struct {
    occurrence at;
    const term *value;
} symbolic_load;

/* A load that gets what a store before it left. */
typedef struct {
    occurrence load, store;
} symbolic_relay;

typedef struct induction_cache induction_cache;
typedef struct private_writes private_writes;

typedef struct {
    const frame_tree *tree;
    privacy *private;
    term_pool *pool;
    arena *memory;
    const term ***values; /* by frame, then value */
    uint32_t depth, refining;
    /* A term may load from memory as the site finds it. Whoever relies on the term must show that the site
       does not write there, or else list the load as distrusted and ask again. */
    VEC(symbolic_load) loads;
    VEC(occurrence) distrusted;
    /* Or, instead, show that only one store writes there, and list the two. */
    VEC(symbolic_relay) relays;
    induction_cache **inductions; /* by frame */
    private_writes *writes;
} symbolic;

symbolic *symbolic_new(const frame_tree *tree, privacy *private, term_pool *pool);
/* Forgets every answer, so that later ones respect what was distrusted. */
void symbolic_restart(symbolic *state);

/* What an operand is where `block` uses it, modulo the width of its type. */
const term *symbolic_modular(symbolic *state, frame *context, ir_operand operand, const ir_block *block);
const term *symbolic_on_edge(symbolic *state, frame *context, ir_operand operand, const ir_edge *edge);
/* The same, as the number that its type makes of it. */
const term *symbolic_number(symbolic *state, frame *context, ir_operand operand, const ir_block *block);
/* Sets *assumed if it relies on an index staying inside its array. NULL relies on no such thing. */
const term *symbolic_address(symbolic *state, frame *context, const ir_ref *ref, const ir_block *block,
                             bool *assumed);
/* What a load of `type`, `offset` bytes into `ref`, gives. */
const term *symbolic_contents(symbolic *state, occurrence at, const ir_ref *ref, int64_t offset,
                              ir_type type);

#endif
