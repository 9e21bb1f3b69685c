/* The unit as constraints: one set for each value in each calling context of its function.

   Every value carries the pointers whose bits it may hold, whatever its type, which covers unions and
   copies made a byte at a time. A pointer escapes if it is cast to an integer, or if its bits are printed,
   tested or used as an index. A pointer that is made of integers may lead to all that has escaped. */
#ifndef LIBPAR_GRAPH_POINTSTO_MODEL_H
#define LIBPAR_GRAPH_POINTSTO_MODEL_H

#include "graph/library.h"
#include "graph/pointsto_solver.h"

typedef struct pt_context pt_context;

/* A value's node, or the memory at `span` from that node. The thing held is `bytes` long. */
typedef struct {
    pt_node *node;
    bool in_memory;
    pt_span span;
    int64_t bytes;
} pt_slot;

typedef struct {
    const ir_stmt *call;
    pt_context *callee;
} pt_binding;

struct pt_context {
    uint32_t id;
    ir_function *function;
    pt_context *caller; /* of the call that it was made for; NULL if it is shared */
    const ir_stmt *call;
    uint32_t depth;
    pt_node **values; /* by value id */
    pt_node **locals; /* their addresses */
    pt_slot result;
    VEC(pt_binding) callees;
};

typedef struct {
    VEC(pt_context *) contexts;
    pt_context *shared;       /* for the calls that get no context of their own */
    pt_context *from_outside; /* for calls from other units; main's too */
    pt_node *address;
    uint32_t local_count;
    int8_t is_wrapper; /* 0 until it is known, then 1 or -1 */
} pt_function;

typedef struct pt_model pt_model;

/* A model for warnings, which proves nothing. It takes the unit for the whole program, so nothing escapes,
   and follows a pointer only while it stays in one piece. */
typedef struct {
    /* Adds the constraints of a direct call that library.def does not describe, or returns false. */
    bool (*constrain)(pt_model *model, pt_context *context, const ir_stmt *call, void *data);
    void *data;
    const bool *is_notable; /* by function id: its wrappers deserve contexts, as an allocator's do */
} pt_closed_world;

struct pt_model {
    ir_unit *unit;
    arena *memory;
    pt_solver *solver;
    const pt_closed_world *closed; /* or NULL */
    pt_function *functions;        /* by function id */
    pt_node **globals;             /* their addresses, by object id */
    uint32_t *local_indices;       /* by object id */
    pt_node *errno_address, *table_address;
    VEC(pt_context *) contexts;
    uint32_t constrained; /* how many of them */
    int64_t spare_stmts, spare_wrapper_stmts;
};

/* Builds and solves; NULL if that would take too long. `closed` may be NULL. */
pt_model *pt_model_new(ir_unit *unit, const pt_closed_world *closed);
/* The node of an operand that is not IR_MEMORY, if it has one, without the offset of an IR_ADDRESS. */
pt_node *pt_existing_node(const pt_model *model, const pt_context *context, ir_operand operand);
/* Likewise, of one that is the same in every context. */
pt_node *pt_constant_node(const pt_model *model, ir_operand operand);
bool pt_is_main(const ir_function *function);

/* For the files that build it. */

typedef struct {
    pt_model *model;
    pt_context *caller;
    const ir_stmt *stmt;
    VEC(pt_slot) arguments;
    pt_slot result;
    pt_node *chain;
} pt_call;

/* What the operand evaluates to. */
pt_node *pt_node_of(pt_model *model, pt_context *context, ir_operand operand);
pt_slot pt_slot_of(pt_model *model, pt_context *context, ir_operand operand);
pt_slot pt_value_slot(pt_node *node);
pt_slot pt_memory_slot(pt_node *pointer, pt_span span);
void pt_transfer(pt_model *model, pt_slot to, pt_slot from);
/* The outside may read and write the operand, and keep its address. */
void pt_expose(pt_model *model, pt_context *context, ir_operand operand);
pt_context *pt_context_new(pt_model *model, ir_function *function);
void pt_enter_from_outside(pt_model *model, ir_function *function);
pt_call *pt_call_new(pt_model *model, pt_context *caller, const ir_stmt *stmt);
/* Makes the call to everything that the node holds. */
void pt_call_through(pt_call *call, pt_node *callees);
void pt_constrain_call(pt_model *model, pt_context *context, const ir_stmt *stmt);
/* The bytes that one of a library call's accesses may touch, from its argument. */
pt_span pt_span_of_access(const ir_stmt *call, library_access access);
void pt_constrain_library(pt_model *model, pt_context *context, const ir_stmt *stmt,
                          const library_call *described);

#endif
