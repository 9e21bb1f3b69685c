/* Plans to run the sibling calls of a recursion at once. A call is offered to other threads, and joined
   before the first statement that could tell. */
#ifndef LIBPAR_PLAN_FORK_H
#define LIBPAR_PLAN_FORK_H

#include "graph/ranges.h"
#include "plan/plan.h"

enum { FORK_MAX_SIBLINGS = 16 };

typedef struct {
    const ir_stmt *call;
    bool offered;    /* another sibling may follow before it must be joined */
    ir_value *alias; /* a PHI that only passes its result on, or NULL */
} sibling;

struct fork_plan {
    frame *context;
    VEC(sibling) siblings;
    const range_summary *ranges; /* NULL unless siblings write through their parameters */
    ir_stmts *order;             /* by block id: its statements, with uses of results moved past the calls */
    uint32_t *joins;             /* by statement id: the siblings to join before it */
    uint32_t *pending;           /* by statement id: the siblings that may still be running then */
};

/* The plan's scope is one call of a recursive function. False leaves the reason in the plan. */
bool fork_plan_call(plan *site, ir_stmt *call);

#endif
