/* checkpoint: saves a loop's state, and resumes from it.

       entry:  if (restore()) resume the loop with the saved scalars
       latch:  if (++count == every) { count = 0; save(); }
       exits:  remove the file */
#include "rules/checkpoint/state.h"

#include "ir/query.h"
#include "support/support.h"

#include <glib.h>
#include <string.h>

typedef struct {
    action_site *site;
    const application *applied;
    const ir_loop *loop;
    loop_state state;
    ir_value *count;
    ir_operand scalars; /* the address of a slot for each */
    ir_operand table, path;
} saver;

static const ir_type no_result = {.kind = IR_VOID};

static ir_operand wide(int64_t number)
{
    return ir_int(ir_integer_type(64, true), number);
}

/* What an operand is once the loop has come to its header along this edge. */
static ir_operand along(const ir_edge *edge, ir_operand operand)
{
    const ir_stmt *phi = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    return phi && phi->op == IR_PHI && phi->block == edge->to ? ir_phi_argument(phi, edge) : operand;
}

static void describe_piece(const saver *out, draft_block *block, uint32_t index, ir_operand address,
                           ir_operand size)
{
    int64_t start = (int64_t)(index * sizeof(par_piece));
    draft_store(block, out->table, start + (int64_t)offsetof(par_piece, address), address);
    draft_store(block, out->table, start + (int64_t)offsetof(par_piece, size), size);
}

static ir_operand size_of(draft_block *block, const ir_edge *edge, piece saved)
{
    ir_operand size = wide(saved.factors.count ? 1 : saved.size);
    VEC_EACH(each, saved.factors) {
        ir_operand number = along(edge, each.operand);
        if (each.bytes)
            number = draft_load(block, ir_integer_type((uint16_t)(each.bytes * 8), true), number, 0);
        size = draft_compute(block, IR_MUL, size.type, size, number);
    }
    return saved.factors.count ? draft_compute(block, IR_MAX, size.type, size, wide(0)) : size;
}

/* Names and types only, so that a file outlives a rebuild. */
static const char *layout_of(const saver *out)
{
    GString *layout = g_string_new(out->applied->subject->function->name);
    VEC_EACH(phi, out->state.scalars)
        g_string_append_printf(layout, " %s:%u.%u", phi->dest.value->name ? phi->dest.value->name : "",
                               phi->dest.type.kind, phi->dest.type.bits);
    VEC_EACH(saved, out->state.pieces)
        g_string_append_printf(layout, " %s", saved.name);
    return arena_own(out->site->memory, g_string_free(layout, false), g_free);
}

/* Saves or restores. */
static ir_operand transfer(const saver *out, draft_block *block, const ir_edge *edge, size_t entry,
                           ir_type result)
{
    describe_piece(out, block, 0, out->scalars, wide(out->scalars.object->size));
    VEC_EACH(saved, out->state.pieces) {
        ir_operand address = along(edge, saved.base);
        address = saved.is_indirect
                      ? draft_load(block, ir_pointer_type(), address, 0)
                      : draft_compute(block, IR_ADD, ir_pointer_type(), address, wide(saved.offset));
        describe_piece(out, block, saved_index + 1, address, size_of(block, edge, saved));
    }
    ir_operand arguments[] = {out->path, draft_string(out->site->code, layout_of(out)), out->table,
                              wide(out->state.pieces.count + 1)};
    return support_call(out->site, block, entry, result, arguments, G_N_ELEMENTS(arguments));
}

static void write_restore(const saver *out)
{
    draft_function *edit = action_edit(out->site, out->applied->subject);
    draft_detour entry = draft_divert_edge(edit, out->loop->entry);
    draft_block *resume = draft_block_new(edit);
    for (int64_t offset = 0; offset < out->scalars.object->size; offset += (int64_t)sizeof(int64_t))
        draft_store(entry.enter, out->scalars, offset, wide(0));
    draft_assign(entry.enter, out->count, wide(0));
    ir_operand restored =
        transfer(out, entry.enter, out->loop->entry, SUPPORT_ENTRY(checkpoint_restore), out->count->type);
    draft_branch(entry.enter, restored, IR_NE, wide(0), DRAFT_EVEN, resume, entry.leave);
    draft_move_phis(resume, out->loop->entry, NULL, NULL);
    VEC_EACH(phi, out->state.scalars)
        draft_assign(resume, phi->dest.value,
                     draft_load(resume, phi->dest.type, out->scalars, (int64_t)phi_index * SCALAR_BYTES));
    draft_resume(resume, out->loop);
}

/* The iterations that are saved will not run again, so what they printed must not die in a buffer.
   Flushing a Fortran unit waits for any statement that is using it, so the loop must be outside them all. */
static void write_flushes(const saver *out, draft_block *block)
{
    const ir_function *function = out->applied->subject->function;
    ir_operand unit = ir_int(ir_pointer_type(), 0);
    bool is_main = out->site->rules->is_fortran && !strcmp(function->symbol, "MAIN__");
    if (out->state.prints_fortran && !is_main)
        unit =
            ir_address(draft_data(out->site->code, "unit", &(int32_t){FORTRAN_STDOUT}, sizeof(int32_t)), 0);
    if (out->state.prints_fortran || is_main)
        draft_call(block, action_function(out->site, "_gfortran_flush_i4"), no_result, &unit, 1, 0);
    VEC_EACH(object, function->unit->objects)
        if (!g_strcmp0(object->symbol, "_ZSt4cout"))
            draft_call(block, action_function(out->site, "_ZNSo5flushEv"), no_result,
                       (ir_operand[]){ir_address(object, 0)}, 1, 0);
}

static void write_save(const saver *out)
{
    draft_function *edit = action_edit(out->site, out->applied->subject);
    draft_detour latch = draft_divert_edge(edit, out->loop->latch);
    draft_block *save = draft_block_new(edit);
    ir_value *count = out->count;
    draft_assign(latch.enter, count, draft_compute(latch.enter, IR_ADD, count->type, ir_use(count), wide(1)));
    draft_branch(latch.enter, ir_use(count), IR_EQ,
                 wide((int64_t)out->applied->values.at[CHECKPOINT_EVERY].number), DRAFT_UNLIKELY, save,
                 latch.leave);
    draft_assign(save, count, wide(0));
    VEC_EACH(phi, out->state.scalars)
        draft_store(save, out->scalars, (int64_t)phi_index * SCALAR_BYTES,
                    ir_phi_argument(phi, out->loop->latch));
    write_flushes(out, save);
    transfer(out, save, out->loop->latch, SUPPORT_ENTRY(checkpoint_save), no_result);
    draft_jump(save, latch.leave);
}

static void discard(action_site *site, draft_block *block, const void *path)
{
    support_call(site, block, SUPPORT_ENTRY(checkpoint_discard), no_result, path, 1);
}

/* Another loop could take this one's file for its own. */
static bool shares_file(action_site *site, const application *applied)
{
    for (uint32_t id = 0; id < applied->subject->id; id++)
        VEC_EACH(other, site->by_node[id])
            if (other->action->verb == applied->action->verb &&
                !strcmp(other->values.at[CHECKPOINT_FILE].text, applied->values.at[CHECKPOINT_FILE].text)) {
                action_say(site, applied, REMARK_ERROR, "the loop at line %u is saved to '%s' too",
                           node_location(other->subject).line, other->values.at[CHECKPOINT_FILE].text);
                return true;
            }
    return false;
}

void write_checkpoint(action_site *site, const application *applied)
{
    saver out = {.site = site, .applied = applied, .loop = applied->subject->loop};
    if (out.loop->outer || !out.loop->entry) {
        action_say(site, applied, REMARK_ERROR, "only an outermost loop with one way in can be resumed");
        return;
    }
    if (shares_file(site, applied) || !state_find(site, applied, &out.state))
        return;
    draft_function *edit = action_edit(site, applied->subject);
    out.count = draft_variable(edit, ir_integer_type(64, true));
    out.scalars =
        ir_address(draft_local(edit, "scalars", (int64_t)MAX(out.state.scalars.count, 1) * SCALAR_BYTES), 0);
    out.table = ir_address(
        draft_local(edit, "pieces", (int64_t)((out.state.pieces.count + 1) * sizeof(par_piece))), 0);
    out.path = draft_string(site->code, applied->values.at[CHECKPOINT_FILE].text);
    write_restore(&out);
    write_save(&out);
    action_on_exit(site, applied->subject, discard, &out.path); /* for a loop, at once */
}
