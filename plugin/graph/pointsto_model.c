/* The constraints of objects and of statements other than calls. */
#include "graph/pointsto_model.h"

#include "graph/pointsto_span.h"
#include "ir/query.h"

#include <glib.h>

enum {
    WORD = sizeof(void *),
    LARGEST_EXACT_COPY = 32 * WORD, /* larger copies mix their fields */
    NULL_PAGE = 4096,
    /* A step takes well under a thousandth of the time that -O2 spends on a statement. */
    BASE_STEPS = 400000,
    STEPS_PER_STMT = 24,
    /* Statements that may be analysed again in further contexts. */
    BASE_SPARE_STMTS = 4000,
    SPARE_STMTS_PER_STMT = 3,
    MOST_SPARE_STMTS = 30000
};

bool pt_is_main(const ir_function *function)
{
    return g_strcmp0(function->symbol, "main") == 0 && function->traits & IR_VISIBLE;
}

pt_node *pt_constant_node(const pt_model *model, ir_operand operand)
{
    switch (operand.kind) {
    case IR_ADDRESS:
        return model->globals[operand.object->id];
    case IR_FUNCTION:
        return model->functions[operand.function->id].address;
    case IR_INT:
        return operand.type.kind == IR_POINTER &&
                       (operand.number >= NULL_PAGE || operand.number <= -NULL_PAGE)
                   ? pt_outside(model->solver)
                   : NULL;
    default:
        return operand.type.kind == IR_POINTER ? pt_outside(model->solver) : NULL;
    }
}

pt_node *pt_existing_node(const pt_model *model, const pt_context *context, ir_operand operand)
{
    if (operand.kind == IR_VALUE)
        return context->values[operand.value->id];
    if (operand.kind == IR_ADDRESS && operand.object->storage == IR_LOCAL)
        return context->locals[model->local_indices[operand.object->id]];
    return pt_constant_node(model, operand);
}

static pt_node *with_offset(pt_solver *solver, pt_node *node, ir_operand operand)
{
    if (operand.kind != IR_ADDRESS || !operand.number)
        return node;
    pt_node *moved = pt_node_new(solver);
    pt_flow(solver, moved, node, (pt_span){operand.number, 0, 0});
    return moved;
}

static pt_node *local_address(pt_model *model, pt_context *context, const ir_object *object)
{
    pt_region *region = pt_region_new(model->solver);
    region->object = object;
    region->owner = context;
    return context->locals[model->local_indices[object->id]] = pt_address(model->solver, region);
}

pt_node *pt_node_of(pt_model *model, pt_context *context, ir_operand operand)
{
    pt_solver *solver = model->solver;
    if (operand.kind == IR_MEMORY) {
        pt_node *loaded = pt_node_new(solver);
        pt_transfer(model, pt_value_slot(loaded), pt_slot_of(model, context, operand));
        return loaded;
    }
    pt_node *node = pt_existing_node(model, context, operand);
    if (operand.kind == IR_VALUE && !node)
        node = context->values[operand.value->id] = pt_node_new(solver);
    if (operand.kind == IR_ADDRESS && !node)
        node = local_address(model, context, operand.object);
    return with_offset(solver, node, operand);
}

pt_slot pt_value_slot(pt_node *node)
{
    return (pt_slot){.node = node};
}

pt_slot pt_memory_slot(pt_node *pointer, pt_span span)
{
    return (pt_slot){pointer, true, span, span.size};
}

pt_slot pt_slot_of(pt_model *model, pt_context *context, ir_operand operand)
{
    if (operand.kind != IR_MEMORY)
        return pt_value_slot(operand.kind == IR_NONE ? NULL : pt_node_of(model, context, operand));
    const ir_ref *ref = operand.ref;
    pt_node *base =
        ref->base.kind == IR_INT ? pt_outside(model->solver) : pt_node_of(model, context, ref->base);
    return (pt_slot){base, true, pt_span_of(ref), ref->size};
}

static pt_span part_of(pt_slot slot, int64_t offset, int64_t size)
{
    return (pt_span){slot.span.offset + offset, slot.span.stride, slot.span.size - slot.bytes + size};
}

static void copy_memory(pt_solver *solver, pt_node *to, pt_span to_span, pt_node *from, pt_span from_span)
{
    pt_node *carried = pt_node_new(solver);
    pt_load(solver, carried, from, from_span);
    pt_store(solver, to, to_span, carried);
}

void pt_transfer(pt_model *model, pt_slot to, pt_slot from)
{
    pt_solver *solver = model->solver;
    if (!to.node || !from.node)
        return;
    if (!to.in_memory && !from.in_memory) {
        pt_flow(solver, to.node, from.node, PT_EXACT);
    } else if (!to.in_memory) {
        pt_load(solver, to.node, from.node, from.span);
    } else if (!from.in_memory) {
        pt_store(solver, to.node, to.span, from.node);
    } else if (to.bytes != from.bytes || to.bytes <= 0 || to.bytes > LARGEST_EXACT_COPY) {
        copy_memory(solver, to.node, to.span, from.node, from.span);
    } else {
        for (int64_t offset = 0; offset < to.bytes; offset += WORD) {
            const int64_t size = MIN(WORD, to.bytes - offset);
            copy_memory(solver, to.node, part_of(to, offset, size), from.node, part_of(from, offset, size));
        }
    }
}

void pt_expose(pt_model *model, pt_context *context, ir_operand operand)
{
    pt_flow(model->solver, pt_escaped(model->solver), pt_slot_of(model, context, operand).node, PT_EXACT);
}

/* Arithmetic on the bits of a pointer may lead anywhere in its object. */
static void constrain_arithmetic(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    pt_solver *solver = model->solver;
    const bool gives_pointer = stmt->dest.type.kind == IR_POINTER;
    if (stmt->op == IR_SUB && !gives_pointer && stmt->args.at[0].type.kind == IR_POINTER)
        return;
    pt_node *result =
        stmt->dest.kind == IR_VALUE ? pt_node_of(model, context, stmt->dest) : pt_node_new(solver);
    bool from_pointer = false;
    VEC_EACH(argument, stmt->args) {
        pt_node *node = stmt->op == IR_ADDRESS_OF ? pt_slot_of(model, context, argument).node
                                                  : pt_node_of(model, context, argument);
        const bool is_pointer = argument.type.kind == IR_POINTER || stmt->op == IR_ADDRESS_OF;
        pt_flow(solver, result, node, PT_ANYWHERE);
        if (is_pointer && !gives_pointer)
            pt_flow(solver, pt_escaped(solver), node, PT_EXACT);
        from_pointer |= is_pointer && argument.kind != IR_INT;
    }
    if (gives_pointer && !from_pointer)
        pt_flow(solver, result, pt_outside(solver), PT_EXACT);
    if (stmt->dest.kind == IR_MEMORY)
        pt_transfer(model, pt_slot_of(model, context, stmt->dest), pt_value_slot(result));
}

static void constrain_choice(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    const pt_slot result = pt_slot_of(model, context, stmt->dest);
    for (uint32_t i = stmt->op == IR_SELECT; i < stmt->args.count; i++)
        pt_transfer(model, result, pt_slot_of(model, context, stmt->args.at[i]));
}

static void constrain_opaque(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    VEC_EACH(argument, stmt->args)
        pt_expose(model, context, argument);
    if (stmt->dest.kind == IR_MEMORY)
        pt_expose(model, context, stmt->dest);
}

/* Following the bits of pointers through every number would only make warnings vaguer. */
static bool is_mere_number(const ir_stmt *stmt)
{
    const ir_type type = stmt->dest.type;
    if (stmt->dest.kind == IR_NONE || stmt->op == IR_CALL || type.kind == IR_POINTER || type.kind == IR_OTHER)
        return false;
    return type.kind == IR_FLOAT || type.bytes < WORD ||
           (stmt->op != IR_COPY && stmt->op != IR_CONVERT && stmt->op != IR_PHI);
}

static void spell(pt_model *model, pt_context *context, ir_operand number)
{
    if (number.kind == IR_VALUE && number.type.kind == IR_INTEGER)
        pt_expose(model, context, number);
}

static void spell_indices(pt_model *model, pt_context *context, ir_operand operand)
{
    if (operand.kind == IR_MEMORY)
        VEC_EACH(index, operand.ref->indices)
            spell(model, context, index.index);
}

/* A table, a branch or the library can turn a pointer's bits into other numbers, and those back again.
   So bits that get that far have escaped, and a stored number may be part of any pointer that has. */
static void constrain_spelling(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    const bool decides = stmt->op == IR_BRANCH || stmt->op == IR_SWITCH || stmt->op == IR_COMPARE ||
                         (stmt->op == IR_ADD && stmt->dest.type.kind == IR_POINTER);
    VEC_EACH(argument, stmt->args) {
        if (decides)
            spell(model, context, argument);
        spell_indices(model, context, argument);
    }
    spell_indices(model, context, stmt->dest);
    if (stmt->op == IR_COPY && stmt->dest.kind == IR_MEMORY && stmt->dest.type.kind == IR_INTEGER &&
        (stmt->args.at[0].kind != IR_INT || stmt->args.at[0].number))
        pt_transfer(model, pt_slot_of(model, context, stmt->dest), pt_value_slot(pt_outside(model->solver)));
}

static void constrain_stmt(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    ir_operand pointer;
    pt_span shift;
    if (!model->closed)
        constrain_spelling(model, context, stmt);
    if (pt_moves_pointer(stmt, &pointer, &shift)) {
        pt_flow(model->solver, pt_node_of(model, context, stmt->dest), pt_node_of(model, context, pointer),
                shift);
        return;
    }
    switch (stmt->op) {
    case IR_COPY:
    case IR_PHI:
    case IR_SELECT:
    case IR_MIN:
    case IR_MAX:
        constrain_choice(model, context, stmt);
        break;
    case IR_CALL:
        pt_constrain_call(model, context, stmt);
        break;
    case IR_OPAQUE:
        constrain_opaque(model, context, stmt);
        break;
    case IR_RETURN:
        if (stmt->args.count && !context->function->result_slot)
            pt_transfer(model, context->result, pt_slot_of(model, context, stmt->args.at[0]));
        break;
    case IR_COMPARE:
    case IR_CLOBBER:
    case IR_JUMP:
    case IR_BRANCH:
    case IR_SWITCH:
        break;
    default:
        constrain_arithmetic(model, context, stmt);
    }
}

static void constrain_context(pt_model *model, pt_context *context)
{
    VEC_EACH(stmt, context->function->stmts)
        if (!model->closed || !is_mere_number(stmt))
            constrain_stmt(model, context, stmt);
    /* An asm may define several. */
    VEC_EACH(value, context->function->values)
        if (value->definition && value->definition->op == IR_OPAQUE)
            pt_flow(model->solver, pt_node_of(model, context, ir_use(value)), pt_outside(model->solver),
                    PT_EXACT);
}

pt_context *pt_context_new(pt_model *model, ir_function *function)
{
    pt_function *facts = &model->functions[function->id];
    pt_context *context = ARENA_NEW(model->memory, pt_context);
    context->id = model->contexts.count;
    context->function = function;
    context->values = ARENA_ARRAY(model->memory, pt_node *, function->values.count);
    context->locals = ARENA_ARRAY(model->memory, pt_node *, facts->local_count);
    context->result = pt_value_slot(pt_node_new(model->solver));
    if (function->result.kind == IR_OTHER && function->result.bytes)
        context->result = pt_memory_slot(pt_address(model->solver, pt_region_new(model->solver)),
                                         (pt_span){0, 0, function->result.bytes});
    VEC_PUSH(model->memory, facts->contexts, context);
    VEC_PUSH(model->memory, model->contexts, context);
    return context;
}

static bool settle(pt_model *model)
{
    while (pt_solve(model->solver)) {
        if (model->constrained == model->contexts.count)
            return true;
        constrain_context(model, model->contexts.at[model->constrained++]);
    }
    return false;
}

static void note_escaped_function(pt_place *place, void *model)
{
    if (place->region->function)
        pt_enter_from_outside(model, place->region->function);
}

static void add_global(pt_model *model, const ir_object *object)
{
    pt_solver *solver = model->solver;
    pt_region *region = pt_region_new(solver);
    region->object = object;
    region->is_read_only = object->is_constant && object->storage != IR_IMPORTED && !object->may_be_aliased;
    pt_node *address = model->globals[object->id] = pt_address(solver, region);
    if (object->storage != IR_STATIC || object->may_be_aliased)
        pt_flow(solver, pt_escaped(solver), address, PT_EXACT);
    if (object->may_be_aliased)
        pt_flow(solver, address, pt_outside(solver), PT_EXACT);
}

static void add_objects(pt_model *model)
{
    pt_solver *solver = model->solver;
    VEC_EACH(function, model->unit->functions) {
        pt_region *region = pt_region_new(solver);
        region->function = function;
        region->is_read_only = true;
        model->functions[function->id].address = pt_address(solver, region);
    }
    VEC_EACH(object, model->unit->objects) {
        if (object->storage == IR_LOCAL)
            model->local_indices[object->id] = model->functions[object->function->id].local_count++;
        else
            add_global(model, object);
    }
    VEC_EACH(object, model->unit->objects)
        if (object->storage != IR_LOCAL)
            VEC_EACH(address, object->initial_addresses)
                pt_initialise(solver, pt_places_of(model->globals[object->id]).at[0]->region,
                              with_offset(solver, pt_constant_node(model, address), address));
}

static void add_library_objects(pt_model *model)
{
    pt_solver *solver = model->solver;
    pt_region *holder = pt_region_new(solver);
    pt_region *table = pt_region_new(solver);
    holder->is_read_only = table->is_read_only = true;
    pt_initialise(solver, holder, pt_address(solver, table));
    model->table_address = pt_address(solver, holder);
    model->errno_address = pt_address(solver, pt_region_new(solver));
    pt_flow(solver, pt_escaped(solver), model->table_address, PT_EXACT);
    pt_flow(solver, pt_escaped(solver), model->errno_address, PT_EXACT);
}

/* main goes first, so that its calls are the first to get contexts. */
static bool enter_functions(pt_model *model)
{
    VEC_EACH(function, model->unit->functions)
        if (pt_is_main(function))
            pt_enter_from_outside(model, function);
    if (model->closed && model->contexts.count)
        return settle(model);
    settle(model);
    VEC_EACH(function, model->unit->functions)
        if (function->traits & IR_VISIBLE || function->replaceable)
            pt_enter_from_outside(model, function);
    settle(model);
    /* Questions may be asked about a function that nothing seems to call. */
    VEC_EACH(function, model->unit->functions)
        if (!model->functions[function->id].contexts.count)
            pt_enter_from_outside(model, function);
    return settle(model);
}

pt_model *pt_model_new(ir_unit *unit, const pt_closed_world *closed)
{
    int64_t stmts = 0;
    VEC_EACH(function, unit->functions)
        stmts += function->stmts.count;

    pt_model *model = ARENA_NEW(unit->memory, pt_model);
    model->unit = unit;
    model->memory = unit->memory;
    model->closed = closed;
    model->solver = pt_solver_new(unit->memory, BASE_STEPS + STEPS_PER_STMT * (uint64_t)stmts, !closed);
    model->functions = ARENA_ARRAY(unit->memory, pt_function, unit->functions.count);
    model->globals = ARENA_ARRAY(unit->memory, pt_node *, unit->objects.count);
    model->local_indices = ARENA_ARRAY(unit->memory, uint32_t, unit->objects.count);
    model->spare_stmts = MIN(BASE_SPARE_STMTS + SPARE_STMTS_PER_STMT * stmts, MOST_SPARE_STMTS);
    model->spare_wrapper_stmts = model->spare_stmts;
    add_objects(model);
    add_library_objects(model);
    if (!closed)
        pt_watch(model->solver, pt_escaped(model->solver), note_escaped_function, model);
    return enter_functions(model) ? model : NULL;
}
