/* What patterns ask for. A proposal is only a request: the planner proves it or refuses it. */
#ifndef LIBPAR_RULES_PROPOSAL_H
#define LIBPAR_RULES_PROPOSAL_H

#include "plan/cost.h"
#include "plan/options.h"
#include "report/remark.h"
#include "rules/syntax.h"

/* Each action on a loop allows one more technique there. The planner uses the fewest that serve. */
typedef enum {
    ACTION_SHARE,     /* share(loop): iterations that are independent */
    ACTION_FOLD,      /* fold(loop): reductions, and other carried updates in a tail */
    ACTION_PRIVATISE, /* privatise(loop): scratch memory */
    ACTION_PIPELINE,  /* pipeline(loop): heads, output and early exits */
    ACTION_SPECULATE, /* speculate(loop): memory that is validated when the task's turn comes */
    ACTION_REORDER,   /* reorder(loop): a new schedule for an affine nest */
    ACTION_RUN_AHEAD, /* run_ahead(call or loop): start it early, beside the work before it */
    ACTION_FORK,      /* fork(function): share the calls of a recursion */
    ACTION_COUNT
} action;

typedef struct {
    action action;
    const char *pattern;
    ir_function *function;
    ir_loop *loop; /* the subject, if it is a loop */
    ir_stmt *call; /* or a call */
} proposal;

typedef VEC(proposal) proposals;

/* Matches the rule files, then the built-in patterns. Each (action, subject) comes once, from the first
 * pattern that asks. */
proposals rules_propose(const unit_graph *graph, cost_model *costs, const options *settings, remarks *said);

#endif
