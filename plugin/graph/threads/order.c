/* Which whole threads may run at once. */
#include "graph/threads/moment.h"

#include "ir/query.h"

uint16_t order_running(const moment *when, const thread *subject)
{
    uint16_t state = 0;
    for (; subject; subject = subject->parent)
        state |= moment_get(when, subject->slot);
    return state;
}

/* A moment only mentions descendants of its thread, so this finds something just where `later`'s line
   leaves the youngest common ancestor, or above that if an ancestor is started many times. */
static bool starts_during(const thread *later, const thread *earlier, const thread *keeper)
{
    for (; later && later != keeper; later = later->parent)
        if (order_running(later->before, earlier))
            return true;
    return false;
}

bool order_threads_overlap(const thread *a, const thread *b, const thread *keeper)
{
    return starts_during(a, b, keeper) || starts_during(b, a, keeper);
}

/* `symbol` + `constant`, where the symbol is a value, the variable that one was loaded from, or NULL. */
typedef struct {
    const void *symbol;
    int64_t constant;
} count_term;

static count_term term_of(ir_operand operand)
{
    if (operand.kind == IR_INT)
        return (count_term){NULL, operand.number};
    if (operand.kind == IR_MEMORY && operand.ref->base.kind == IR_ADDRESS && !operand.ref->indices.count &&
        !operand.ref->offset)
        return (count_term){operand.ref->base.object, 0};
    const ir_stmt *stmt = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (stmt && (stmt->op == IR_COPY || stmt->op == IR_CONVERT))
        return term_of(stmt->args.at[0]);
    if (stmt && (stmt->op == IR_ADD || stmt->op == IR_SUB) && stmt->args.at[1].kind == IR_INT) {
        count_term term = term_of(stmt->args.at[0]);
        const int32_t added = (int32_t)stmt->args.at[1].number;
        term.constant =
            (int64_t)((uint64_t)term.constant + (uint64_t)(stmt->op == IR_ADD ? added : -(int64_t)added));
        return term;
    }
    return (count_term){operand.origin, 0};
}

/* For a loop whose header compares a counter that goes up by one from a constant. */
static bool count_trips(const ir_loop *loop, count_term *trips)
{
    const ir_stmt *test = ir_terminator(loop->header);
    if (!loop->entry || test->op != IR_BRANCH)
        return false;
    const ir_relation stays = ir_loop_contains(loop, loop->header->successors.at[0]->to)
                                  ? test->relation
                                  : ir_negated(test->relation);
    for (uint32_t side = 0; side < 2; side++) {
        const ir_operand counter = test->args.at[side];
        const ir_stmt *phi = counter.kind == IR_VALUE ? counter.value->definition : NULL;
        const ir_relation relation = side ? ir_swapped(stays) : stays;
        if (!phi || phi->op != IR_PHI || phi->block != loop->header ||
            (relation != IR_LT && relation != IR_LE && relation != IR_NE))
            continue;
        const count_term first = term_of(ir_phi_argument(phi, loop->entry));
        const count_term next = term_of(ir_phi_argument(phi, loop->latch));
        *trips = term_of(test->args.at[1 - side]);
        trips->constant =
            (int64_t)((uint64_t)trips->constant + (relation == IR_LE) - (uint64_t)first.constant);
        return !first.symbol && next.symbol == counter.value && next.constant == 1;
    }
    return false;
}

bool order_joins_all(const ir_loop *joining, const thread *subject)
{
    const ir_stmt *start = subject->shown.start;
    for (const pt_context *context = subject->context; !start->block->loop && context->caller;
         context = context->caller)
        start = context->call;
    count_term starts;
    count_term joins;
    if (!start->block->loop || !count_trips(start->block->loop, &starts) || !count_trips(joining, &joins))
        return true;
    return starts.symbol != joins.symbol || joins.constant >= starts.constant;
}
