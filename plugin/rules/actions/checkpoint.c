/* checkpoint: a loop's state is the scalars that it carries from one iteration to the next, which are its
   header's PHIs, and the variables in memory that it assigns or that the rule names.

       entry:  describe the pieces; if (restore()) resume the loop with the saved scalars
       latch:  if (++count == every) { count = 0; save(); }
       exits:  remove the file */
#include "rules/actions/actions.h"

#include "ir/query.h"
#include "support/support.h"

#include <glib.h>
#include <string.h>

enum { SCALAR_BYTES = 32, FIRST_NAME = 2 };

typedef struct {
    const application *applied;
    const ir_loop *loop;
    ir_stmts phis;
    ir_objects objects;
    GHashTable *settled;     /* those objects, and the ones that end with each iteration */
    ir_operand scalars;      /* the address of a slot for each PHI */
    ir_operand arguments[4]; /* of save and restore */
} loop_state;

static bool add_phis(action_site *site, loop_state *state)
{
    VEC_EACH(stmt, state->loop->header->stmts) {
        if (stmt->op != IR_PHI)
            break;
        if (stmt->dest.type.kind == IR_POINTER || stmt->dest.type.bytes > SCALAR_BYTES) {
            action_say(site, state->applied, REMARK_ERROR,
                       "the loop carries '%s', a pointer or vector, which cannot be saved",
                       stmt->dest.value->name ? stmt->dest.value->name : "a temporary");
            return false;
        }
        VEC_PUSH(site->memory, state->phis, stmt);
    }
    return true;
}

static bool refuse_pointer(action_site *site, const loop_state *state, const char *name)
{
    action_say(site, state->applied, REMARK_ERROR, "'%s' holds a pointer, which cannot be saved", name);
    return false;
}

static bool add_object(action_site *site, loop_state *state, ir_object *object)
{
    if (object->size == IR_UNKNOWN_SIZE || object->is_thread_local) {
        action_say(site, state->applied, REMARK_ERROR, "'%s' has no fixed size and place", object->name);
        return false;
    }
    if (g_hash_table_add(state->settled, object))
        VEC_PUSH(site->memory, state->objects, object);
    return true;
}

static bool add_named(action_site *site, loop_state *state)
{
    variables named;
    if (!action_find_variables(site, state->applied, FIRST_NAME, &named))
        return false;
    VEC_EACH(value, named.values)
        for (uint32_t i = FIRST_NAME; i < state->applied->values.count; i++)
            if (value->type.kind == IR_POINTER && !strcmp(value->name, state->applied->values.at[i].text))
                return refuse_pointer(site, state, value->name);
    VEC_EACH(object, named.objects)
        if (!add_object(site, state, object))
            return false;
    return true;
}

static ir_object *assigned_object(const ir_stmt *stmt)
{
    bool direct = stmt->dest.kind == IR_MEMORY && stmt->dest.ref->base.kind == IR_ADDRESS;
    return direct && action_is_variable(stmt->dest.ref->base.object) ? stmt->dest.ref->base.object : NULL;
}

/* Whether a scalar lives in memory or in a PHI is no concern of the user's: printing it may be enough. */
static bool add_assigned(action_site *site, loop_state *state)
{
    VEC_EACH(block, state->loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->ends_lifetime && assigned_object(stmt))
                g_hash_table_add(state->settled, assigned_object(stmt));
    VEC_EACH(block, state->loop->blocks)
        VEC_EACH(stmt, block->stmts) {
            ir_object *object = assigned_object(stmt);
            if (!object || g_hash_table_contains(state->settled, object))
                continue;
            if (stmt->dest.type.kind == IR_POINTER)
                return refuse_pointer(site, state, object->name);
            if (!add_object(site, state, object))
                return false;
        }
    return true;
}

static ir_operand wide(int64_t number)
{
    return ir_int(ir_integer_type(64, true), number);
}

static void describe_piece(draft_block *block, ir_operand table, uint32_t index, ir_operand address,
                           int64_t size)
{
    int64_t start = (int64_t)(index * sizeof(par_piece));
    draft_store(block, table, start + (int64_t)offsetof(par_piece, address), address);
    draft_store(block, table, start + (int64_t)offsetof(par_piece, size), wide(size));
}

/* Names and types only, so that a file outlives a rebuild. */
static const char *layout_of(arena *memory, const loop_state *state)
{
    GString *layout = g_string_new(state->applied->subject->function->name);
    VEC_EACH(phi, state->phis)
        g_string_append_printf(layout, " %s:%u.%u", phi->dest.value->name ? phi->dest.value->name : "",
                               phi->dest.type.kind, phi->dest.type.bits);
    VEC_EACH(object, state->objects)
        g_string_append_printf(layout, " %s:%" G_GINT64_FORMAT, object->name, object->size);
    return arena_own(memory, g_string_free(layout, false), g_free);
}

static void describe(action_site *site, draft_block *block, loop_state *state)
{
    draft_function *edit = draft_owner(block);
    uint32_t count = state->objects.count + 1;
    int64_t scalar_bytes = (int64_t)MAX(state->phis.count, 1) * SCALAR_BYTES;
    ir_operand table = ir_address(draft_local(edit, "pieces", (int64_t)(count * sizeof(par_piece))), 0);
    state->scalars = ir_address(draft_local(edit, "scalars", scalar_bytes), 0);
    for (int64_t offset = 0; offset < scalar_bytes; offset += (int64_t)sizeof(int64_t))
        draft_store(block, state->scalars, offset, wide(0));
    describe_piece(block, table, 0, state->scalars, scalar_bytes);
    VEC_EACH(object, state->objects)
        describe_piece(block, table, object_index + 1, ir_address(object, 0), object->size);
    state->arguments[0] = draft_string(site->code, state->applied->values.at[1].text);
    state->arguments[1] = draft_string(site->code, layout_of(site->memory, state));
    state->arguments[2] = table;
    state->arguments[3] = wide(count);
}

static void write_restore(action_site *site, loop_state *state, ir_value *count)
{
    draft_function *edit = action_edit(site, state->applied->subject);
    draft_detour entry = draft_divert_edge(edit, state->loop->entry);
    draft_block *resume = draft_block_new(edit);
    describe(site, entry.enter, state);
    draft_assign(entry.enter, count, wide(0));
    ir_operand restored =
        support_call(site, entry.enter, SUPPORT_ENTRY(checkpoint_restore), count->type, state->arguments, 4);
    draft_branch(entry.enter, restored, IR_NE, wide(0), DRAFT_EVEN, resume, entry.leave);
    VEC_EACH(phi, state->phis)
        draft_assign(resume, phi->dest.value,
                     draft_load(resume, phi->dest.type, state->scalars, (int64_t)phi_index * SCALAR_BYTES));
    draft_resume(resume, state->loop);
}

static void write_save(action_site *site, const loop_state *state, ir_value *count)
{
    draft_function *edit = action_edit(site, state->applied->subject);
    draft_detour latch = draft_divert_edge(edit, state->loop->latch);
    draft_block *save = draft_block_new(edit);
    draft_assign(latch.enter, count, draft_compute(latch.enter, IR_ADD, count->type, ir_use(count), wide(1)));
    draft_branch(latch.enter, ir_use(count), IR_EQ, wide((int64_t)state->applied->values.at[0].number),
                 DRAFT_UNLIKELY, save, latch.leave);
    draft_assign(save, count, wide(0));
    VEC_EACH(phi, state->phis)
        draft_store(save, state->scalars, (int64_t)phi_index * SCALAR_BYTES,
                    ir_phi_argument(phi, state->loop->latch));
    support_call(site, save, SUPPORT_ENTRY(checkpoint_save), (ir_type){.kind = IR_VOID}, state->arguments, 4);
    draft_jump(save, latch.leave);
}

static void discard(action_site *site, draft_block *block, const void *path)
{
    support_call(site, block, SUPPORT_ENTRY(checkpoint_discard), (ir_type){.kind = IR_VOID}, path, 1);
}

/* Another loop could take this one's file for its own. */
static bool shares_file(action_site *site, const application *applied)
{
    for (uint32_t id = 0; id < applied->subject->id; id++)
        VEC_EACH(other, site->by_node[id])
            if (other->action->verb == applied->action->verb &&
                !strcmp(other->values.at[1].text, applied->values.at[1].text)) {
                action_say(site, applied, REMARK_ERROR, "the loop at line %u is saved to '%s' too",
                           node_location(other->subject).line, other->values.at[1].text);
                return true;
            }
    return false;
}

void write_checkpoint(action_site *site, const application *applied)
{
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    loop_state state = {.applied = applied, .settled = settled, .loop = applied->subject->loop};
    if (state.loop->outer || !state.loop->entry) {
        action_say(site, applied, REMARK_ERROR, "only an outermost loop with one way in can be resumed");
        return;
    }
    if (shares_file(site, applied) || !add_phis(site, &state) || !add_assigned(site, &state) ||
        !add_named(site, &state))
        return;
    ir_value *count = draft_variable(action_edit(site, applied->subject), ir_integer_type(64, true));
    write_restore(site, &state, count);
    write_save(site, &state, count);
    action_on_exit(site, applied->subject, discard, state.arguments);
}
