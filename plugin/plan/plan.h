/* How one site runs: which statements its body does, what each access becomes, and what guards it. */
#ifndef LIBPAR_PLAN_PLAN_H
#define LIBPAR_PLAN_PLAN_H

#include "abi/abi.h"
#include "plan/guard.h"
#include "plan/sample.h"
#include "plan/sweeps.h"
#include "rules/proposal.h"

typedef struct segment segment;

/* What becomes of one statement of the scope. */
typedef struct {
    bool in_head, in_body;
    bool in_tail;     /* the tail executes it, whether or not the body does too */
    bool ordered;     /* only the tail may */
    segment *stretch; /* the one that holds it, or NULL */
} role;

/* A stretch with one way in and one way out, which the tail replaces by its results. */
struct segment {
    const ir_stmt *first, *end; /* `end` is the first statement after it */
    ir_stmts stmts;
    ir_values results;
    ir_objects objects; /* variables of one iteration, which it fills and the tail reads */
    bool marked;        /* its effects are committed where it ends */
};

/* A value that the loop carries, which a body must know at its first iteration, or hand on at its last. */
typedef struct {
    const ir_stmt *phi;
    enum { CARRY_COUNTER, CARRY_HEAD, CARRY_FOLD } kind;
    ir_op op;        /* of a counter's step or a fold */
    ir_operand step; /* of a counter */
    ir_stmts chain;  /* the statements of a fold */
    uint32_t offset; /* in the task's state */
} carry;

enum {
    NO_REGION = -1,
    MOST_FILLED = 1 << 20,
};
/* Alias classes of what is no older memory. */
enum { PRIVATE_CLASS = UINT16_MAX - 1, RESULTS_CLASS };

/* What the body does about one access. */
typedef struct {
    int8_t region;        /* it goes through this window, or NO_REGION */
    bool checked;         /* after making sure that it is inside */
    const sweep *hoisted; /* if that is done before its loop */
    bool checks_indices;  /* against its arrays as declared */
    uint32_t fences;      /* regions that it must stay out of */
    uint16_t alias_class; /* no task writes a byte that accesses of two classes touch; 0 says nothing */
} handling;

/* Whether the body does anything but make the access as it stands. */
static inline bool handling_is_special(handling how)
{
    return how.region != NO_REGION || how.fences || how.checks_indices;
}

/* A check that keeps a write inside the task's own memory. */
typedef struct {
    occurrence at;
    const library_access *touch; /* or NULL for the statement's destination */
    root within;
    enum {
        CONFINED_IN_LENGTH, /* it makes a variable-length array */
        CONFINED_TO_OWN_VARIABLE,
        /* These keep their bounds in the task. */
        CONFINED_TO_CALLERS_VARIABLE,
        CONFINED_TO_STACK_ARRAY,
        CONFINED_TO_NEW_BLOCK, /* the one that a call returned */
        CONFINED_TO_BLOCK      /* whichever it turns out to be in */
    } kind;
    uint32_t slot;
    const sweep *hoisted; /* if it is checked before its loop */
} confinement;

typedef struct fork_plan fork_plan;

typedef struct {
    const scope *area;
    site_facts *facts;
    sampler *samples;
    cost_model *costs;
    uint32_t allowed, needed; /* sets of actions */

    role *roles; /* by scope_slot */
    VEC(segment *) segments;
    VEC(carry) carries;
    uint32_t state_size;
    const ir_stmt *counted_test; /* the exit that `trips` stands for */
    const term *trips;
    const term *draws;     /* of rand() in each iteration, if the runtime skips them; else NULL */
    ir_stmts shared_exits; /* the body stops at them, and so does the tail */

    VEC(par_region) regions;
    uint32_t filled_regions;  /* PAR_SCRATCH regions whose windows start empty and grow as they are written */
    uint32_t growing_regions; /* those whose windows grow by reach() */
    handling *handlings;      /* by access id */
    VEC(confinement) confinements;
    guard *tables;
    VEC(uint16_t) streams;
    const term *cost;
    uint32_t flags; /* par_flag */
    fork_plan *forks;
    struct nest *nest;                     /* if the loop is reordered; then nests/ writes the site */
    double reordered_work;                 /* of such a nest, as a part of the original's */
    const struct dependences *dependences; /* NULL until they are found */

    double work, serial;  /* nanoseconds for one iteration: in all, and in its head and tail */
    const char *obstacle; /* what puts the most work in the tail */
    const char *refusal;
    const char *name, *pattern;
    uint64_t threshold_ns, longest_iteration_ns;
} plan;

role *plan_role(const plan *site, const ir_stmt *stmt);
/* Records why the site stays sequential, unless that is known already. Returns false. */
bool plan_refuse(plan *site, const char *reason);
/* Notes that the plan uses an action; false if no pattern allowed it. */
bool plan_uses(plan *site, action technique);
/* Nanoseconds that a statement takes in one pass through the scope. */
double plan_weight(const plan *site, const ir_stmt *stmt);
/* How often a statement, or one of a callee, runs in that pass. */
double plan_runs(const plan *site, occurrence at);
/* Everything that the statements of the body, or else the others, do. */
uint32_t plan_deeds(const plan *site, bool of_body);
/* Whether any statement may fail, or does something that shows outside the program's memory. */
bool plan_has_visible_deeds(const plan *site);
bool plan_is_shared_exit(const plan *site, const ir_stmt *stmt);
/* Whether unknown code could touch what a statement does: memory that escapes, or the locale. */
bool plan_is_exposed(const plan *site, const ir_stmt *stmt);
/* Sets the flags that follow from what the body and the other statements do. */
void plan_flag_deeds(plan *site, uint32_t body, uint32_t others);
/* NULL if the scope is too large to analyse. */
plan *plan_new(const scope *area, cost_model *costs, uint32_t allowed);

#endif
