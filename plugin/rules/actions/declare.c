/* computes, reads, writes and fills: the user's word on what a call without source does. */
#include "rules/actions/actions.h"

#include "graph/declared.h"
#include "ir/query.h"
#include "rules/verbs.h"

#include <glib.h>
#include <math.h>

/* Long enough to be tried; the runtime then goes by what it measures. */
enum { USUAL_COST_NS = 100000, MOST_ARGUMENTS = 60 };

typedef struct {
    const ir_stmt *call;
    draft_block *block;
    library_call effects;
    VEC(ir_operand) sizes;
    uint64_t described; /* the set of arguments */
} declaration;

static ir_type size_type(void)
{
    return ir_integer_type(64, true);
}

static void add_access(action_site *site, declaration *made, library_access access)
{
    access.count = -1;
    made->described |= UINT64_C(1) << access.argument;
    ir_operand pointer = made->call->args.at[access.argument];
    if (pointer.kind != IR_INT)
        VEC_PUSH(site->memory, made->effects.accesses, access);
}

/* Fortran passes a count by reference. */
static ir_operand factor_of(action_site *site, declaration *made, rule_value value)
{
    if (value.operand.kind == IR_NONE)
        return ir_int(size_type(), (int64_t)value.number);
    if (value.operand.type.kind != IR_POINTER)
        return value.operand;
    VEC_EACH(argument, made->call->args)
        if (ir_same_operand(argument, value.operand))
            add_access(site, made,
                       (library_access){(uint8_t)argument_index, .reads = true, .size = -1,
                                        .bytes = sizeof(int32_t)});
    return draft_load(made->block, ir_integer_type(32, true), value.operand, 0);
}

static bool is_factor(const ir_stmt *call, rule_value value)
{
    if (value.operand.kind == IR_NONE)
        return !value.text && value.number >= 0 && value.number <= INT32_MAX &&
               value.number == floor(value.number);
    bool is_argument = false;
    VEC_EACH(argument, call->args)
        is_argument |= ir_same_operand(argument, value.operand);
    return is_argument && (value.operand.type.kind == IR_INTEGER || value.operand.type.kind == IR_POINTER);
}

static bool add_extent(action_site *site, declaration *made, const application *applied,
                       library_access *access)
{
    ir_operand size = ir_int(size_type(), 1);
    for (uint32_t i = 1; i < applied->values.count; i++) {
        if (!is_factor(made->call, applied->values.at[i])) {
            action_say(site, applied, REMARK_ERROR,
                       "factor %u of the size is neither a whole number nor an integer argument", i);
            return false;
        }
        size = draft_compute(made->block, IR_MUL, size_type(), size,
                             factor_of(site, made, applied->values.at[i]));
    }
    access->extent = EXTENT_SIZED;
    access->size = (int8_t)(made->call->args.count + made->sizes.count);
    VEC_PUSH(site->memory, made->sizes,
             draft_compute(made->block, IR_MAX, size_type(), size, ir_int(size_type(), 0)));
    return true;
}

static bool add_declared(action_site *site, declaration *made, const application *applied)
{
    uint32_t use = applied->action->verb->use;
    if (!use) {
        if (applied->values.count)
            made->effects.cost_ns = (uint32_t)CLAMP(applied->values.at[0].number, 1, UINT32_MAX);
        return true;
    }
    uint32_t position = (uint32_t)applied->values.at[0].number - 1;
    if (position >= made->call->args.count || made->call->args.at[position].type.kind != IR_POINTER) {
        action_say(site, applied, REMARK_ERROR, "argument %u is not a pointer", position + 1);
        return false;
    }
    library_access access = {(uint8_t)position, .reads = use & USE_READS, .writes = use & USE_WRITES,
                             .extent = EXTENT_UNKNOWN, .size = -1};
    if (applied->values.count > 1 && !add_extent(site, made, applied, &access))
        return false;
    access.whole = use & USE_WHOLE;
    add_access(site, made, access);
    return true;
}

/* Forgetting an argument must cost speed, and nothing else. */
static void add_undeclared(action_site *site, declaration *made)
{
    VEC_EACH(argument, made->call->args) {
        bool is_constant = argument.kind == IR_ADDRESS && argument.object->is_constant;
        if (argument.type.kind == IR_POINTER && argument.kind != IR_MEMORY &&
            !(made->described >> argument_index & 1))
            add_access(site, made,
                       (library_access){(uint8_t)argument_index, .reads = true, .writes = !is_constant,
                                        .extent = EXTENT_UNKNOWN, .size = -1});
    }
}

static const char *obstacle(const action_site *site, const node *subject)
{
    const ir_function *callee = ir_callee(subject->stmt);
    if (!callee)
        return "the call is through a pointer";
    if (callee->blocks.count || graph_library(site->nodes->graph, subject->stmt) ||
        callee->traits & IR_BUILTIN)
        return "libpar can see what the callee does";
    if (subject->stmt->args.count > MOST_ARGUMENTS || site->by_node[subject->id].count > MOST_ARGUMENTS)
        return "the call has too many arguments or actions";
    return callee->traits & (IR_NO_RETURN | IR_RETURNS_TWICE) ? "the callee does not return once" : NULL;
}

void write_effects(action_site *site, const application *applied)
{
    if (!action_is_first_of_kind(site, applied))
        return;
    const ir_stmt *call = applied->subject->stmt;
    const char *reason = obstacle(site, applied->subject);
    if (reason) {
        action_say(site, applied, REMARK_MISSED, "the declared effects are not used: %s", reason);
        return;
    }
    declaration made = {call, draft_divert(action_edit(site, applied->subject), call).enter,
                        .effects.cost_ns = USUAL_COST_NS};
    VEC_EACH(each, site->by_node[applied->subject->id])
        if (each->action->verb->write == write_effects && !add_declared(site, &made, each))
            return;
    add_undeclared(site, &made);
    draft_stmt *copy = draft_copy(made.block, call);
    VEC_EACH(size, made.sizes)
        draft_append_argument(copy, size);
    draft_append_argument(copy, draft_string(site->code, declared_spell(site->memory, &made.effects)));
    draft_reach(made.block, action_next_stmt(call));
}
