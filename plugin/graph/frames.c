#include "graph/frames.h"

#include "graph/relations.h"
#include "ir/query.h"

enum { MAX_TARGETS = 8, MAX_ROOT_STEPS = 200, MAX_OPEN_PHIS = 32 };

frames frame_callees(const frame *context, const ir_stmt *call)
{
    return context->callees ? context->callees[call->id] : (frames){0};
}

const ir_stmt *frame_top(occurrence at)
{
    return at.context->top ? at.context->top : at.stmt;
}

bool frame_computes(const frame_tree *tree, const frame *context, const ir_value *value)
{
    return context->parent || scope_has(tree->area, value->definition);
}

static bool passes_on(const frame *from, ir_operand argument, const frame *to, int32_t parameter)
{
    if (argument.kind != IR_VALUE || argument.value->parameter < 0)
        return false;
    if (from == to)
        return argument.value->parameter == parameter;
    return !from->recursive_calls.count && !from->is_callback &&
           passes_on(from->parent, from->call->args.at[argument.value->parameter], to, parameter);
}

bool frame_keeps_parameter(const frame *context, int32_t parameter)
{
    VEC_EACH(again, context->recursive_calls)
        if (!passes_on(again.context, again.stmt->args.at[parameter], context, parameter))
            return false;
    return !context->is_callback;
}

typedef struct {
    const frame_tree *tree;
    uint32_t steps, open_count;
    struct {
        const frame *context;
        const ir_value *value;
    } open[MAX_OPEN_PHIS];
} tracer;

/* A root with an IR_NONE pointer adds nothing: NULL, or a cycle. */
static root trace(tracer *search, frame *context, ir_operand pointer);

static bool merge_root(root *into, root other)
{
    if (into->pointer.kind == IR_NONE)
        *into = other;
    if (other.pointer.kind == IR_NONE)
        return true;
    if (other.recursion != into->recursion || other.parameter != into->parameter)
        into->recursion = NULL;
    if (other.member.stmt != into->member.stmt || other.member.context != into->member.context)
        into->member.stmt = NULL;
    return into->context == other.context && ir_same_operand(into->pointer, other.pointer);
}

static bool trace_parameter(tracer *search, frame *context, int32_t parameter, root *found)
{
    if (!context->parent || context->is_callback)
        return false;
    *found = trace(search, context->parent, context->call->args.at[parameter]);
    VEC_EACH(again, context->recursive_calls)
        if (!merge_root(found, trace(search, again.context, again.stmt->args.at[parameter])))
            return false;
    if (context->recursive_calls.count && !found->recursion) {
        found->recursion = context;
        found->parameter = parameter;
    }
    return true;
}

static bool trace_result(tracer *search, frame *context, const ir_stmt *call, root *found)
{
    const library_call *known = graph_library(search->tree->area->graph, call);
    if (known && known->returns_into >= 0) {
        *found = trace(search, context, call->args.at[known->returns_into]);
        return true;
    }
    frames callees = frame_callees(context, call);
    if (known || callees.count != 1 || callees.at[0]->recursive_calls.count)
        return false;
    VEC_EACH(stmt, callees.at[0]->stmts)
        if (stmt->op == IR_RETURN && stmt->args.count &&
            !merge_root(found, trace(search, callees.at[0], stmt->args.at[0])))
            return false;
    /* The call names a wrapper's allocation better than the allocator inside it does. */
    return found->context && found->context->id <= context->id;
}

static bool trace_merge(tracer *search, frame *context, const ir_value *value, root *found)
{
    const ir_stmt *definition = value->definition;
    if (!definition)
        return value->parameter >= 0 && trace_parameter(search, context, value->parameter, found);
    if (definition->op == IR_CALL)
        return trace_result(search, context, definition, found);
    if (definition->op != IR_PHI && definition->op != IR_SELECT && definition->op != IR_MIN &&
        definition->op != IR_MAX)
        return false;
    for (uint32_t i = definition->op == IR_SELECT; i < definition->args.count; i++)
        if (!merge_root(found, trace(search, context, definition->args.at[i])))
            return false;
    return true;
}

/* The pointer that a statement only offsets or renames, or IR_NONE. */
static ir_operand derived_from(const ir_stmt *stmt)
{
    if (stmt && stmt->op == IR_ADDRESS_OF)
        return stmt->args.at[0].ref->base;
    bool derives = stmt && (stmt->op == IR_ADD || stmt->op == IR_COPY || stmt->op == IR_CONVERT);
    if (derives && stmt->args.at[0].type.kind == IR_POINTER && stmt->args.at[0].kind != IR_MEMORY &&
        stmt->args.at[0].kind != IR_INT)
        return stmt->args.at[0];
    return (ir_operand){.kind = IR_NONE};
}

static root trace_source(tracer *search, frame *context, ir_operand pointer)
{
    if (pointer.kind == IR_INT && pointer.number == 0)
        return (root){0};
    if (pointer.kind == IR_ADDRESS) {
        frame *owner = pointer.object->function ? context : search->tree->all.at[0];
        return (root){.context = owner, .pointer = ir_address(pointer.object, 0)};
    }
    root itself = {.context = context, .pointer = pointer}, found = {0};
    if (pointer.kind != IR_VALUE || ++search->steps > MAX_ROOT_STEPS || search->open_count == MAX_OPEN_PHIS)
        return itself;
    for (uint32_t i = 0; i < search->open_count; i++)
        if (search->open[i].context == context && search->open[i].value == pointer.value)
            return found;
    search->open[search->open_count].context = context;
    search->open[search->open_count++].value = pointer.value;
    bool merged = trace_merge(search, context, pointer.value, &found);
    search->open_count--;
    return merged ? found : itself;
}

static root trace(tracer *search, frame *context, ir_operand pointer)
{
    const ir_stmt *member = NULL;
    bool goes_back = false;
    while (pointer.kind == IR_VALUE && derived_from(pointer.value->definition).kind != IR_NONE) {
        const ir_stmt *stmt = pointer.value->definition;
        /* That is how a program gets from a member to the struct around it. */
        goes_back |=
            !member && stmt->op == IR_ADD && stmt->args.at[1].kind == IR_INT && stmt->args.at[1].number < 0;
        if (!member && stmt->op == IR_ADDRESS_OF && stmt->args.at[0].ref->member_size)
            member = stmt;
        pointer = derived_from(stmt);
    }
    root found = trace_source(search, context, pointer);
    if (member || goes_back)
        found.member = (occurrence){context, goes_back ? NULL : member};
    return found;
}

root frame_root(const frame_tree *tree, frame *context, ir_operand pointer)
{
    tracer search = {.tree = tree};
    root found = trace(&search, context, pointer);
    return found.pointer.kind == IR_NONE ? (root){.context = context, .pointer = pointer} : found;
}

const library_call *root_maker(const frame_tree *tree, root origin)
{
    if (origin.pointer.kind != IR_VALUE || !origin.pointer.value->definition)
        return NULL;
    return graph_library(tree->area->graph, origin.pointer.value->definition);
}

static bool can_follow(const ir_function *callee, const ir_stmt *call, bool is_callback)
{
    if (!ir_has_body(callee) || (callee->traits & (IR_INDEPENDENT | IR_IRREGULAR | IR_VARIADIC)) ||
        callee->chain)
        return false;
    return is_callback || call->args.count == callee->parameters.count;
}

static bool find_targets(const frame_tree *tree, frame *context, ir_operand pointer, ir_functions *targets)
{
    /* A parameter that a recursion changes is not yet known to, so only points-to may speak for it. */
    while (pointer.kind == IR_VALUE && pointer.value->parameter >= 0 && context->parent &&
           !context->is_callback && !tree->area->graph->summaries[context->function->id].is_recursive) {
        pointer = context->call->args.at[pointer.value->parameter];
        context = context->parent;
    }
    if (pointer.kind != IR_FUNCTION)
        return pointsto_functions(tree->area->graph->pointers, pointer, targets);
    VEC_PUSH(tree->area->memory, *targets, pointer.function);
    return true;
}

static frame *enter(frame_tree *tree, occurrence call, ir_function *callee, bool is_callback, bool is_foreign)
{
    arena *memory = tree->area->memory;
    for (frame *ancestor = call.context; ancestor->parent && !is_callback; ancestor = ancestor->parent) {
        if (ancestor->function != callee || ancestor->is_callback)
            continue;
        VEC_PUSH(memory, ancestor->recursive_calls, call);
        ancestor->is_foreign |= is_foreign;
        return ancestor;
    }
    frame *inner = ARENA_NEW(memory, frame);
    *inner = (frame){.id = tree->all.count,
                     .function = callee,
                     .parent = call.context,
                     .call = call.stmt,
                     .top = frame_top(call),
                     .is_callback = is_callback,
                     .is_foreign = is_foreign};
    VEC_EACH(stmt, callee->stmts)
        if (!graph_doomed(tree->area->graph, stmt->block))
            VEC_PUSH(memory, inner->stmts, stmt);
    tree->size += inner->stmts.count;
    VEC_PUSH(memory, tree->all, inner);
    return inner;
}

/* A pointer from a table of virtual functions seems to lead to every slot, the destructors' too. But a call
   whose result is used cannot be of a function that has none. */
static ir_functions drop_misfits(arena *memory, ir_functions targets, const ir_stmt *call)
{
    ir_functions fitting = {0};
    VEC_EACH(target, targets)
        if (target->result.kind != IR_VOID || !ir_result(call) || !ir_result(call)->uses.count)
            VEC_PUSH(memory, fitting, target);
    return fitting.count ? fitting : targets;
}

static void follow_call(frame_tree *tree, frame *context, const ir_stmt *call)
{
    const library_call *known = graph_library(tree->area->graph, call);
    relation on;
    if ((known && known->callback < 0) || relation_of(tree->area, call, &on))
        return;
    ir_functions targets = {0};
    if (!find_targets(tree, context, known ? call->args.at[known->callback] : call->callee, &targets))
        return;
    targets = known ? targets : drop_misfits(tree->area->memory, targets, call);
    VEC_EACH(target, targets)
        if (targets.count > MAX_TARGETS || !can_follow(target, call, known))
            return;
    if (!context->callees)
        context->callees = ARENA_ARRAY(tree->area->memory, frames, context->function->stmts.count);
    VEC_EACH(target, targets) {
        bool is_foreign = known || targets.count > 1 || (target->traits & IR_UNCOPYABLE);
        frame *inner = enter(tree, (occurrence){context, call}, target, known, is_foreign);
        VEC_PUSH(tree->area->memory, context->callees[call->id], inner);
    }
}

frame_tree *frames_build(const scope *area)
{
    frame_tree *tree = ARENA_NEW(area->memory, frame_tree);
    frame *own = ARENA_NEW(area->memory, frame);
    *own = (frame){.function = area->function, .stmts = area->stmts};
    tree->area = area;
    VEC_PUSH(area->memory, tree->all, own);
    VEC_EACH(context, tree->all) {
        VEC_EACH(stmt, context->stmts) {
            if (stmt->op == IR_CALL)
                follow_call(tree, context, stmt);
            if (tree->size > FRAMES_MAX_STMTS)
                return NULL;
        }
    }
    VEC_EACH(context, tree->all)
        context->is_foreign |= context->parent && context->parent->is_foreign;
    return tree;
}

bool frame_is_in_recursion(const frame *context)
{
    return context && (context->recursive_calls.count || frame_is_in_recursion(context->parent));
}
