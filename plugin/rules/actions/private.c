/* private: each iteration starts by giving the variable the value that it had before the loop. Nothing is
   then carried from one iteration to the next, and the planner can prove so. The memory behind a
   pointer is left to the planner, which knows its extent. */
#include "rules/actions/actions.h"

#include "ir/query.h"

#include <string.h>

/* The first value is kept on the stack. */
enum { MOST_BYTES = 1 << 20 };

/* If a block only decides whether the loop goes on, without this variable, the edge on which it does. */
static const ir_edge *passes_test(const ir_loop *loop, const ir_block *block, ir_operand variable)
{
    VEC_EACH(stmt, block->stmts)
        if (stmt->op == IR_CALL || stmt->op == IR_OPAQUE || stmt->dest.kind == IR_MEMORY ||
            (stmt->op != IR_PHI && ir_mentions(stmt, variable)))
            return NULL;
    if (ir_terminator(block)->op != IR_BRANCH)
        return NULL;
    VEC_EACH(edge, block->successors)
        if (!ir_loop_contains(loop, edge->to))
            return block->successors.at[!edge_index];
    return NULL;
}

/* After the loop's tests, so that the last iteration's value outlives the loop. */
static draft_detour iteration_start(draft_function *edit, const ir_loop *loop, ir_operand variable)
{
    const ir_edge *start = NULL, *next = passes_test(loop, loop->header, variable);
    while (next) {
        start = next;
        next = start->to->predecessors.count == 1 ? passes_test(loop, start->to, variable) : NULL;
    }
    return start ? draft_divert_edge(edit, start) : draft_divert(edit, ir_first_stmt(loop->header));
}

static void reset_value(draft_function *edit, const ir_loop *loop, const ir_stmt *phi)
{
    draft_detour start = iteration_start(edit, loop, phi->dest);
    draft_assign(start.enter, ir_result(phi), ir_phi_argument(phi, loop->entry));
    draft_jump(start.enter, start.leave);
}

static void reset_object(draft_function *edit, const ir_loop *loop, ir_object *object)
{
    ir_operand variable = ir_address(object, 0);
    ir_operand first = ir_address(draft_local(edit, "first", object->size), 0);
    draft_detour entry = draft_divert_edge(edit, loop->entry), start = iteration_start(edit, loop, variable);
    draft_copy_bytes(entry.enter, first, variable, object->size);
    draft_jump(entry.enter, entry.leave);
    draft_copy_bytes(start.enter, variable, first, object->size);
    draft_jump(start.enter, start.leave);
}

/* By a local variable of the same name. */
static bool is_hidden(const variables *named, const ir_object *object)
{
    bool hidden = false;
    VEC_EACH(value, named->values)
        hidden |= !strcmp(value->name, object->name);
    VEC_EACH(other, named->objects)
        hidden |= other->function && !strcmp(other->name, object->name);
    return hidden && !object->function;
}

static void make_private(action_site *site, const application *applied, const variables *named)
{
    const ir_loop *loop = applied->subject->loop;
    draft_function *edit = action_edit(site, applied->subject);
    const char *left = NULL;
    VEC_EACH(value, named->values) {
        const ir_stmt *definition = value->definition;
        if (definition && definition->op == IR_PHI && definition->block == loop->header)
            reset_value(edit, loop, definition);
    }
    VEC_EACH(object, named->objects) {
        if (is_hidden(named, object))
            continue;
        if (object->size > 0 && object->size <= MOST_BYTES)
            reset_object(edit, loop, object);
        else
            left = object->name;
    }
    if (left)
        action_say(site, applied, REMARK_MISSED,
                   "the memory of '%s' has no fixed size of at most %d bytes, so it is private only where "
                   "the planner can prove or check that",
                   left, MOST_BYTES);
}

void write_private(action_site *site, const application *applied)
{
    variables named;
    if (action_find_variables(site, applied, &named) && applied->subject->loop->entry)
        make_private(site, applied, &named);
}

/* Of a pointer that the loop assigns, only the variable is private. */
void private_mark(ir_loop *loop, const char *name)
{
    const ir_function *function = loop->header->function;
    uint32_t earlier = loop->private_pointers.count;
    VEC_EACH(value, function->values) {
        if (value->type.kind != IR_POINTER || !value->name || strcmp(value->name, name) != 0)
            continue;
        if (value->definition && ir_loop_contains(loop, value->definition->block)) {
            loop->private_pointers.count = earlier;
            return;
        }
        VEC_PUSH(function->unit->memory, loop->private_pointers, value);
    }
}
