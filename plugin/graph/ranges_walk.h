/* Abstract interpretation of one function, with its callees inlined. Each value is a linear expression
   over dimensions: parameters, loop counters, quotients and joins. A set of points says what is known of
   the dimensions along a path. A dry walk computes the expressions alone, and proves nothing. */
#ifndef LIBPAR_GRAPH_RANGES_WALK_H
#define LIBPAR_GRAPH_RANGES_WALK_H

#include "graph/ranges.h"
#include "graph/ranges_linear.h"

enum { WALK_PARAMETERS = 16 };

typedef VEC(const linear *) linears;
typedef uint32_t parameter_mask;

typedef struct {
    const linear *low, *high;
} byte_bounds;

typedef struct {
    const linear *number;
    bool is_exact;        /* otherwise `number` is only right modulo 2^bits */
    bool is_natural;      /* not negative, even if unknown */
    parameter_mask roots; /* the pointer parameters that it may derive from */
    byte_bounds member;   /* the array member that it points into, if both are known */
} abstract_value;

typedef struct {
    parameter_mask parameters; /* those that it is computed from */
    bool is_counter;
    const linear *dividend; /* if it is a quotient */
    int64_t divisor;
    bool truncates;
} walk_dimension;

typedef struct {
    isl_set *points;
    parameter_mask roots;
    bool reads, writes;
    byte_bounds bytes;
} walk_access;

/* A call to the function that is being summarised. Its known arguments are exact. */
typedef struct {
    isl_set *points;
    abstract_value arguments[WALK_PARAMETERS];
} walk_recursion;

typedef struct walk_frame {
    const ir_function *function;
    const struct walk_frame *caller;
    abstract_value *values; /* by id */
} walk_frame;

typedef struct {
    arena *memory;
    const unit_graph *graph;
    const ir_function *function;
    const range_summary **summaries; /* of other recursive functions, by id; NULL if those are not followed */
    bool is_dry, failed;
    uint32_t steps;

    walk_frame *frame;
    isl_set *points; /* at the current statement */
    walk_dimension dimensions[LINEAR_DIMENSIONS];
    uint32_t dimension_count;

    VEC(walk_access) accesses;
    VEC(walk_recursion) recursions;
    linears comparisons; /* the difference of the two sides; dry walks only */
    /* What a dry walk learns of the parameters. */
    parameter_mask steering;                  /* they reach an address, or bound a loop */
    parameter_mask partners[WALK_PARAMETERS]; /* the later ones that each is compared with */
} walk;

/* ranges_values.c */

/* NULL if there are too many. It is computed from a and b, which may be NULL. */
const linear *walk_new_dimension(walk *state, const linear *a, const linear *b);
parameter_mask walk_parameters_in(const walk *state, const linear *a);
abstract_value walk_operand(walk *state, ir_operand operand);
/* The value as a true integer at these points, or NULL if it may have wrapped round. */
const linear *walk_exact(walk *state, isl_set *points, abstract_value value, ir_type type);
const linear *walk_exact_operand(walk *state, ir_operand operand);
/* A new number in this range. The current points narrow to where that is not empty. */
abstract_value walk_between(walk *state, const linear *least, const linear *greatest);
/* The points at which a true value of this type can be `number`. */
isl_set *walk_within_type(walk *state, isl_set *points, const linear *number, ir_type type);
/* The current points at which the relation of a branch or comparison is `outcome`. */
isl_set *walk_condition(walk *state, const ir_stmt *test, bool outcome);
/* The result of a statement that neither calls nor touches memory. */
abstract_value walk_compute(walk *state, const ir_stmt *stmt);

/* ranges_memory.c */

/* Any statement but a PHI. */
void walk_statement(walk *state, const ir_stmt *stmt);
/* Gives up on these pointers: anything may be done through them. */
void walk_escape(walk *state, parameter_mask roots);

/* ranges_flow.c */

/* Walks a body from the current points, and leaves those at which it returns. */
abstract_value walk_function(walk *state, const ir_function *function, const abstract_value *arguments);

/* ranges_invariants.c */

/* The counters of a loop are consecutive dimensions that start at 0. */
typedef struct {
    uint32_t first, count;

} loop_counters;

/* form >= 0. It may be weakened by one, `slack` more times, and is dropped after that. */
typedef struct {
    const linear *form;
    int slack;
} guess;

typedef VEC(guess) guesses;

/* Likely invariants that hold on entry, from the comparisons that a dry walk of the loop recorded. */
guesses guess_invariants(walk *state, const loop_counters *counters, uint32_t first_comparison,
                         isl_set *entry);
isl_set *assume_guesses(walk *state, const guesses *all, isl_set *points);
/* Weakens those that fail at `points` once the counters become `next`. False if none did. */
bool weaken_guesses(walk *state, guesses *all, const loop_counters *counters, const linear *const *next,
                    isl_set *points);

/* ranges_bounds.c */

/* Fills in the range of each parameter, from a finished walk. `parameters` are their expressions. */
void bound_parameters(walk *state, const linear *const *parameters, parameter_range *ranges);
const linear *form_at(walk *state, linear_form form, const abstract_value *arguments, uint32_t count);

/* ranges.c */

/* As ranges_of, but gives up on any pointer that is passed to another recursive function. */
const range_summary *ranges_of_callee(const unit_graph *graph, const ir_function *function);

#endif
