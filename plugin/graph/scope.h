/* The statements of one site, and their control flow with every way out of it left aside. */
#ifndef LIBPAR_GRAPH_SCOPE_H
#define LIBPAR_GRAPH_SCOPE_H

#include "graph/effects.h"

enum { SCOPE_MAX_STMTS = 3000 };

typedef struct {
    arena *memory;
    const unit_graph *graph;
    ir_function *function;
    const ir_loop *loop; /* if the scope is one iteration of it */
    ir_stmt *first;      /* where control enters, after any PHIs */
    ir_stmt *end;        /* where it leaves: before this statement, or by the latch if this is its jump */
    ir_blocks blocks;
    ir_stmts stmts;
    int32_t *positions; /* by block id: its place in `blocks`, or -1 */
    ir_block **joins;   /* by place: the immediate post-dominator */
    ir_stmts *controls; /* by place: the branches that decide whether it runs */
    uint32_t lowest_id, id_span;
} scope;

/* Both return NULL past SCOPE_MAX_STMTS. */
scope *scope_of_loop(arena *memory, const unit_graph *graph, const ir_loop *loop);
/* From `first` up to `end`, which it dominates in the same loop. */
scope *scope_between(arena *memory, const unit_graph *graph, ir_stmt *first, ir_stmt *end);

bool scope_has(const scope *area, const ir_stmt *stmt);
/* Whether control stays in the scope along this edge. The latch does not. */
bool scope_keeps(const scope *area, const ir_edge *edge);
/* Whether a terminator has a normal edge that leaves the scope early. */
bool scope_exits_at(const scope *area, const ir_stmt *stmt);
/* Whether a terminator chooses between edges that stay. */
bool scope_forks_at(const scope *area, const ir_stmt *stmt);
ir_block *scope_join(const scope *area, const ir_block *block);
ir_stmts scope_controls(const scope *area, const ir_block *block);
/* Whether it is a PHI that carries a value from one iteration of the scope's loop to the next. */
bool scope_carries(const scope *area, const ir_stmt *stmt);
/* Whether `b` may run after `a` in one pass through the scope. */
bool scope_may_follow(const scope *area, const ir_stmt *a, const ir_stmt *b);
/* A statement's index in arrays of `id_span` elements. */
uint32_t scope_slot(const scope *area, const ir_stmt *stmt);

#endif
