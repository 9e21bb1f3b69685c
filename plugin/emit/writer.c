#include "emit/writer.h"

#include "ir/query.h"

ir_type word_type(void)
{
    return ir_integer_type(64, false);
}

ir_operand word(int64_t number)
{
    return ir_int(word_type(), number);
}

ir_operand null_pointer(void)
{
    return ir_int(ir_pointer_type(), 0);
}

uint32_t slot_size(int64_t bytes)
{
    return (uint32_t)((bytes + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t));
}

writer writer_new(site_writer *owner, draft_function *function, frame *context)
{
    return (writer){
        .owner = owner, .function = function, .block = draft_block_new(function), .context = context};
}

draft_block *write_label(writer *out)
{
    return draft_block_new(out->function);
}

void write_at(writer *out, draft_block *label)
{
    draft_jump(out->block, label);
    out->block = label;
}

void write_if(writer *out, ir_operand a, ir_relation relation, ir_operand b, draft_odds odds,
              draft_block *target)
{
    draft_block *otherwise = write_label(out);
    draft_branch(out->block, a, relation, b, odds, target, otherwise);
    out->block = otherwise;
}

void write_if_inside(writer *out, ir_operand address, ir_operand size, ir_operand low, ir_operand room,
                     draft_block *target)
{
    ir_operand spare = write_word(out, IR_SUB, size, word(1));
    ir_operand starts = write_word(out, IR_SUB, write_word(out, IR_MAX, room, spare), spare);
    write_if(out, write_word(out, IR_SUB, address, low), IR_LT, starts, DRAFT_LIKELY, target);
}

ir_operand write_extent(writer *out, const library_access *touch, const ir_operand *arguments)
{
    if (touch->extent == EXTENT_FIXED)
        return word(touch->bytes);
    return write_word(out, IR_MUL, arguments[touch->size],
                      touch->count >= 0 ? arguments[touch->count] : word(1));
}

void write_field_load(writer *out, ir_value **variable, int64_t offset)
{
    if (!*variable)
        *variable = draft_variable(out->function, word_type());
    draft_assign(out->block, *variable, draft_load(out->block, word_type(), out->task, offset));
}

ir_value *write_variable(writer *out, ir_operand initial)
{
    ir_value *variable = draft_variable(out->function, initial.type);
    draft_assign(out->block, variable, initial);
    return variable;
}

ir_operand write_word(writer *out, ir_op op, ir_operand a, ir_operand b)
{
    return draft_compute(out->block, op, word_type(), a, b);
}

ir_operand write_wrapping(writer *out, ir_op op, ir_operand a, ir_operand b)
{
    if (a.type.kind == IR_FLOAT)
        return draft_compute(out->block, op, a.type, a, b);
    bool is_ordering = op == IR_MIN || op == IR_MAX;
    return draft_compute(out->block, op, ir_integer_type(a.type.bits, is_ordering && a.type.is_signed), a, b);
}

ir_operand write_displaced(writer *out, ir_operand pointer, ir_operand bytes)
{
    return draft_compute(out->block, IR_CONVERT, pointer.type, write_word(out, IR_ADD, pointer, bytes),
                         NO_OPERAND);
}

ir_operand write_runtime_call(writer *out, size_t entry, ir_type result, const ir_operand *arguments,
                              size_t count)
{
    bool only_notes = entry == RUNTIME_ENTRY(leave) || entry == RUNTIME_ENTRY(release);
    uint32_t traits = entry == RUNTIME_ENTRY(bail) ? DRAFT_NO_RETURN : only_notes ? DRAFT_KEEPS_NOTHING : 0;
    return draft_call(out->block, runtime_entry(out->owner->link, out->block, entry), result, arguments,
                      count, traits);
}

void write_countdown(writer *out, ir_operand address, int64_t offset, draft_block *skipped)
{
    ir_type count = ir_integer_type(64, true);
    ir_operand left = draft_load(out->block, count, address, offset);
    left = draft_compute(out->block, IR_SUB, count, left, ir_int(count, 1));
    draft_store(out->block, address, offset, left);
    write_if(out, left, IR_GE, ir_int(count, 0), DRAFT_LIKELY, skipped);
}

draft_block *write_bail_label(writer *out)
{
    if (!out->bail) {
        writer cold = *out;
        cold.block = out->bail = write_label(out);
        write_runtime_call(&cold, RUNTIME_ENTRY(bail), NO_TYPE, NULL, 0);
        draft_unreachable(cold.block);
    }
    return out->bail;
}

typedef struct {
    const writer *out;
    bool (*wanted)(const writer *, const ir_stmt *);
} phi_choice;

static bool is_chosen(const ir_stmt *phi, const void *context)
{
    const phi_choice *choice = context;
    return choice->wanted(choice->out, phi);
}

void write_phi_moves(writer *out, const ir_edge *edge, bool (*wanted)(const writer *, const ir_stmt *))
{
    draft_move_phis(out->block, edge, wanted ? is_chosen : NULL, &(phi_choice){out, wanted});
}

void write_terminator(writer *out, const ir_stmt *terminator, draft_block **targets)
{
    if (!draft_copy_terminator(out->block, terminator, targets))
        draft_jump(out->block, write_bail_label(out));
}
