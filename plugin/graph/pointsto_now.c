/* Proves that two pointers lead to different objects at one moment, by tracing both back together.

   The one that was defined later is replaced by what it came from: the arguments of a PHI, the address of
   a load, or, for two parameters, the arguments of every call. A pair that comes round again is assumed,
   which is an induction on the run so far; that is how buffers that are swapped stay apart. */
#include "graph/pointsto_private.h"

#include "graph/pointsto_span.h"
#include "ir/query.h"

#include <string.h>

enum { MOST_GOALS = 96, DEEPEST_FRESH = 8 };

typedef struct {
    const ir_function *function;
    pt_path a, b;
} goal;

typedef struct {
    pointsto *solution;
    goal assumed[MOST_GOALS];
    uint32_t count;
} proof;

static const ir_stmt *definition_of(ir_operand operand)
{
    return operand.kind == IR_VALUE ? operand.value->definition : NULL;
}

static bool is_null(ir_operand pointer)
{
    return pointer.kind == IR_INT && pointer.number == 0;
}

static pt_path starting_at(pt_path path, ir_operand pointer)
{
    pt_span shift;
    path.pointer = pointer;
    while (definition_of(path.pointer) && pt_moves_pointer(definition_of(path.pointer), &pointer, &shift)) {
        path.pointer = pointer;
        if (path.count)
            path.loads[path.count - 1] = pt_shifted(shift, path.loads[path.count - 1]);
    }
    return path;
}

static bool is_fresh(pointsto *solution, ir_operand pointer, int depth);

static bool returns_fresh(pointsto *solution, const ir_function *function, int depth)
{
    int8_t *known = &solution->returns_fresh[function->id];
    if (*known || !ir_has_body(function) || function->result.kind != IR_POINTER)
        return *known > 0;
    *known = -1;
    VEC_EACH(stmt, function->stmts)
        if (stmt->op == IR_RETURN && stmt->args.count && !is_fresh(solution, stmt->args.at[0], depth))
            return false;
    *known = 1;
    return true;
}

/* Whether it is NULL, or leads to memory that was allocated during this call of its function. */
static bool is_fresh(pointsto *solution, ir_operand pointer, int depth)
{
    pointer = starting_at((pt_path){0}, pointer).pointer;
    const ir_stmt *stmt = definition_of(pointer);
    if (!stmt || depth <= 0)
        return is_null(pointer);
    if (stmt->op == IR_PHI) {
        VEC_EACH(argument, stmt->args)
            if (!is_fresh(solution, argument, depth - (int)stmt->args.count))
                return false;
        return true;
    }
    if (stmt->op != IR_CALL || !ir_callee(stmt))
        return false;
    const library_call *described = library_describe(solution->unit->memory, stmt);
    return described ? described->role == LIBRARY_ALLOCATES
                     : returns_fresh(solution, ir_callee(stmt), depth - 1);
}

static bool same_path(const pt_path *a, const pt_path *b)
{
    return ir_same_operand(a->pointer, b->pointer) && a->count == b->count &&
           memcmp(a->loads, b->loads, a->count * sizeof *a->loads) == 0;
}

static bool is_assumed(const proof *state, const goal *wanted)
{
    for (const goal *old = state->assumed; old < state->assumed + state->count; old++)
        if (old->function == wanted->function && same_path(&old->a, &wanted->a) &&
            same_path(&old->b, &wanted->b))
            return true;
    return false;
}

static bool prove(proof *state, const ir_function *function, pt_path a, pt_path b);

static bool prove_through_phi(proof *state, const goal *wanted, const ir_stmt *phi)
{
    const ir_stmt *other = definition_of(wanted->b.pointer);
    const bool paired = other && other->op == IR_PHI && other->block == phi->block;
    VEC_EACH(argument, phi->args)
        if (!prove(state, wanted->function, starting_at(wanted->a, argument),
                   paired ? starting_at(wanted->b, other->args.at[argument_index]) : wanted->b))
            return false;
    return true;
}

/* `stmt` defines the first of the pair, after the second was defined. */
static bool prove_through_stmt(proof *state, const goal *wanted, const ir_stmt *stmt)
{
    pt_path a = wanted->a;
    if (stmt->op == IR_PHI)
        return prove_through_phi(state, wanted, stmt);
    if (stmt->op == IR_SELECT)
        return prove(state, wanted->function, starting_at(a, stmt->args.at[1]), wanted->b) &&
               prove(state, wanted->function, starting_at(a, stmt->args.at[2]), wanted->b);
    if (stmt->op == IR_COPY && stmt->args.at[0].kind == IR_MEMORY && a.count < PT_MOST_LOADS) {
        const ir_ref *ref = stmt->args.at[0].ref;
        a.loads[a.count++] = pt_span_of(ref);
        return ref->base.kind != IR_INT &&
               prove(state, wanted->function, starting_at(a, ref->base), wanted->b);
    }
    return stmt->op == IR_CALL && !a.count && !wanted->b.count &&
           is_fresh(state->solution, a.pointer, DEEPEST_FRESH);
}

static bool is_parameter(ir_operand pointer)
{
    return pointer.kind == IR_VALUE && pointer.value->parameter >= 0;
}

static bool is_own_local(ir_operand pointer)
{
    return pointer.kind == IR_ADDRESS && pointer.object->storage == IR_LOCAL && !pointer.object->is_result;
}

/* Restates the path in the caller's terms. */
static bool pass_back(const ir_stmt *call, pt_path *path)
{
    if (!is_parameter(path->pointer))
        return path->pointer.kind == IR_ADDRESS && path->pointer.object->storage != IR_LOCAL;
    const uint32_t position = (uint32_t)path->pointer.value->parameter;
    if (position >= call->args.count || call->args.at[position].kind == IR_MEMORY)
        return false;
    *path = starting_at(*path, call->args.at[position]);
    return true;
}

static bool prove_on_entry(proof *state, const goal *wanted)
{
    const ir_function *function = wanted->function;
    if (!wanted->a.count && !wanted->b.count &&
        ((is_own_local(wanted->a.pointer) && is_parameter(wanted->b.pointer)) ||
         (is_own_local(wanted->b.pointer) && is_parameter(wanted->a.pointer))))
        return true;
    const ir_stmts callers = state->solution->callers[function->id];
    if (function->traits & (IR_VISIBLE | IR_ADDRESS_TAKEN) || function->replaceable || !callers.count ||
        (!is_parameter(wanted->a.pointer) && !is_parameter(wanted->b.pointer)))
        return false;
    VEC_EACH(call, callers) {
        pt_path a = wanted->a;
        pt_path b = wanted->b;
        if (!pass_back(call, &a) || !pass_back(call, &b) || !prove(state, call->block->function, a, b))
            return false;
    }
    return true;
}

static bool is_pointer(ir_operand operand)
{
    return operand.kind == IR_ADDRESS || (operand.kind == IR_VALUE && operand.value->type.kind == IR_POINTER);
}

static bool prove(proof *state, const ir_function *function, pt_path a, pt_path b)
{
    if (is_null(a.pointer) || is_null(b.pointer))
        return true;
    if (!is_pointer(a.pointer) || !is_pointer(b.pointer) || same_path(&a, &b))
        return false;
    const ir_stmt *first = definition_of(a.pointer);
    const ir_stmt *second = definition_of(b.pointer);
    const bool swap = second && (!first || ir_stmt_dominates(first, second));
    const goal wanted = {function, swap ? b : a, swap ? a : b};
    const ir_stmt *later = swap ? second : first;
    if (is_assumed(state, &wanted))
        return true;
    if (state->count == MOST_GOALS)
        return false;
    state->assumed[state->count++] = wanted;

    if (!a.count && !b.count && !pointsto_may_share(state->solution, a.pointer, b.pointer))
        return true;
    if (pt_apart_in_contexts(state->solution, function, &a, &b))
        return true;
    if (function->traits & IR_IRREGULAR || (first && second && !swap && !ir_stmt_dominates(second, first)))
        return false;
    return later ? prove_through_stmt(state, &wanted, later) : prove_on_entry(state, &wanted);
}

static void index_functions(pointsto *solution)
{
    const ir_unit *unit = solution->unit;
    solution->callers = ARENA_ARRAY(unit->memory, ir_stmts, unit->functions.count);
    solution->returns_fresh = ARENA_ARRAY(unit->memory, int8_t, unit->functions.count);
    VEC_EACH(function, unit->functions)
        VEC_EACH(stmt, function->stmts)
            if (stmt->op == IR_CALL && ir_callee(stmt))
                VEC_PUSH(unit->memory, solution->callers[ir_callee(stmt)->id], stmt);
}

static bool belongs_to(ir_operand pointer, const ir_function *function)
{
    if (pointer.kind == IR_VALUE)
        return pointer.value->function == function;
    return pointer.kind == IR_ADDRESS &&
           (pointer.object->storage != IR_LOCAL || pointer.object->function == function);
}

bool pointsto_may_share_now(pointsto *solution, const ir_function *function, ir_operand a, ir_operand b)
{
    if (!pointsto_may_share(solution, a, b))
        return false;
    if (!belongs_to(a, function) || !belongs_to(b, function))
        return true;
    if (!solution->callers)
        index_functions(solution);
    proof state = {.solution = solution};
    return !prove(&state, function, starting_at((pt_path){0}, a), starting_at((pt_path){0}, b));
}
