#include "ir/build.h"

ir_unit *ir_unit_new(const char *file)
{
    arena *memory = arena_new();
    ir_unit *unit = ARENA_NEW(memory, ir_unit);
    unit->memory = memory;
    unit->file = arena_printf(memory, "%s", file);
    return unit;
}

ir_function *ir_function_new(ir_unit *unit)
{
    ir_function *function = ARENA_NEW(unit->memory, ir_function);
    function->id = unit->functions.count;
    function->unit = unit;
    VEC_PUSH(unit->memory, unit->functions, function);
    return function;
}

ir_object *ir_object_new(ir_unit *unit, ir_function *owner)
{
    ir_object *object = ARENA_NEW(unit->memory, ir_object);
    object->id = unit->objects.count;
    object->storage = owner ? IR_LOCAL : IR_STATIC;
    object->size = IR_UNKNOWN_SIZE;
    object->function = owner;
    object->parameter = -1;
    VEC_PUSH(unit->memory, unit->objects, object);
    if (owner)
        VEC_PUSH(unit->memory, owner->locals, object);
    return object;
}

ir_value *ir_value_new(ir_function *function, ir_type type)
{
    ir_value *value = ARENA_NEW(function->unit->memory, ir_value);
    value->type = type;
    value->function = function;
    value->parameter = -1;
    return value;
}

ir_block *ir_block_new(ir_function *function)
{
    ir_block *block = ARENA_NEW(function->unit->memory, ir_block);
    block->id = function->blocks.count;
    block->function = function;
    block->count = -1;
    VEC_PUSH(function->unit->memory, function->blocks, block);
    return block;
}

ir_edge *ir_connect(ir_block *from, ir_block *to, ir_edge_kind kind)
{
    arena *memory = from->function->unit->memory;
    ir_edge *edge = ARENA_NEW(memory, ir_edge);
    *edge = (ir_edge){.from = from, .to = to, .kind = kind};
    VEC_PUSH(memory, from->successors, edge);
    VEC_PUSH(memory, to->predecessors, edge);
    return edge;
}

ir_stmt *ir_append(ir_block *block, ir_op op)
{
    arena *memory = block->function->unit->memory;
    ir_stmt *stmt = ARENA_NEW(memory, ir_stmt);
    stmt->op = op;
    stmt->block = block;
    VEC_PUSH(memory, block->stmts, stmt);
    return stmt;
}
