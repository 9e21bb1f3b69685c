/* time: reads the clock on each side of a node. */
#include "rules/actions/actions.h"

#include "ir/query.h"
#include "support/support.h"

typedef struct {
    ir_value *start;
    ir_operand slot, name;
} timer;

static const char *row_name(arena *memory, const node *subject)
{
    if (subject->loop)
        return arena_printf(memory, "loop in %s, line %u", subject->function->name,
                            node_location(subject).line);
    if (subject->kind == NODE_FUNCTION)
        return arena_printf(memory, "body of %s", subject->function->name);
    return subject->callee ? subject->callee->function->name : "through a pointer";
}

static void start(action_site *site, draft_block *block, const void *context)
{
    const timer *running = context;
    draft_assign(block, running->start,
                 support_call(site, block, SUPPORT_ENTRY(timer_start), running->start->type, NULL, 0));
}

static void stop(action_site *site, draft_block *block, const void *context)
{
    const timer *running = context;
    support_call(site, block, SUPPORT_ENTRY(timer_stop), (ir_type){.kind = IR_VOID},
                 (ir_operand[]){running->slot, running->name, ir_use(running->start)}, 3);
}

void write_timer(action_site *site, const application *applied)
{
    /* Two rules that time one node would count it twice. */
    if (!action_is_first_of_kind(site, applied))
        return;
    timer *made = ARENA_NEW(site->memory, timer);
    *made = (timer){draft_variable(action_edit(site, applied->subject), ir_integer_type(64, true)),
                    ir_address(draft_data(site->code, "timer", NULL, sizeof(void *)), 0),
                    draft_string(site->code, row_name(site->memory, applied->subject))};
    action_on_entry(site, applied->subject, start, made);
    action_on_exit(site, applied->subject, stop, made);
}
