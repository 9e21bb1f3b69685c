/* reduction: the user's word that a variable only accumulates, and that its terms may be regrouped. The
   planner folds values, so a floating-point scalar in memory is held in a value while the loop runs. */
#include "rules/actions/actions.h"

#include "ir/query.h"
#include "rules/verbs.h"

#include <fnmatch.h>

typedef struct {
    const unit_graph *graph;
    ir_operand place; /* a variable's address, or a pointer parameter */
    ir_stmts accesses;
    ir_type type;
    bool *visited; /* by function id */
} accumulator;

static const ir_operand *plain_access(const ir_stmt *stmt)
{
    if (stmt->op != IR_COPY || (stmt->dest.kind == IR_MEMORY) == (stmt->args.at[0].kind == IR_MEMORY))
        return NULL;
    const ir_operand *memory = stmt->dest.kind == IR_MEMORY ? &stmt->dest : stmt->args.at;
    const ir_ref *ref = memory->ref;
    bool is_plain = !ref->offset && !ref->indices.count && !ref->is_volatile && !stmt->may_throw;
    return is_plain && memory->type.kind == IR_FLOAT ? memory : NULL;
}

/* Whether a statement, or anything that it calls, could be using the variable, or leave for code that does.
 */
static bool may_use(accumulator *sum, const ir_stmt *stmt)
{
    if (ir_mentions(stmt, sum->place) ||
        graph_effects(sum->graph, stmt) & (EFFECT_UNKNOWN | EFFECT_INDIRECT | EFFECT_FAILS))
        return true;
    const ir_function *callee = ir_callee(stmt);
    if (!callee || sum->visited[callee->id])
        return false;
    sum->visited[callee->id] = true;
    VEC_EACH(inner, callee->stmts)
        if (!graph_doomed(sum->graph, inner->block) && may_use(sum, inner))
            return true;
    return false;
}

static bool find_accesses(arena *memory, const ir_loop *loop, accumulator *sum)
{
    bool is_stored = false;
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts) {
            const ir_operand *access = plain_access(stmt);
            if (access && ir_same_operand(access->ref->base, sum->place) &&
                (!sum->accesses.count || access->type.bits == sum->type.bits)) {
                sum->type = access->type;
                is_stored |= access == &stmt->dest;
                VEC_PUSH(memory, sum->accesses, stmt);
            } else if (may_use(sum, stmt)) {
                return false;
            }
        }
    return is_stored;
}

/* A block on the edge, which is skipped if the place is a null pointer, as an absent Fortran argument is. */
static draft_block *if_present(draft_function *edit, const ir_edge *edge, ir_operand place,
                               draft_block **next)
{
    draft_detour detour = draft_divert_edge(edit, edge);
    *next = detour.leave;
    if (place.kind == IR_ADDRESS)
        return detour.enter;
    draft_block *present = draft_block_new(edit);
    draft_branch(detour.enter, place, IR_NE, ir_int(ir_pointer_type(), 0), DRAFT_LIKELY, present,
                 detour.leave);
    return present;
}

static void hold_in_value(action_site *site, const node *subject, ir_operand place)
{
    const unit_graph *graph = site->nodes->graph;
    accumulator sum = {graph, place,
                       .visited = ARENA_ARRAY(site->memory, bool, graph->unit->functions.count)};
    if (!find_accesses(site->memory, subject->loop, &sum))
        return;
    draft_function *edit = action_edit(site, subject);
    ir_value *held = draft_variable(edit, sum.type);
    draft_block *next = NULL, *block = if_present(edit, subject->loop->entry, place, &next);
    draft_assign(block, held, draft_load(block, sum.type, place, 0));
    draft_jump(block, next);
    VEC_EACH(stmt, sum.accesses) {
        block = draft_divert(edit, stmt).enter;
        if (stmt->dest.kind == IR_MEMORY)
            draft_assign(block, held, stmt->args.at[0]);
        else
            draft_assign(block, ir_result(stmt), ir_use(held));
        draft_reach(block, action_next_stmt(stmt));
    }
    VEC_EACH(exit, subject->loop->exits) {
        if (exit->kind != IR_NORMAL_EDGE)
            continue;
        block = if_present(edit, exit, place, &next);
        draft_store(block, place, 0, ir_use(held));
        draft_jump(block, next);
    }
}

/* A call that a rule adds might look at the variable, and another reduction might hold it already. */
static bool is_left_alone(const action_site *site, const application *applied)
{
    for (const node *outer = applied->subject->parent; outer->loop; outer = outer->parent)
        VEC_EACH(other, site->by_node[outer->id])
            if (other->action->verb->write == write_reduction)
                return false;
    return !action_adds_calls(site, applied->subject) && action_is_first_of_kind(site, applied);
}

void write_reduction(action_site *site, const application *applied)
{
    variables named;
    if (!action_find_variables(site, applied, &named) || !applied->subject->loop->entry ||
        !is_left_alone(site, applied))
        return;
    VEC_EACH(object, named.objects)
        hold_in_value(site, applied->subject, ir_address(object, 0));
    VEC_EACH(value, named.values)
        if (value->parameter >= 0 && value->type.kind == IR_POINTER)
            hold_in_value(site, applied->subject, ir_use(value));
}

/* When the planner asks. */

static bool is_named(const char *name, const char *wildcard)
{
    return name && !fnmatch(wildcard, name, 0);
}

/* Whether a value ends up in the named memory, through at most `steps` PHIs after the loop. */
static bool is_stored_to(const ir_loop *loop, const ir_value *value, const char *wildcard, int steps)
{
    VEC_EACH(use, value->uses) {
        if (ir_loop_contains(loop, use->block))
            continue;
        if (use->op == IR_PHI && steps > 0 && is_stored_to(loop, ir_result(use), wildcard, steps - 1))
            return true;
        ir_operand base = plain_access(use) ? plain_access(use)->ref->base : (ir_operand){.kind = IR_NONE};
        if ((base.kind == IR_ADDRESS && is_named(base.object->name, wildcard)) ||
            (base.kind == IR_VALUE && is_named(base.value->name, wildcard)))
            return true;
    }
    return false;
}

void reduction_mark(ir_loop *loop, const char *wildcard)
{
    enum { STEPS = 3 };
    VEC_EACH(phi, loop->header->stmts) {
        if (phi->op != IR_PHI || !loop->latch)
            break;
        ir_value *value = ir_result(phi);
        ir_operand next = ir_phi_argument(phi, loop->latch);
        value->reassociates |= is_named(value->name, wildcard) ||
                               is_stored_to(loop, value, wildcard, STEPS) ||
                               (next.kind == IR_VALUE && is_stored_to(loop, next.value, wildcard, STEPS));
    }
}
