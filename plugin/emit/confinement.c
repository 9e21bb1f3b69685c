#include "emit/confinement.h"

#include "ir/query.h"

/* The guard page below a stack would not stop a longer array from reaching other memory. */
enum { LONGEST_STACK_ARRAY = 1 << 20 };

static int64_t bounds_field(confinement check, size_t field)
{
    return TASK_FIELD(bounds) + (int64_t)(check.slot * sizeof(par_bounds) + field);
}

static void store_bounds(writer *out, confinement check, ir_operand size)
{
    draft_store(out->block, out->task, bounds_field(check, offsetof(par_bounds, low)), check.within.pointer);
    draft_store(out->block, out->task, bounds_field(check, offsetof(par_bounds, size)),
                write_word(out, IR_CONVERT, size, NO_OPERAND));
}

void write_bounds_of_locals(writer *out)
{
    VEC_EACH(check, out->owner->site->confinements)
        if (check.kind == CONFINED_TO_CALLERS_VARIABLE && check.within.context == out->context)
            store_bounds(out, check, word(check.within.pointer.object->size));
}

void write_bounds_of_result(writer *out, const ir_stmt *stmt)
{
    uint64_t filled = 0;
    VEC_EACH(check, out->owner->site->confinements) {
        if ((check.kind != CONFINED_TO_STACK_ARRAY && check.kind != CONFINED_TO_NEW_BLOCK) ||
            check.within.context != out->context || check.within.pointer.value->definition != stmt ||
            (filled >> check.slot & 1))
            continue;
        filled |= UINT64_C(1) << check.slot;
        if (check.kind == CONFINED_TO_STACK_ARRAY)
            store_bounds(out, check, stmt->args.at[0]);
        else
            CALL_RUNTIME(out, confine, NO_TYPE, out->task, word(check.slot),
                         write_word(out, IR_CONVERT, stmt->dest, NO_OPERAND), word(0));
    }
}

static ir_operand load_bound(writer *out, confinement check, size_t field)
{
    ir_operand loaded = draft_load(out->block, word_type(), out->task, bounds_field(check, field));
    draft_classify(draft_last(out->block), 0, BOUNDS_CLASS);
    return loaded;
}

static void write_confinement(writer *out, confinement check)
{
    const ir_stmt *stmt = check.at.stmt;
    bool is_own = check.kind == CONFINED_TO_OWN_VARIABLE;
    ir_operand address =
        check.touch ? stmt->args.at[check.touch->argument] : draft_address_of(out->block, stmt->dest.ref);
    ir_operand size =
        check.touch ? write_extent(out, check.touch, stmt->args.at) : word(stmt->dest.ref->size);
    ir_operand low = is_own ? check.within.pointer : load_bound(out, check, offsetof(par_bounds, low));
    ir_operand room =
        is_own ? word(check.within.pointer.object->size) : load_bound(out, check, offsetof(par_bounds, size));
    draft_block *inside = write_label(out);
    write_if_inside(out, address, size, low, room, inside);
    write_if(out, size, IR_EQ, word(0), DRAFT_UNLIKELY, inside);
    if (check.kind == CONFINED_TO_BLOCK)
        CALL_RUNTIME(out, confine, NO_TYPE, out->task, word(check.slot),
                     write_word(out, IR_CONVERT, address, NO_OPERAND), size);
    draft_jump(out->block, check.kind == CONFINED_TO_BLOCK ? inside : write_bail_label(out));
    out->block = inside;
}

void write_confinements(writer *out, const ir_stmt *stmt)
{
    VEC_EACH(check, out->owner->site->confinements) {
        if (check.at.context != out->context || check.at.stmt != stmt)
            continue;
        if (check.kind == CONFINED_IN_LENGTH)
            write_if(out, write_word(out, IR_CONVERT, stmt->args.at[0], NO_OPERAND), IR_GT,
                     word(LONGEST_STACK_ARRAY), DRAFT_UNLIKELY, write_bail_label(out));
        else
            write_confinement(out, check);
    }
}
