/* Where a node begins and ends, and the other chores of every action. */
#include "rules/actions/actions.h"

#include "ir/query.h"
#include "rules/verbs.h"

#include <glib.h>
#include <stdarg.h>

/* Code for the returns of a function. */
struct farewell {
    const node *subject;
    block_writer *write;
    const void *context;
};

const char *rule_title(arena *memory, const rule *named)
{
    return arena_printf(memory, "rule '%s' (%s)", named->name.text,
                        rules_locate(named->file, named->name.place));
}

void action_say(action_site *site, const application *applied, remark_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const node *subject = applied->subject;
    const char *text = arena_printf(site->memory, "%s: %s", rule_title(site->memory, applied->rule), message);
    const ir_stmt *at = subject->loop ? ir_terminator(subject->loop->header) : subject->stmt;
    VEC_PUSH(site->memory, *site->said, (remark){kind, subject->function, at, text});
}

bool action_is_first_of_kind(const action_site *site, const application *applied)
{
    VEC_EACH(other, site->by_node[applied->subject->id])
        if (other->action->verb->write == applied->action->verb->write)
            return other == applied;
    return false;
}

bool action_adds_calls(const action_site *site, const node *subject)
{
    VEC_EACH(applied, site->by_node[subject->id])
        if (applied->action->verb->intrudes)
            return true;
    VEC_EACH(child, subject->children)
        if (action_adds_calls(site, child))
            return true;
    return false;
}

draft_function *action_edit(const action_site *site, const node *subject)
{
    return draft_edit(site->code, subject->function);
}

const ir_stmt *action_next_stmt(const ir_stmt *stmt)
{
    return stmt->block->function->stmts.at[stmt->id + 1];
}

bool action_names(const action_site *site, const char *name, const ir_function *function)
{
    return !g_strcmp0(function->symbol, name) ||
           !(site->rules->is_fortran ? g_ascii_strcasecmp : g_strcmp0)(function->name, name);
}

ir_operand action_function(action_site *site, const char *name)
{
    VEC_EACH(function, site->nodes->graph->unit->functions)
        if (action_names(site, name, function))
            return (ir_operand){.kind = IR_FUNCTION, .type = ir_pointer_type(), .function = function};
    return draft_external(site->code, name, false);
}

draft_stmt *action_redirect(draft_block *block, const ir_stmt *call, ir_operand callee)
{
    ir_value *pointer = draft_variable(draft_owner(block), ir_pointer_type());
    draft_assign(block, pointer, callee);
    draft_stmt *copy = draft_copy(block, call);
    draft_replace_callee(copy, ir_use(pointer));
    return copy;
}

static void fill(action_site *site, draft_detour detour, block_writer *write, const void *context)
{
    write(site, detour.enter, context);
    draft_jump(detour.enter, detour.leave);
}

void action_on_entry(action_site *site, const node *subject, block_writer *write, const void *context)
{
    draft_function *edit = action_edit(site, subject);
    if (subject->loop) {
        VEC_EACH(edge, subject->loop->header->predecessors)
            if (edge->kind == IR_NORMAL_EDGE && !ir_loop_contains(subject->loop, edge->from))
                fill(site, draft_divert_edge(edit, edge), write, context);
        return;
    }
    const ir_stmt *first = subject->stmt ? subject->stmt : ir_first_stmt(subject->function->blocks.at[0]);
    fill(site, draft_divert(edit, first), write, context);
}

void action_on_exit(action_site *site, const node *subject, block_writer *write, const void *context)
{
    draft_function *edit = action_edit(site, subject);
    if (subject->loop) {
        VEC_EACH(edge, subject->loop->exits)
            if (edge->kind == IR_NORMAL_EDGE)
                fill(site, draft_divert_edge(edit, edge), write, context);
    } else if (!subject->stmt) {
        VEC_PUSH(site->memory, site->farewells, (struct farewell){subject, write, context});
    } else if (subject->stmt != ir_terminator(subject->stmt->block)) {
        fill(site, draft_divert(edit, action_next_stmt(subject->stmt)), write, context);
    }
}

void action_finish(action_site *site)
{
    VEC_EACH(last, site->farewells)
        VEC_EACH(block, last.subject->function->blocks)
            if (ir_terminator(block)->op == IR_RETURN)
                fill(site, draft_divert(action_edit(site, last.subject), ir_terminator(block)), last.write,
                     last.context);
}
