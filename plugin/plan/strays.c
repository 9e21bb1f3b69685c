#include "plan/strays.h"

#include "graph/extents.h"
#include "ir/query.h"
#include "plan/sway.h"

#include <math.h>

static bool is_stack_allocator(const library_call *known)
{
    return known && known->role == LIBRARY_ALLOCATES && !known->disposer;
}

/* The moment when memory runs out is outside the promise, and says nothing about later data. */
static bool only_tests_allocations(const site_facts *facts, frame *context, const ir_stmt *test)
{
    if (!test || (test->op != IR_BRANCH && test->op != IR_COMPARE && test->op != IR_OR && test->op != IR_AND))
        return false;
    VEC_EACH(operand, test->args) {
        if (operand.kind == IR_INT)
            continue;
        const library_call *maker = root_maker(facts->tree, frame_root(facts->tree, context, operand));
        bool is_test = operand.kind == IR_VALUE && operand.type.kind == IR_INTEGER &&
                       only_tests_allocations(facts, context, operand.value->definition);
        if (!is_test && !(maker && (maker->role == LIBRARY_ALLOCATES || maker->role == LIBRARY_REALLOCATES)))
            return false;
    }
    return true;
}

static bool may_leave(const plan *site, occurrence at)
{
    if (at.stmt != ir_terminator(at.stmt->block) || at.stmt == site->counted_test)
        return false;
    VEC_EACH(edge, at.stmt->block->successors) {
        bool fails = graph_doomed(site->area->graph, edge->to);
        bool leaves = at.context->parent
                          ? fails
                          : !scope_keeps(site->area, edge) && scope_exits_at(site->area, at.stmt);
        if (edge->kind == IR_NORMAL_EDGE && leaves &&
            !(fails && only_tests_allocations(site->facts, at.context, at.stmt)))
            return true;
    }
    return false;
}

static bool may_stray(const plan *site)
{
    VEC_EACH(region, site->regions)
        if (par_is_validated(region.treatment))
            return true;
    VEC_EACH(context, site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            /* No task starts past an exit that a head takes, and a lone task meets its own in order. A fork
               runs beside the sibling that fails. */
            const role *part = plan_role(site, frame_top((occurrence){context, stmt}));
            if (!(site->area->loop ? part->in_head : part->in_body && !site->forks) &&
                may_leave(site, (occurrence){context, stmt}))
                return true;
        }
    }
    return (plan_deeds(site, false) & DOES_UNKNOWN) || (site->flags & PAR_OPERATES);
}

static bool refuse(plan *site, const ir_stmt *stmt)
{
    return plan_refuse(site, arena_printf(site->area->memory,
                                          "a task that the program does not reach could overrun the buffer "
                                          "that line %u writes",
                                          stmt->location.line));
}

static bool has_same_bounds(const site_facts *facts, confinement a, confinement b)
{
    if (a.kind != b.kind)
        return false;
    if (a.kind == CONFINED_TO_BLOCK)
        return privacy_of_pointer(facts->private, a.within.context, a.within.pointer).objects ==
               privacy_of_pointer(facts->private, b.within.context, b.within.pointer).objects;
    return a.within.context == b.within.context && ir_same_operand(a.within.pointer, b.within.pointer);
}

static bool add_check(plan *site, confinement added)
{
    if (added.kind >= CONFINED_TO_CALLERS_VARIABLE) {
        VEC_EACH(earlier, site->confinements)
            if (earlier.kind >= CONFINED_TO_CALLERS_VARIABLE && earlier.slot >= added.slot)
                added.slot = earlier.slot + 1;
        VEC_EACH(earlier, site->confinements)
            added.slot = has_same_bounds(site->facts, earlier, added) ? earlier.slot : added.slot;
    }
    VEC_PUSH(site->area->memory, site->confinements, added);
    return (added.slot < PAR_MAX_BOUNDS && !added.at.context->is_foreign) || refuse(site, added.at.stmt);
}

static bool confine(plan *site, occurrence at, const library_access *touch, sway bytes)
{
    const site_facts *facts = site->facts;
    ir_operand pointer = touch ? at.stmt->args.at[touch->argument] : at.stmt->dest.ref->base;
    if (!(privacy_of_pointer(facts->private, at.context, pointer).objects & ~OLDER_MEMORY))
        return true;
    confinement check = {.at = at, .touch = touch, .within = frame_root(facts->tree, at.context, pointer)};
    ir_operand origin = check.within.pointer;
    bool is_variable = origin.kind == IR_ADDRESS && origin.object->size > 0;
    if (isfinite(bytes.low) && isfinite(bytes.high) &&
        !(is_variable && bytes.high > (double)origin.object->size))
        return true;
    if (touch ? touch->extent != EXTENT_FIXED && touch->size < 0 : at.stmt->dest.ref->size < 0)
        return refuse(site, at.stmt);
    bool is_named = pointer.kind == IR_ADDRESS ||
                    (check.within.context == at.context && !at.context->recursive_calls.count);
    const ir_stmt *source = origin.kind == IR_VALUE ? origin.value->definition : NULL;
    if (is_variable)
        check.kind = is_named ? CONFINED_TO_OWN_VARIABLE : CONFINED_TO_CALLERS_VARIABLE;
    else if (is_stack_allocator(root_maker(facts->tree, check.within)))
        check.kind = CONFINED_TO_STACK_ARRAY;
    else
        check.kind = source && source->op == IR_CALL &&
                             !site->area->graph->summaries[source->block->function->id].is_recursive
                         ? CONFINED_TO_NEW_BLOCK
                         : CONFINED_TO_BLOCK;
    check.hoisted = touch ? NULL : sweep_find(facts, at, at.stmt->dest.ref);
    return add_check(site, check);
}

static bool confine_library(plan *site, occurrence at, const library_call *known)
{
    const site_facts *facts = site->facts;
    if (is_stack_allocator(known))
        return isfinite(sway_of_number(facts, at, at.stmt->args.at[0]).high) ||
               add_check(site, (confinement){.at = at, .kind = CONFINED_IN_LENGTH});
    for (uint32_t i = 0; i < known->accesses.count; i++) {
        const library_access *touch = &known->accesses.at[i];
        /* With no string to copy, sprintf writes a few digits whatever the data. */
        if (!touch->writes || (touch->extent == EXTENT_UNKNOWN && known->accesses.count == 1))
            continue;
        site_access made = {.at = at, .position = touch->argument, .touch = touch};
        ir_operand pointer = at.stmt->args.at[touch->argument];
        made.origin = frame_root(facts->tree, at.context, pointer);
        extent_find(facts, &made);
        sway reach = {0, sway_of_term(facts, made.bytes.size).high};
        if (!confine(site, at, touch, sway_sum(sway_of_pointer(facts, at.context, pointer), reach)))
            return false;
    }
    return true;
}

static bool confine_stmt(plan *site, occurrence at)
{
    const library_call *known = graph_library(site->area->graph, at.stmt);
    if (known && !confine_library(site, at, known))
        return false;
    if (at.stmt->dest.kind != IR_MEMORY || at.stmt->op == IR_CLOBBER)
        return true;
    const ir_ref *ref = at.stmt->dest.ref;
    return confine(site, at, NULL, sway_sum(sway_of_ref(site->facts, at, ref), (sway){0, (double)ref->size}));
}

bool strays_confine(plan *site)
{
    if (!(site->flags & PAR_SPECULATIVE) || !may_stray(site))
        return true;
    VEC_EACH(context, site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            occurrence at = {context, stmt};
            if (plan_role(site, frame_top(at))->in_body && !confine_stmt(site, at))
                return false;
        }
    }
    site->flags |= site->confinements.count ? PAR_CONFINES : 0;
    return true;
}
