/* The functions and data of a draft. */
#include "ir/draft_parts.h"
#include "ir/query.h"

#include <assert.h>
#include <string.h>

draft *draft_new(ir_unit *unit)
{
    draft *code = ARENA_NEW(unit->memory, draft);
    code->unit = unit;
    code->memory = unit->memory;
    return code;
}

static const char *kept(draft *code, const char *text)
{
    return arena_printf(code->memory, "%s", text);
}

static ir_function new_handle(draft *code, const char *symbol, ir_type result)
{
    const char *name = kept(code, symbol);
    return (ir_function){.id = DRAFT_ID,
                         .name = name,
                         .symbol = name,
                         .traits = IR_NO_THROW,
                         .unit = code->unit,
                         .result = result};
}

static draft_function *add_function(draft *code, draft_function_kind kind, ir_function *source)
{
    draft_function *function = ARENA_NEW(code->memory, draft_function);
    *function = (draft_function){.kind = kind, .code = code, .source = source, .handle = source};
    VEC_PUSH(code->memory, code->functions, function);
    return function;
}

static draft_function *named(draft_function *function, const char *symbol, ir_type result)
{
    function->handle = ARENA_NEW(function->code->memory, ir_function);
    *function->handle = new_handle(function->code, symbol, result);
    return function;
}

draft_function *draft_outline(draft *code, ir_function *source, const char *suffix, ir_type result)
{
    return named(add_function(code, DRAFT_OUTLINE, source), suffix, result);
}

draft_function *draft_clone(draft *code, ir_function *source, const char *suffix)
{
    return named(add_function(code, DRAFT_CLONE, source), suffix, source->result);
}

void draft_inline(draft_function *clone)
{
    clone->is_inlined = true;
}

draft_function *draft_helper(draft *code, const char *name, ir_type result, bool is_cold)
{
    draft_function *helper = named(add_function(code, DRAFT_HELPER, NULL), name, result);
    helper->is_cold = is_cold;
    return helper;
}

draft_function *draft_constructor(draft *code, const char *name)
{
    draft_function *helper = draft_helper(code, name, (ir_type){.kind = IR_VOID}, true);
    helper->is_constructor = true;
    return helper;
}

draft_function *draft_edit(draft *code, ir_function *function)
{
    VEC_EACH(known, code->functions)
        if (known->kind == DRAFT_EDIT && known->source == function)
            return known;
    return add_function(code, DRAFT_EDIT, function);
}

ir_value *draft_variable(draft_function *function, ir_type type)
{
    assert(type.kind != IR_VOID);
    ir_value *variable = ARENA_NEW(function->code->memory, ir_value);
    *variable = (ir_value){.id = DRAFT_ID, .type = type, .function = function->handle, .parameter = -1};
    return variable;
}

ir_value *draft_parameter(draft_function *function, ir_type type)
{
    assert(function->kind != DRAFT_EDIT);
    ir_value *parameter = draft_variable(function, type);
    VEC_PUSH(function->code->memory, function->parameters, parameter);
    return parameter;
}

static ir_object new_object(draft *code, const char *name, ir_storage storage, int64_t size)
{
    return (ir_object){.id = DRAFT_ID,
                       .name = kept(code, name),
                       .storage = storage,
                       .size = size,
                       .parameter = -1,
                       .address_taken = true};
}

ir_object *draft_local(draft_function *function, const char *name, int64_t size)
{
    ir_object *local = ARENA_NEW(function->code->memory, ir_object);
    *local = new_object(function->code, name, IR_LOCAL, size);
    local->function = function->handle;
    return local;
}

void draft_share(draft_function *function, ir_object *object, ir_value *address)
{
    assert(function->kind != DRAFT_EDIT && object->storage == IR_LOCAL);
    VEC_PUSH(function->code->memory, function->shared, (draft_sharing){object, address});
}

ir_operand draft_function_address(draft_function *function)
{
    return ir_function_address(function->handle);
}

ir_operand draft_external(draft *code, const char *symbol, bool weak)
{
    VEC_EACH(known, code->imports)
        if (strcmp(known->handle.symbol, symbol) == 0) {
            known->is_weak &= weak;
            return ir_function_address(&known->handle);
        }
    draft_import *import = ARENA_NEW(code->memory, draft_import);
    *import = (draft_import){new_handle(code, symbol, ir_pointer_type()), weak};
    VEC_PUSH(code->memory, code->imports, import);
    return ir_function_address(&import->handle);
}

static draft_datum *add_datum(draft *code, draft_linkage linkage, ir_object object)
{
    draft_datum *datum = ARENA_NEW(code->memory, draft_datum);
    *datum = (draft_datum){.object = object, .linkage = linkage};
    VEC_PUSH(code->memory, code->data, datum);
    return datum;
}

ir_object *draft_data(draft *code, const char *name, const void *bytes, size_t size)
{
    draft_datum *datum =
        add_datum(code, DRAFT_PRIVATE_DATA, new_object(code, name, IR_STATIC, (int64_t)size));
    if (bytes)
        datum->bytes = memcpy(arena_alloc(code->memory, size + sizeof(uint64_t)), bytes, size);
    return &datum->object;
}

ir_object *draft_common_data(draft *code, const char *symbol, size_t size)
{
    return &add_datum(code, DRAFT_COMMON_DATA, new_object(code, symbol, IR_EXPORTED, (int64_t)size))->object;
}

ir_object *draft_weak_data(draft *code, const char *symbol)
{
    return &add_datum(code, DRAFT_WEAK_DATA, new_object(code, symbol, IR_IMPORTED, IR_UNKNOWN_SIZE))->object;
}

ir_operand draft_string(draft *code, const char *text)
{
    ir_object *literal = ARENA_NEW(code->memory, ir_object);
    *literal = new_object(code, text, IR_STATIC, (int64_t)strlen(text) + 1);
    literal->text = literal->name;
    literal->is_constant = true;
    return ir_address(literal, 0);
}

void draft_relocate(draft *code, ir_object *data, size_t offset, ir_operand address)
{
    assert(data->id == DRAFT_ID && data->storage == IR_STATIC && !data->text);
    assert(offset % sizeof(void *) == 0 && offset < (size_t)data->size);
    assert(address.kind == IR_ADDRESS || address.kind == IR_FUNCTION);
    draft_datum *datum = (draft_datum *)data;
    VEC_PUSH(code->memory, datum->relocations, (draft_relocation){offset, address});
}
