/* What the choosers of loops, early starts and recursions share. */
#ifndef LIBPAR_PLAN_CHOOSER_H
#define LIBPAR_PLAN_CHOOSER_H

#include "plan/choose.h"

typedef struct {
    proposals proposed;
    bool examined, has_forks;
    plans sites;
    double shared_work; /* nanoseconds of a call that its own sites and its callees' run in parallel */
    double launches;    /* runs of those sites in one call */
    const char *first_refusal;
} function_choice;

typedef struct {
    const unit_graph *graph;
    cost_model *costs;
    const options *settings;
    remarks *said;
    journal *kept;
    function_choice *functions; /* by id */
    int trials;                 /* above 0 while choices are only being tried */
} chooser;

/* A plan in an arena of its own, or NULL if the scope is too large. `loop`, or else `first` and `end`. */
plan *chooser_open(const chooser *state, const ir_loop *loop, ir_stmt *first, ir_stmt *end);
void chooser_accept(chooser *state, plan *site, const ir_stmt *at, const char *pattern, const char *how);
/* Says why, and frees the plan, which may be NULL. */
void chooser_reject(chooser *state, plan *site, const ir_stmt *at, const char *subject, const char *reason);
/* Nanoseconds of one execution of a statement that sites in its callee run in parallel. */
double chooser_shared_work(const chooser *state, const ir_stmt *stmt);
bool chooser_is_forced(const chooser *state);
/* Whether a site that was already chosen hands this statement to tasks. */
bool chooser_is_taken(const chooser *state, const ir_stmt *stmt);

/* Chooses the sites within a loop, and returns the nanoseconds of one iteration that run in parallel. */
typedef double inner_chooser(chooser *state, const ir_loop *loop);
/* Whether, by the profile, the sites within a planned loop and its callees would save more than it does. */
bool chooser_saves_more_within(const chooser *state, const plan *site, inner_chooser *choose_within);

/* Returns the nanoseconds that it shares in one run of the loop. */
double choose_loop(chooser *state, const ir_loop *loop);
void choose_early_starts(chooser *state, ir_function *function);

#endif
