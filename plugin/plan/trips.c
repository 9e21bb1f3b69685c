#include "plan/trips.h"

#include "ir/query.h"

enum { LONGEST_CHAIN = 8 };

/* A header PHI or an object's address, or neither, plus a constant. */
typedef struct {
    const ir_stmt *phi;
    const ir_object *object;
    __int128 offset;
} linear;

/* An unsigned addend with its top bit set counts down. */
static int64_t signed_addend(ir_operand constant)
{
    unsigned spare = constant.type.bits && constant.type.bits < 64 ? 64U - constant.type.bits : 0;
    return (int64_t)((uint64_t)constant.number << spare) >> spare;
}

static bool as_linear(ir_operand operand, linear *result)
{
    *result = (linear){0};
    for (int i = 0; i < LONGEST_CHAIN && operand.kind == IR_VALUE; i++) {
        const ir_stmt *stmt = operand.value->definition;
        if (!stmt)
            return false;
        if (stmt->op == IR_PHI) {
            result->phi = stmt;
            return true;
        }
        if ((stmt->op == IR_ADD || stmt->op == IR_SUB) && stmt->args.at[1].kind == IR_INT)
            result->offset += (__int128)signed_addend(stmt->args.at[1]) * (stmt->op == IR_ADD ? 1 : -1);
        else if (stmt->op != IR_COPY && stmt->op != IR_CONVERT)
            return false;
        operand = stmt->args.at[0];
    }
    if (operand.kind == IR_ADDRESS)
        result->object = operand.object;
    bool is_unsigned = operand.kind == IR_INT && !operand.type.is_signed;
    result->offset += is_unsigned ? (__int128)(uint64_t)operand.number : operand.number;
    return operand.kind == IR_INT || operand.kind == IR_ADDRESS;
}

/* How many of 0, step, 2 * step... stand in this relation to `limit` before one does not; or -1. */
static __int128 count_steps(__int128 step, ir_relation relation, __int128 limit)
{
    if (step < 0) {
        step = -step;
        limit = -limit;
        relation = ir_swapped(relation);
    }
    if (relation == IR_NE)
        return limit >= 0 && limit % step == 0 ? limit / step : -1;
    if (relation != IR_LT && relation != IR_LE)
        return -1;
    limit += relation == IR_LE;
    return limit > 0 ? (limit + step - 1) / step : 0;
}

static __int128 count_while(const ir_loop *loop, ir_operand left, ir_relation relation, ir_operand right)
{
    linear counter, limit, start, next;
    if (!as_linear(left, &counter) || !counter.phi || counter.phi->block != loop->header ||
        !as_linear(right, &limit) || limit.phi)
        return -1;
    if (!as_linear(ir_phi_argument(counter.phi, loop->entry), &start) || start.phi ||
        start.object != limit.object)
        return -1;
    if (!as_linear(ir_phi_argument(counter.phi, loop->latch), &next) || next.phi != counter.phi ||
        next.offset == 0)
        return -1;
    __int128 passes = count_steps(next.offset, relation, limit.offset - start.offset - counter.offset);
    /* A test of the stepped counter comes after the iteration's work, so the failing one counts too. */
    return passes >= 0 && counter.offset == next.offset ? passes + 1 : passes;
}

static __int128 count_until(const ir_loop *loop, const ir_edge *exit)
{
    const ir_stmt *test = ir_terminator(exit->from);
    if (test->op != IR_BRANCH || test->relation == IR_UNORDERED ||
        !ir_dominates(exit->from, loop->latch->from))
        return -1;
    ir_relation stay = exit == exit->from->successors.at[0] ? ir_negated(test->relation) : test->relation;
    __int128 count = count_while(loop, test->args.at[0], stay, test->args.at[1]);
    return count >= 0 ? count : count_while(loop, test->args.at[1], ir_swapped(stay), test->args.at[0]);
}

bool trips_constant(const ir_loop *loop, double *iterations)
{
    if (!loop->latch)
        return false;
    __int128 least = -1;
    VEC_EACH(exit, loop->exits) {
        __int128 count = count_until(loop, exit);
        if (count >= 0 && (least < 0 || count < least))
            least = count;
    }
    if (least >= 0)
        *iterations = (double)least;
    return least >= 0;
}

bool trips_profiled(const ir_loop *loop, double *iterations)
{
    if (!loop->entry || loop->header->count <= 0 || loop->entry->from->count <= 0)
        return false;
    const ir_block *before = loop->entry->from;
    double entries = (double)before->count * (before->successors.count > 1 ? loop->entry->probability : 1);
    *iterations = (double)loop->header->count / (entries > 1 ? entries : 1);
    return true;
}
