/* The constraints of calls. Each call gets a context of its own while a budget lasts, and allocation
   wrappers have a second budget, so that what they return is named by their callers. */
#include "graph/pointsto_model.h"

#include "ir/query.h"

enum {
    DEEPEST_CONTEXT = 16,
    MOST_CONTEXTS = 24, /* of one function, unless it is tiny or a wrapper */
    TINY_FUNCTION = 48,
    LARGEST_WRAPPER = 300,
    DEEPEST_WRAPPER = 4
};

static bool is_wrapper(pt_model *model, const ir_function *function, int depth);

static bool is_worth_wrapping(pt_model *model, const ir_stmt *call, int depth)
{
    const library_call *described = library_describe(model->memory, call);
    if (described)
        return described->role == LIBRARY_ALLOCATES || described->role == LIBRARY_REALLOCATES ||
               described->stores_fresh;
    return (model->closed && model->closed->is_notable[ir_callee(call)->id]) ||
           is_wrapper(model, ir_callee(call), depth);
}

static bool is_wrapper(pt_model *model, const ir_function *function, int depth)
{
    int8_t *known = &model->functions[function->id].is_wrapper;
    if (*known || depth == 0 || !ir_has_body(function) || function->stmts.count > LARGEST_WRAPPER)
        return *known > 0;
    *known = -1;
    VEC_EACH(stmt, function->stmts)
        if (stmt->op == IR_CALL && ir_callee(stmt) && is_worth_wrapping(model, stmt, depth - 1))
            *known = 1;
    return *known > 0;
}

static bool spend(int64_t *spare, const ir_function *function)
{
    if (*spare < function->stmts.count)
        return false;
    *spare -= function->stmts.count;
    return true;
}

static bool affords_context(pt_model *model, const ir_function *function)
{
    const uint32_t contexts = model->functions[function->id].contexts.count;
    const bool returns_pointers = function->result.kind == IR_POINTER || function->result.kind == IR_OTHER;
    if (function->traits & IR_NO_RETURN ||
        (!returns_pointers && !function->parameters.count && !function->chain))
        return false;
    if (!contexts)
        return true;
    if (is_wrapper(model, function, DEEPEST_WRAPPER) && spend(&model->spare_wrapper_stmts, function))
        return true;
    return (contexts < MOST_CONTEXTS || function->stmts.count <= TINY_FUNCTION) &&
           spend(&model->spare_stmts, function);
}

static pt_context *context_for(const pt_call *call, ir_function *function)
{
    pt_model *model = call->model;
    pt_context *active = call->caller;
    while (active->function != function && active->caller)
        active = active->caller;
    if (active->function == function)
        return active;
    if (call->caller->depth < DEEPEST_CONTEXT && affords_context(model, function)) {
        pt_context *context = pt_context_new(model, function);
        context->caller = call->caller;
        context->call = call->stmt;
        context->depth = call->caller->depth + 1;
        return context;
    }
    pt_function *facts = &model->functions[function->id];
    if (!facts->shared)
        facts->shared = pt_context_new(model, function);
    return facts->shared;
}

static pt_slot parameter_slot(pt_model *model, pt_context *context, ir_operand parameter)
{
    if (parameter.kind != IR_ADDRESS)
        return pt_slot_of(model, context, parameter);
    return pt_memory_slot(pt_node_of(model, context, parameter), (pt_span){0, 0, parameter.object->size});
}

/* A callee may build its result in the caller's memory, and keep that address. */
static void bind_result_address(pt_model *model, pt_context *callee, pt_node *pointer, pt_span span)
{
    const ir_function *function = callee->function;
    span = span.size > function->result.bytes ? PT_ANYWHERE : span;
    if (function->result_slot)
        pt_flow(model->solver, pt_node_of(model, callee, ir_use(function->result_slot)), pointer, span);
    VEC_EACH(local, function->locals)
        if (local->is_result)
            pt_flow(model->solver, pt_node_of(model, callee, ir_address(local, 0)), pointer, span);
}

static void bind_chain(pt_model *model, pt_context *callee, pt_node *chain)
{
    if (callee->function->chain)
        pt_flow(model->solver, pt_node_of(model, callee, ir_use(callee->function->chain)), chain, PT_EXACT);
}

static void call_body(const pt_call *call, ir_function *function)
{
    pt_model *model = call->model;
    pt_context *callee = context_for(call, function);
    VEC_PUSH(model->memory, call->caller->callees, (pt_binding){call->stmt, callee});
    VEC_EACH(argument, call->arguments)
        /* va_arg is opaque, so it takes the rest from the outside. */
        pt_transfer(model,
                    argument_index < function->parameters.count
                        ? parameter_slot(model, callee, function->parameters.at[argument_index])
                        : pt_value_slot(pt_escaped(model->solver)),
                    argument);
    bind_chain(model, callee, call->chain);
    pt_transfer(model, call->result, callee->result);
    if (call->result.in_memory && (call->stmt->lends_dest || function->result_slot))
        bind_result_address(model, callee, call->result.node, call->result.span);
    else if (function->result_slot)
        bind_result_address(model, callee, pt_address(model->solver, pt_region_new(model->solver)), PT_EXACT);
}

static void call_unknown(const pt_call *call)
{
    pt_model *model = call->model;
    pt_node *escaped = pt_escaped(model->solver);
    VEC_EACH(argument, call->arguments)
        pt_transfer(model, pt_value_slot(escaped), argument);
    pt_flow(model->solver, escaped, call->chain, PT_EXACT);
    pt_transfer(model, call->result, pt_value_slot(pt_outside(model->solver)));
    if (call->stmt->lends_dest)
        pt_flow(model->solver, escaped, call->result.node, PT_EXACT);
}

void pt_enter_from_outside(pt_model *model, ir_function *function)
{
    pt_function *facts = &model->functions[function->id];
    if (facts->from_outside || !function->blocks.count)
        return;
    pt_context *context = facts->from_outside = pt_context_new(model, function);
    pt_node *outside = pt_outside(model->solver);
    VEC_EACH(parameter, function->parameters)
        if (!pt_is_main(function) || parameter.type.kind != IR_INTEGER)
            pt_transfer(model, parameter_slot(model, context, parameter), pt_value_slot(outside));
    bind_chain(model, context, outside);
    bind_result_address(model, context, outside, PT_EXACT);
    if (!pt_is_main(function))
        pt_transfer(model, pt_value_slot(pt_escaped(model->solver)), context->result);
}

static bool call_library(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    const library_call *described = library_describe(model->memory, stmt);
    if (!described || (described->spells_pointers && !model->closed) || described->role == LIBRARY_JUMPS)
        return false;
    pt_constrain_library(model, context, stmt, described);
    return true;
}

/* Programs keep malloc and free in variables, for their users to replace. */
static bool call_library_indirectly(const pt_call *call, ir_function *function)
{
    if (!function || call->stmt->callee.kind != IR_VALUE)
        return false;
    ir_stmt *direct = ARENA_NEW(call->model->memory, ir_stmt);
    *direct = *call->stmt;
    direct->callee = (ir_operand){.kind = IR_FUNCTION, .type = ir_pointer_type(), .function = function};
    const library_call *described = library_describe(call->model->memory, direct);
    return described && described->callback < 0 && call_library(call->model, call->caller, direct);
}

/* Variables turn up here when a table mixes functions with data. They cannot be called. */
static void call_place(pt_place *place, void *call)
{
    const pt_region *region = place->region;
    if (region->function && ir_has_body(region->function))
        call_body(call, region->function);
    else if (!region->object && !call_library_indirectly(call, region->function))
        call_unknown(call);
}

pt_call *pt_call_new(pt_model *model, pt_context *caller, const ir_stmt *stmt)
{
    pt_call *call = ARENA_NEW(model->memory, pt_call);
    *call = (pt_call){.model = model, .caller = caller, .stmt = stmt};
    return call;
}

void pt_call_through(pt_call *call, pt_node *callees)
{
    pt_watch(call->model->solver, callees, call_place, call);
}

void pt_constrain_call(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    if (call_library(model, context, stmt))
        return;
    if (model->closed && ir_callee(stmt) &&
        model->closed->constrain(model, context, stmt, model->closed->data))
        return;
    pt_call *call = pt_call_new(model, context, stmt);
    VEC_EACH(argument, stmt->args)
        VEC_PUSH(model->memory, call->arguments, pt_slot_of(model, context, argument));
    call->result = pt_slot_of(model, context, stmt->dest);
    call->chain = pt_slot_of(model, context, stmt->chain).node;
    if (stmt->callee.kind == IR_FUNCTION || stmt->callee.kind == IR_VALUE)
        pt_call_through(call, pt_node_of(model, context, stmt->callee));
    else
        call_unknown(call);
}
