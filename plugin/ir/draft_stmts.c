/* The statements of a draft. */
#include "ir/draft_parts.h"
#include "ir/query.h"

#include <assert.h>

static arena *memory_of(const draft_block *block)
{
    return block->owner->code->memory;
}

static draft_stmt *add_stmt(draft_block *block, draft_stmt_kind kind, const ir_operand *operands,
                            size_t count)
{
    draft_stmt *stmt = ARENA_NEW(memory_of(block), draft_stmt);
    stmt->kind = kind;
    stmt->block = block;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(memory_of(block), stmt->operands, operands[i]);
    VEC_PUSH(memory_of(block), block->stmts, stmt);
    return stmt;
}

static ir_operand give_result(draft_stmt *stmt, ir_type type)
{
    stmt->result = draft_variable(stmt->block->owner, type);
    return ir_use(stmt->result);
}

draft_stmt *draft_copy(draft_block *block, const ir_stmt *original)
{
    assert(original->op != IR_PHI && original->op < IR_JUMP);
    assert(original->block->function == block->owner->source);
    draft_stmt *copy = add_stmt(block, DRAFT_COPY, NULL, 0);
    copy->original = original;
    return copy;
}

void draft_displace(draft_stmt *copy, int position, ir_operand bytes)
{
    assert((position == DRAFT_DEST ? copy->original->dest : copy->original->args.at[position]).kind ==
           IR_MEMORY);
    VEC_PUSH(memory_of(copy->block), copy->displacements, (draft_change){position, bytes});
}

draft_stmt *draft_last(draft_block *block)
{
    return VEC_LAST(block->stmts);
}

void draft_classify(draft_stmt *copy, int position, uint16_t alias_class)
{
    draft_change change = {position, ir_int(ir_integer_type(16, false), alias_class)};
    VEC_PUSH(copy->block->owner->code->memory, copy->classes, change);
}

void draft_replace_argument(draft_stmt *copy, int position, ir_operand argument)
{
    assert(position >= 0 && (uint32_t)position < copy->original->args.count);
    VEC_PUSH(memory_of(copy->block), copy->replacements, (draft_change){position, argument});
}

void draft_append_argument(draft_stmt *copy, ir_operand argument)
{
    assert(copy->original->op == IR_CALL);
    VEC_PUSH(memory_of(copy->block), copy->operands, argument);
}

void draft_replace_callee(draft_stmt *copy, ir_operand callee)
{
    assert(copy->original->op == IR_CALL);
    copy->callee = callee;
}

void draft_assign(draft_block *block, ir_value *variable, ir_operand source)
{
    assert(source.kind != IR_MEMORY && source.kind != IR_NONE);
    draft_stmt *stmt = add_stmt(block, DRAFT_COMPUTE, &source, 1);
    stmt->op = IR_CONVERT;
    stmt->result = variable;
}

ir_operand draft_compute(draft_block *block, ir_op op, ir_type type, ir_operand a, ir_operand b)
{
    assert(op >= IR_CONVERT && op <= IR_SHR);
    draft_stmt *stmt = add_stmt(block, DRAFT_COMPUTE, (ir_operand[]){a, b}, b.kind == IR_NONE ? 1 : 2);
    stmt->op = op;
    return give_result(stmt, type);
}

ir_operand draft_address_of(draft_block *block, const ir_ref *ref)
{
    ir_type size = ir_integer_type(64, false);
    ir_operand offset = ir_int(size, ref->offset);
    VEC_EACH(index, ref->indices) {
        ir_operand step = draft_compute(block, IR_SUB, size, index.index, ir_int(size, index.first));
        step = draft_compute(block, IR_MUL, size, step, ir_int(size, index.scale));
        if (index.scale_by.kind != IR_NONE)
            step = draft_compute(block, IR_MUL, size, step, index.scale_by);
        offset = draft_compute(block, IR_ADD, size, offset, step);
    }
    return draft_compute(block, IR_ADD, ir_pointer_type(), ref->base, offset);
}

ir_operand draft_load(draft_block *block, ir_type type, ir_operand address, int64_t offset)
{
    draft_stmt *stmt = add_stmt(block, DRAFT_LOAD, &address, 1);
    stmt->number = offset;
    return give_result(stmt, type);
}

void draft_store(draft_block *block, ir_operand address, int64_t offset, ir_operand value)
{
    add_stmt(block, DRAFT_STORE, (ir_operand[]){address, value}, 2)->number = offset;
}

void draft_copy_bytes(draft_block *block, ir_operand to, ir_operand from, int64_t size)
{
    if (size > 0)
        add_stmt(block, DRAFT_COPY_BYTES, (ir_operand[]){to, from}, 2)->number = size;
}

void draft_publish(draft_block *block, ir_operand address, ir_operand pointer)
{
    add_stmt(block, DRAFT_PUBLISH, (ir_operand[]){address, pointer}, 2);
}

ir_operand draft_acquire(draft_block *block, ir_operand address)
{
    return give_result(add_stmt(block, DRAFT_ACQUIRE, &address, 1), ir_pointer_type());
}

ir_operand draft_call(draft_block *block, ir_operand callee, ir_type result, const ir_operand *arguments,
                      size_t count, uint32_t traits)
{
    draft_stmt *stmt = add_stmt(block, DRAFT_CALL, arguments, count);
    stmt->callee = callee;
    stmt->traits = traits;
    return result.kind == IR_VOID ? (ir_operand){.kind = IR_NONE} : give_result(stmt, result);
}
