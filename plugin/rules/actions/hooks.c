/* before, after and instead: calls to the user's own functions. */
#include "rules/actions/actions.h"

#include "ir/query.h"

#include <math.h>

static const char *hook_name(const application *applied)
{
    return applied->values.at[0].text;
}

static bool is_available(const application *applied, rule_value value, bool afterwards)
{
    if (value.operand.kind != IR_VALUE)
        return value.operand.kind == IR_NONE ? !isnan(value.number) : value.operand.kind != IR_MEMORY;
    const ir_value *used = value.operand.value;
    const node *subject = applied->subject;
    if (used->function != subject->function)
        return false;
    if (!used->definition)
        return true;
    if (used->definition == subject->stmt)
        return afterwards;
    return subject->stmt && ir_stmt_dominates(used->definition, subject->stmt);
}

static bool can_call(action_site *site, const application *applied, bool afterwards)
{
    /* A hook is left alone by its own action, so that it may call the function which it stands for. */
    if (action_names(site, hook_name(applied), applied->subject->function))
        return false;
    VEC_EACH(value, applied->values)
        if (!is_available(applied, value, afterwards)) {
            action_say(site, applied, REMARK_ERROR, "'%s' is not a scalar that exists at this point",
                       applied->action->arguments.at[value_index + 1]->member.text);
            return false;
        }
    return true;
}

static ir_operand as_operand(action_site *site, rule_value value)
{
    if (value.text)
        return draft_string(site->code, value.text);
    if (value.operand.kind != IR_NONE)
        return value.operand;
    int64_t number = value.number < 0 ? INT64_MIN : INT64_MAX;
    return ir_int(ir_integer_type(64, true), fabs(value.number) < 0x1p63 ? (int64_t)value.number : number);
}

static void call_hook(action_site *site, draft_block *block, const void *context)
{
    const application *applied = context;
    ir_operand *arguments = ARENA_ARRAY(site->memory, ir_operand, applied->values.count);
    for (uint32_t i = 1; i < applied->values.count; i++)
        arguments[i - 1] = as_operand(site, applied->values.at[i]);
    draft_call(block, action_function(site, hook_name(applied)), (ir_type){.kind = IR_VOID}, arguments,
               applied->values.count - 1, 0);
}

void write_before(action_site *site, const application *applied)
{
    if (can_call(site, applied, false))
        action_on_entry(site, applied->subject, call_hook, applied);
}

void write_after(action_site *site, const application *applied)
{
    if (can_call(site, applied, true))
        action_on_exit(site, applied->subject, call_hook, applied);
}

void write_instead(action_site *site, const application *applied)
{
    if (!can_call(site, applied, false))
        return;
    const ir_stmt *call = applied->subject->stmt;
    draft_block *block = draft_divert(action_edit(site, applied->subject), call).enter;
    draft_stmt *copy = action_redirect(block, call, action_function(site, hook_name(applied)));
    for (uint32_t i = 1; i < applied->values.count; i++)
        draft_append_argument(copy, as_operand(site, applied->values.at[i]));
    draft_reach(block, action_next_stmt(call));
}
