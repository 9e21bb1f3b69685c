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

/* In variables, which GCC keeps in registers whatever a loop stores. */
static void load_bounds(writer *out, confinement check)
{
    window_variables *held = &out->bounds[check.slot];
    write_field_load(out, &held->low, bounds_field(check, offsetof(par_bounds, low)));
    write_field_load(out, &held->size, bounds_field(check, offsetof(par_bounds, size)));
}

void write_bounds_on_entry(writer *out)
{
    VEC_EACH(check, out->owner->site->confinements) {
        if (check.kind == CONFINED_TO_CALLERS_VARIABLE && check.within.context == out->context)
            store_bounds(out, check, word(check.within.pointer.object->size));
        if (check.kind >= CONFINED_TO_CALLERS_VARIABLE && check.at.context == out->context)
            load_bounds(out, check);
    }
}

ir_operand write_task_with_own_bounds(writer *out, ir_operand task)
{
    ir_operand own = ir_address(draft_local(out->function, "task", sizeof(par_task)), 0);
    draft_copy_bytes(out->block, own, task, TASK_FIELD(bounds));
    for (int64_t offset = TASK_FIELD(bounds); offset < (int64_t)sizeof(par_task); offset += sizeof(int64_t))
        draft_store(out->block, own, offset, word(0));
    return own;
}

void write_bounds_of_result(writer *out, const ir_stmt *stmt)
{
    uint64_t filled = 0;
    VEC_EACH(check, out->owner->site->confinements) {
        /* A call may have freed the block that was found last. */
        if (check.kind == CONFINED_TO_BLOCK && check.at.context == out->context && stmt->op == IR_CALL)
            load_bounds(out, check);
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
        load_bounds(out, check);
    }
}

static void write_confinement(writer *out, confinement check, ir_operand address)
{
    const ir_stmt *stmt = check.at.stmt;
    bool is_own = check.kind == CONFINED_TO_OWN_VARIABLE;
    ir_operand size =
        check.touch ? write_extent(out, check.touch, stmt->args.at) : word(stmt->dest.ref->size);
    window_variables held = out->bounds[check.slot];
    ir_operand low = is_own ? check.within.pointer : ir_use(held.low);
    ir_operand room = is_own ? word(check.within.pointer.object->size) : ir_use(held.size);
    draft_block *inside = write_label(out);
    write_if_inside(out, address, size, low, room, inside);
    write_if(out, size, IR_EQ, word(0), DRAFT_UNLIKELY, inside);
    if (check.kind == CONFINED_TO_BLOCK) {
        CALL_RUNTIME(out, confine, NO_TYPE, out->task, word(check.slot),
                     write_word(out, IR_CONVERT, address, NO_OPERAND), size);
        load_bounds(out, check);
    }
    draft_jump(out->block, check.kind == CONFINED_TO_BLOCK ? inside : write_bail_label(out));
    out->block = inside;
}

void write_confinements(writer *out, const ir_stmt *stmt)
{
    VEC_EACH(check, out->owner->site->confinements) {
        if (check.at.context != out->context || check.at.stmt != stmt || check.hoisted)
            continue;
        if (check.kind == CONFINED_IN_LENGTH)
            write_if(out, write_word(out, IR_CONVERT, stmt->args.at[0], NO_OPERAND), IR_GT,
                     word(LONGEST_STACK_ARRAY), DRAFT_UNLIKELY, write_bail_label(out));
        else
            write_confinement(out, check,
                              check.touch ? stmt->args.at[check.touch->argument]
                                          : draft_address_of(out->block, stmt->dest.ref));
    }
}

/* Both ends must be in one object. */
void write_swept_confinement(writer *out, confinement check, const ir_operand ends[static 2])
{
    write_confinement(out, check, ends[0]);
    check.kind = check.kind == CONFINED_TO_BLOCK ? CONFINED_TO_NEW_BLOCK : check.kind;
    write_confinement(out, check, ends[1]);
}
