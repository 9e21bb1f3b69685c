/* specialise: a clone that starts by assigning the constant to its parameter. GCC does the rest. */
#include "ir/query.h"
#include "rules/actions/actions.h"

#include <math.h>

struct special_clone {
    const ir_value *parameter;
    int64_t constant;
    draft_function *clone;
};

/* A clone is taken from the code as it was written, so it would miss what rules do to the original. */
static bool has_actions(const action_site *site, const node *each)
{
    VEC_EACH(child, each->children)
        if (has_actions(site, child))
            return true;
    return site->by_node[each->id].count;
}

static const char *obstacle(const action_site *site, const node *call, uint32_t position)
{
    if (isnan(node_argument(site->nodes, call, position + 1).number))
        return "the argument is not an integer constant";
    const ir_function *callee = ir_callee(call->stmt);
    if (!callee || !ir_has_body(callee))
        return "the callee is not defined here";
    if (callee->traits & (IR_UNCOPYABLE | IR_IRREGULAR | IR_VARIADIC | IR_PARALLELISE | IR_NO_PARALLELISE) ||
        position >= callee->parameters.count || callee->parameters.at[position].kind != IR_VALUE)
        return "a clone would not behave as the callee does";
    const uint32_t throwing =
        EFFECT_FAILS | EFFECT_UNKNOWN | EFFECT_INDIRECT | EFFECT_ALLOCATES | EFFECT_ORDERED;
    VEC_EACH(stmt, callee->stmts)
        if (stmt->may_throw && graph_effects(site->nodes->graph, stmt) & throwing)
            return "the callee may throw";
    return has_actions(site, call->callee) ? "another action changes the callee" : NULL;
}

static draft_block *copy_statements(draft_block *block, const ir_block *original, void *unused)
{
    (void)unused;
    VEC_EACH(stmt, original->stmts)
        if (stmt->op != IR_PHI && stmt != ir_terminator(original))
            draft_copy(block, stmt);
    return block;
}

static draft_function *clone_for(action_site *site, ir_value *parameter, ir_operand constant)
{
    int64_t number = constant.number;
    site->rules->refers_to_constant(constant, &number);
    VEC_EACH(made, site->clones)
        if (made.parameter == parameter && made.constant == number)
            return made.clone;
    draft_function *clone = draft_clone(site->code, parameter->function, "special");
    draft_block *entry = draft_block_new(clone);
    draft_assign(entry, parameter, constant);
    draft_copy_body(entry, &(draft_copier){.fill = copy_statements});
    VEC_PUSH(site->memory, site->clones, (struct special_clone){parameter, number, clone});
    return clone;
}

void write_specialise(action_site *site, const application *applied)
{
    const ir_stmt *call = applied->subject->stmt;
    uint32_t position = (uint32_t)applied->values.at[0].number - 1;
    const char *reason = obstacle(site, applied->subject, position);
    if (reason) {
        action_say(site, applied, REMARK_MISSED, "not specialised: %s", reason);
        return;
    }
    const ir_function *callee = ir_callee(call);
    draft_function *clone = clone_for(site, callee->parameters.at[position].value, call->args.at[position]);
    draft_block *block = draft_divert(action_edit(site, applied->subject), call).enter;
    draft_replace_callee(draft_copy(block, call), draft_function_address(clone));
    draft_reach(block, action_next_stmt(call));
    action_say(site, applied, REMARK_OPTIMISED, "'%s' is specialised for argument %u", callee->name,
               position + 1);
}
