/* A coarse summary of each function, computed bottom-up over the call graph's components. */
#ifndef LIBPAR_GRAPH_EFFECTS_H
#define LIBPAR_GRAPH_EFFECTS_H

#include "graph/library.h"
#include "graph/pointsto.h"

typedef enum {
    EFFECT_READS = 1 << 0, /* memory other than its own locals */
    EFFECT_WRITES = 1 << 1,
    EFFECT_ALLOCATES = 1 << 2,
    EFFECT_FREES = 1 << 3,
    EFFECT_OUTPUT = 1 << 4,
    EFFECT_INPUT = 1 << 5,
    EFFECT_RANDOM = 1 << 6,
    EFFECT_ORDERED = 1 << 7,   /* LIBRARY_ORDERED */
    EFFECT_FAILS = 1 << 8,     /* has a doomed block */
    EFFECT_THREAD = 1 << 9,    /* uses a thread-local */
    EFFECT_UNKNOWN = 1 << 10,  /* opaque, volatile, irregular, or a call that we know nothing about */
    EFFECT_INDIRECT = 1 << 11, /* calls through a pointer; what that does is not included */
    EFFECT_LOOPS = 1 << 12,
    EFFECT_RECURSES = 1 << 13
} effect;

typedef struct {
    uint32_t effects;       /* of its callees too, but of no doomed block */
    const ir_stmt *unknown; /* the statement, perhaps in a callee, behind EFFECT_UNKNOWN */
    uint32_t component;     /* equal for functions that call each other; callees' are lower */
    bool is_recursive;
    ir_stmts callers; /* the direct calls to it */
    bool ranges_sought;
    const struct range_summary *ranges;
} function_summary;

typedef struct {
    ir_unit *unit;
    pointsto *pointers;
    function_summary *summaries; /* by function id */
    struct graph_cache *cache;
} unit_graph;

unit_graph *graph_new(ir_unit *unit);
/* The effects of one statement, with its callee's. */
uint32_t graph_effects(const unit_graph *graph, const ir_stmt *stmt);
/* library_describe, remembered. NULL for any other statement. */
const library_call *graph_library(const unit_graph *graph, const ir_stmt *stmt);
/* Whether a block is only entered by an exception, or cannot lead to a return. A loop that does not itself
   lead to a return, such as a main loop that ends in exit(), is not doomed, nor is what leads to it. */
bool graph_doomed(const unit_graph *graph, const ir_block *block);

#endif
