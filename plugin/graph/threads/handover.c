/* How memory passes from one thread to another: a new piece for each start, an allocation that is filled
   before it is published, and an item that is taken out of a shared container. */
#include "graph/threads/claims.h"

#include "graph/pointsto_span.h"
#include "ir/query.h"

enum { LONGEST_CHAIN = 6 };

typedef struct {
    const study *all;
    const pt_context *context;
    const ir_stmt *at;
    int depth;
    bool varies;
} variation;

static void find_variation(ir_operand operand, void *data)
{
    variation *search = data;
    if (operand.kind != IR_VALUE || search->varies || search->depth == 0)
        return;
    const ir_stmt *stmt = operand.value->definition;
    const ir_loop *loop = search->at->block->loop;
    const ir_stmt *call = search->context->call;
    const uint32_t position = (uint32_t)operand.value->parameter;
    if (!stmt) {
        if (!loop && call && position < call->args.count)
            search->varies = handover_varies(search->all, search->context->caller,
                                             study_primitive(search->all, call) == PRIMITIVE_START
                                                 ? VEC_LAST(call->args)
                                                 : call->args.at[position],
                                             call);
        return;
    }
    if (loop && !ir_loop_contains(loop, stmt->block))
        return;
    search->varies = stmt->op == IR_CALL || (stmt->op == IR_PHI && loop && stmt->block == loop->header) ||
                     handover_takes(stmt);
    search->depth--;
    ir_visit_uses(stmt, find_variation, search);
    search->depth++;
}

bool handover_varies(const study *all, const pt_context *context, ir_operand operand, const ir_stmt *at)
{
    variation search = {all, context, at, LONGEST_CHAIN, false};
    if (operand.kind != IR_MEMORY) {
        find_variation(operand, &search);
        return search.varies;
    }
    find_variation(operand.ref->base, &search);
    VEC_EACH(index, operand.ref->indices)
        find_variation(index.index, &search);
    return search.varies;
}

static const ir_ref *loaded_ref(const ir_stmt *stmt)
{
    return stmt && stmt->op == IR_COPY && stmt->dest.kind == IR_VALUE && stmt->args.at[0].kind == IR_MEMORY
               ? stmt->args.at[0].ref
               : NULL;
}

static bool is_value(ir_operand operand, const ir_value *value)
{
    return operand.kind == IR_VALUE && operand.value == value;
}

/* Whether `use` can run before `at` while `value` stays the same. A NULL `at` is the function's end. */
static bool may_precede(const ir_stmt *use, const ir_stmt *at, const ir_value *value)
{
    if (!at || use->id < at->id)
        return true;
    for (const ir_loop *loop = at->block->loop; loop; loop = loop->outer)
        if (ir_loop_contains(loop, use->block))
            return !value->definition || !ir_loop_contains(loop, value->definition->block);
    return false;
}

static bool is_published(const study *all, const ir_value *pointer, const ir_value *root, const ir_stmt *at,
                         int depth);

static bool call_publishes(const study *all, const ir_stmt *call, const ir_value *pointer, int depth)
{
    const ir_function *callee = ir_callee(call);
    if (!callee || !ir_has_body(callee))
        return !callee ||
               (study_primitive(all, call) == PRIMITIVE_START && is_value(VEC_LAST(call->args), pointer));
    VEC_EACH(parameter, callee->parameters)
        if (parameter_index < call->args.count && is_value(call->args.at[parameter_index], pointer) &&
            parameter.kind == IR_VALUE &&
            is_published(all, parameter.value, parameter.value, NULL, depth - 1))
            return true;
    return false;
}

static bool is_published(const study *all, const ir_value *pointer, const ir_value *root, const ir_stmt *at,
                         int depth)
{
    if (depth == 0)
        return true;
    VEC_EACH(use, pointer->uses) {
        ir_operand moved;
        pt_span shift;
        if (!may_precede(use, at, root))
            continue;
        if (use->op == IR_CALL) {
            if (call_publishes(all, use, pointer, depth))
                return true;
        } else if (use->op == IR_COPY && use->dest.kind == IR_MEMORY) {
            if (is_value(use->args.at[0], pointer) && !is_value(use->dest.ref->base, root))
                return true;
        } else if ((pt_moves_pointer(use, &moved, &shift) || use->op == IR_CONVERT) &&
                   is_published(all, use->dest.value, root, at, depth - 1)) {
            return true;
        }
    }
    return false;
}

static bool was_published(const study *all, ir_operand pointer, int depth)
{
    const ir_stmt *stmt = pointer.kind == IR_VALUE ? pointer.value->definition : NULL;
    if (!stmt || depth == 0)
        return false;
    if (stmt->op == IR_PHI || stmt->op == IR_COPY)
        VEC_EACH(argument, stmt->args)
            if (was_published(all, argument, depth - 1))
                return true;
    return is_published(all, pointer.value, pointer.value, NULL, LONGEST_CHAIN);
}

/* A constructor may start threads on what it returns. */
static bool returns_published(const study *all, const pt_context *context, const ir_stmt *call)
{
    const pt_contexts callees = study_callees(all, context, call);
    VEC_EACH(callee, callees)
        VEC_EACH(block, callee->function->blocks) {
            const ir_stmt *last = ir_terminator(block);
            if (last->op == IR_RETURN && last->args.count &&
                was_published(all, last->args.at[0], LONGEST_CHAIN))
                return true;
        }
    return false;
}

bool handover_is_pending(study *all, const pt_context *context, ir_operand pointer, const ir_stmt *at)
{
    ir_operand moved;
    pt_span shift;
    while (pointer.kind == IR_VALUE && pointer.value->definition &&
           pt_moves_pointer(pointer.value->definition, &moved, &shift))
        pointer = moved;
    if (pointer.kind != IR_VALUE || claim_address(all, context, pointer, NULL).kind != CLAIM_MADE)
        return false;
    const ir_value *root = pointer.value;
    if (loaded_ref(root->definition))
        return handover_is_pending(all, context, loaded_ref(root->definition)->base, at);
    if ((root->definition && root->definition->op != IR_CALL) ||
        is_published(all, root, root, at, LONGEST_CHAIN))
        return false;
    if (root->definition)
        return !returns_published(all, context, root->definition);
    return handover_is_pending(all, context->caller, context->call->args.at[root->parameter], context->call);
}

/* Without optimisation, each mention of p->next loads p again. */
static bool same_pointer(ir_operand a, ir_operand b);

static bool same_variable(const ir_ref *a, const ir_ref *b)
{
    return a->offset == b->offset && !a->indices.count && !b->indices.count && same_pointer(a->base, b->base);
}

static bool same_pointer(ir_operand a, ir_operand b)
{
    const ir_ref *first = a.kind == IR_VALUE ? loaded_ref(a.value->definition) : NULL;
    const ir_ref *second = b.kind == IR_VALUE ? loaded_ref(b.value->definition) : NULL;
    return ir_same_operand(a, b) || (first && second && same_variable(first, second));
}

typedef struct {
    const ir_ref *variable;
    int depth;
    bool found;
} dependence;

static void find_dependence(ir_operand operand, void *data)
{
    dependence *search = data;
    const ir_stmt *stmt = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!stmt || search->found || search->depth == 0)
        return;
    search->found = loaded_ref(stmt) && same_variable(loaded_ref(stmt), search->variable);
    search->depth--;
    ir_visit_uses(stmt, find_dependence, search);
    search->depth++;
}

bool handover_takes(const ir_stmt *load)
{
    enum { NEARBY_STMTS = 24 };
    dependence search = {loaded_ref(load), LONGEST_CHAIN, false};
    if (!search.variable)
        return false;
    const ir_stmts stmts = load->block->function->stmts;
    const uint32_t end = MIN(stmts.count, load->id + NEARBY_STMTS);
    for (uint32_t id = load->id - MIN(load->id, NEARBY_STMTS); id < end && !search.found; id++) {
        const ir_stmt *store = stmts.at[id];
        if (store->op == IR_COPY && store->dest.kind == IR_MEMORY &&
            (id > load->id || store->block == load->block) && same_variable(store->dest.ref, search.variable))
            find_dependence(store->args.at[0], &search);
    }
    return search.found;
}
