/* before, after and instead: calls to the user's own functions. */
#include "rules/actions/actions.h"

#include "ir/query.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef VEC(ir_operand) operands;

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

/* A Fortran procedure of another unit is known by the underscore that ends its linker name. */
static bool takes_reference(const action_site *site, const ir_function *hook, uint32_t position)
{
    if (!site->rules->is_fortran)
        return false;
    if (position < hook->parameters.count)
        return hook->parameters.at[position].type.kind == IR_POINTER;
    return g_str_has_suffix(hook->symbol, "_") || strstr(hook->symbol, "_MOD_");
}

/* The values that the rule gives, as the hook's arguments from position `first` on. */
static operands write_values(action_site *site, draft_block *block, const application *applied,
                             uint32_t first)
{
    const ir_function *hook = action_function(site, hook_name(applied)).function;
    operands arguments = {0}, lengths = {0};
    for (uint32_t i = 1; i < applied->values.count; i++) {
        rule_value value = applied->values.at[i];
        ir_operand argument = as_operand(site, value);
        bool by_reference = takes_reference(site, hook, first + i - 1);
        if (by_reference && value.text)
            VEC_PUSH(site->memory, lengths, ir_int(ir_integer_type(64, true), (int64_t)strlen(value.text)));
        if (by_reference && argument.type.kind != IR_POINTER) {
            ir_operand copy = ir_address(draft_local(draft_owner(block), "value", argument.type.bytes), 0);
            draft_store(block, copy, 0, argument);
            argument = copy;
        }
        VEC_PUSH(site->memory, arguments, argument);
    }
    VEC_EACH(length, lengths)
        VEC_PUSH(site->memory, arguments, length);
    return arguments;
}

static void call_hook(action_site *site, draft_block *block, const void *context)
{
    const application *applied = context;
    operands arguments = write_values(site, block, applied, 0);
    draft_call(block, action_function(site, hook_name(applied)), (ir_type){.kind = IR_VOID}, arguments.at,
               arguments.count, 0);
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
    operands added = write_values(site, block, applied, call->args.count);
    draft_stmt *copy = action_redirect(block, call, action_function(site, hook_name(applied)));
    VEC_EACH(argument, added)
        draft_append_argument(copy, argument);
    draft_reach(block, action_next_stmt(call));
}
