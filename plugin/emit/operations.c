#include "emit/operations.h"

#include "ir/query.h"

#define FIELD(name) ((int64_t)offsetof(par_operation, name))

static ir_operand address_of(ir_function *function)
{
    return function ? (ir_operand){.kind = IR_FUNCTION, .type = ir_pointer_type(), .function = function}
                    : null_pointer();
}

void write_operation_call(writer *out, const ir_stmt *call, relation on)
{
    ir_function *callee = ir_callee(call);
    ir_operation declared = callee->operation;
    ir_operand made = ir_address(draft_local(out->function, "par_operation", sizeof(par_operation)), 0);
    ir_operand value = word(declared.constant);
    VEC_EACH(argument, call->args) {
        ir_operand passed = write_word(out, IR_CONVERT, argument, NO_OPERAND);
        draft_store(out->block, made, FIELD(arguments) + argument_index * (int64_t)sizeof(int64_t), passed);
        value = declared.kind == IR_SETS_ARGUMENT ? passed : value;
    }
    uint32_t unused_bits = on.look_up ? 64 - 8 * on.look_up->result.bytes : 0;
    ir_type small = ir_integer_type(32, false);
    draft_store(out->block, made, FIELD(look_up), address_of(on.look_up));
    draft_store(out->block, made, FIELD(set), address_of(declared.kind == IR_LOOKS_UP ? NULL : callee));
    draft_store(out->block, made, FIELD(value), value);
    draft_store(out->block, made, FIELD(mask), word((int64_t)(UINT64_MAX >> unused_bits)));
    draft_store(out->block, made, FIELD(relation), ir_int(small, on.number));
    draft_store(out->block, made, FIELD(key_count), ir_int(small, on.key_count));
    ir_operand result = CALL_RUNTIME(out, operate, word_type(), made);
    if (ir_result(call))
        draft_assign(out->block, ir_result(call), result);
}
