/* The dependence graph of a scope's statements, and slices of it. */
#ifndef LIBPAR_PLAN_DEPENDENCES_H
#define LIBPAR_PLAN_DEPENDENCES_H

#include "plan/conflicts.h"

typedef VEC(const ir_stmt *) stmt_list;

/* Every array is indexed by scope_slot. */
typedef struct dependences {
    const plan *site;
    conflicts found;
    stmt_list *feeders;   /* what gives a statement its values, or decides whether it runs */
    stmt_list *followers; /* what it feeds, and what may overwrite the memory that it uses */
} dependences;

dependences *dependences_new(plan *site, conflicts found);
bool *slice_new(const plan *site);
/* Adds a statement and everything that feeds it. */
void slice_backward(const dependences *graph, bool *slice, const ir_stmt *stmt);
/* Adds a statement and everything that must follow it. */
void slice_forward(const dependences *graph, bool *slice, const ir_stmt *stmt);
double slice_weight(const plan *site, const bool *slice);

#endif
