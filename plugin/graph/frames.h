/* The tree of calls below a scope. Analyses follow it as if every call were inlined, so that each
   statement is judged in its own calling context. */
#ifndef LIBPAR_GRAPH_FRAMES_H
#define LIBPAR_GRAPH_FRAMES_H

#include "graph/scope.h"

enum { FRAMES_MAX_STMTS = 12000 };

typedef struct frame frame;
typedef VEC(frame *) frames;

/* A statement in its context. */
typedef struct {
    frame *context;
    const ir_stmt *stmt;
} occurrence;

struct frame {
    uint32_t id;
    ir_function *function;
    frame *parent;
    const ir_stmt *call; /* in the parent */
    const ir_stmt *top;  /* the scope's statement that leads here; NULL in the scope's own frame */
    ir_stmts stmts;      /* those that can run, apart from doomed ones */
    frames *callees;     /* by statement id. A recursive call leads back to an ancestor */
    VEC(occurrence) recursive_calls;
    bool is_callback; /* a library function calls it */
    bool is_foreign;  /* reached through a library or a pointer, so that no clone can stand in for it */
};

typedef struct {
    const scope *area;
    frames all; /* the scope's own first; callers before callees */
    uint32_t size;
} frame_tree;

/* Where a pointer comes from, once offsets, copies and parameters are seen through. */
typedef struct {
    frame *context;
    ir_operand pointer;
    /* The outermost recursion whose parameter it passed through, and that parameter. */
    frame *recursion;
    int32_t parameter;
    occurrence member; /* took the address of an array member that it stays inside, if any did */
} root;

/* NULL past FRAMES_MAX_STMTS. */
frame_tree *frames_build(const scope *area);
frames frame_callees(const frame *context, const ir_stmt *call);
const ir_stmt *frame_top(occurrence at);
/* Whether the scope, or anything that it calls, computes this value. */
bool frame_computes(const frame_tree *tree, const frame *context, const ir_value *value);
/* Whether a parameter always holds what the call from the parent passed. */
bool frame_keeps_parameter(const frame *context, int32_t parameter);
root frame_root(const frame_tree *tree, frame *context, ir_operand pointer);
/* The library function that returned this root, or NULL. */
const library_call *root_maker(const frame_tree *tree, root origin);
/* Whether it, or a frame that leads to it, calls itself. */
bool frame_is_in_recursion(const frame *context);

#endif
