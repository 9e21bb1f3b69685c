/* Decides which statements of a loop must run in order, and what becomes of the state that it carries. */
#ifndef LIBPAR_PLAN_PARTITION_H
#define LIBPAR_PLAN_PARTITION_H

#include "plan/dependences.h"
#include "plan/groups.h"

/* What earlier attempts have ruled out. */
typedef struct {
    bool no_heads, no_folds, no_whole_scratch, no_waiting, no_operations, no_counted_draws;
    bool *ordered_accesses; /* by access id */
} restrictions;

typedef struct {
    grouping groups;
    const char *main_obstacle; /* what put the most work in the tail */
} partition;

/* Sets each statement's role, the plan's carries and its shared exits. */
partition partition_loop(plan *site, const dependences *graph, conflicts found,
                         const restrictions *ruled_out);
/* Whether the tail may leave the loop at this statement. */
bool partition_tail_leaves_at(const plan *site, const ir_stmt *stmt);
/* Whether a statement, or an inner loop around it, might never end. */
bool partition_may_hang(const plan *site, const ir_stmt *stmt);

#endif
