/* aggregate, on the program as it was written: it tags the call, and has the small functions around it
   inlined, so that a caller's loop can be batched. remote/batches.c acts on the tags after GCC's early
   passes. A tag is one more argument, which the callee ignores. */
#include "rules/actions/actions.h"

#include "graph/declared.h"
#include "ir/query.h"
#include "rules/verbs.h"

#include <stdlib.h>
#include <string.h>

/* Statements that inlining a call's wrappers may add to the unit. */
enum { MOST_INLINED = 2000 };

static const char prefix[] = "libpar: aggregate ";

static bool can_split(const ir_stmt *call)
{
    if (!ir_callee(call) || !call->args.count || call->args.at[0].type.kind != IR_POINTER)
        return false;
    VEC_EACH(argument, call->args)
        if (argument.kind == IR_MEMORY)
            return false;
    return call->dest.kind == IR_NONE || (call->dest.kind == IR_VALUE && call->dest.type.kind == IR_POINTER);
}

/* A call in a loop can be batched where it is. `budget` is shared out among the copies. */
static void inline_wrappers(action_site *site, const node *call, uint32_t budget)
{
    const uint32_t kept =
        IR_PARALLELISE | IR_NO_PARALLELISE | IR_INDEPENDENT | IR_UNCOPYABLE | IR_IRREGULAR | IR_VARIADIC;
    const node *wrapper = call->parent;
    if (wrapper->loop || !wrapper->callers.count || wrapper->function->traits & kept ||
        site->nodes->graph->summaries[wrapper->function->id].is_recursive)
        return;
    budget /= wrapper->callers.count;
    if (wrapper->function->stmts.count > budget)
        return;
    VEC_PUSH(site->memory, site->asked.inlined, wrapper->function);
    VEC_EACH(caller, wrapper->callers)
        inline_wrappers(site, caller, budget - wrapper->function->stmts.count);
}

void write_aggregate(action_site *site, const application *applied)
{
    const ir_stmt *call = applied->subject->stmt;
    if (!can_split(call)) {
        action_say(site, applied, REMARK_MISSED,
                   "not batched: it must take a pointer first and only scalars, and return a pointer");
        return;
    }
    bool read_only = false;
    VEC_EACH(other, site->by_node[applied->subject->id])
        read_only |= other->action->verb->use == USE_ASKS;
    const char *tag = arena_printf(site->memory, "%s%u %d", prefix, site->rules->aggregates.count, read_only);
    VEC_PUSH(site->rules->memory, site->rules->aggregates, (rule_use){applied->rule, applied->action});

    draft_block *block = draft_divert(action_edit(site, applied->subject), call).enter;
    draft_append_argument(draft_copy(block, call), draft_string(site->code, tag));
    draft_reach(block, action_next_stmt(call));
    VEC_PUSH(site->memory, site->asked.held, ir_callee(call));
    inline_wrappers(site, applied->subject, MOST_INLINED);
}

application *aggregate_of(const action_site *site, node *subject)
{
    const char *tag = subject->kind == NODE_CALL ? declared_tag(subject->stmt, prefix) : NULL;
    if (!tag || !can_split(subject->stmt))
        return NULL;
    char *rest = NULL;
    unsigned long number = strtoul(tag, &rest, 10);
    if (number >= site->rules->aggregates.count)
        return NULL;
    rule_use use = site->rules->aggregates.at[number];
    application *made = ARENA_NEW(site->memory, application);
    *made = (application){use.rule, use.action, subject, .read_only = strcmp(rest, " 1") == 0};
    VEC_EACH(term, use.action->arguments)
        if (term_index > 0)
            VEC_PUSH(site->memory, made->values, (rule_value){term->number, .text = term->word.text});
    return made;
}
