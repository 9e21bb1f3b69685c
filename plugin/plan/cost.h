/* Static estimates of time, in nanoseconds. */
#ifndef LIBPAR_PLAN_COST_H
#define LIBPAR_PLAN_COST_H

#include "graph/effects.h"

typedef struct cost_model cost_model;

typedef struct {
    double typical; /* with a guess for each trip count that is not constant */
    bool bounded;   /* no guess was needed; work that is not bounded counts as long */
} duration;

cost_model *cost_new(const unit_graph *graph);
/* One execution, callees included. */
duration cost_of_stmt(cost_model *model, const ir_stmt *stmt);
duration cost_of_loop(cost_model *model, const ir_loop *loop);
duration cost_of_function(cost_model *model, const ir_function *function);
/* Iterations of one run: from the profile, else the constant, else a guess. At least 1. */
double cost_iterations(cost_model *model, const ir_loop *loop);
/* The same without a last pass that only finds the end. */
double cost_completed_iterations(cost_model *model, const ir_loop *loop);
/* Executions of a block for each iteration of `within`, or for each call if that is NULL. */
double cost_frequency(cost_model *model, const ir_block *block, const ir_loop *within);

#endif
