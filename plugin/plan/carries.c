#include "plan/carries.h"

#include "ir/query.h"

static bool is_invariant(const scope *area, ir_operand operand)
{
    return operand.kind == IR_INT ||
           (operand.kind == IR_VALUE && !scope_has(area, operand.value->definition));
}

/* Sees through copies, and through conversions that keep the low `bits` bits. */
static ir_operand stripped(const scope *area, ir_operand operand, uint16_t bits)
{
    while (operand.kind == IR_VALUE && scope_has(area, operand.value->definition)) {
        const ir_stmt *stmt = operand.value->definition;
        if ((stmt->op != IR_COPY && stmt->op != IR_CONVERT) || stmt->args.at[0].kind != IR_VALUE ||
            stmt->args.at[0].type.kind != operand.type.kind || stmt->args.at[0].type.bits < bits)
            break;
        operand = stmt->args.at[0];
    }
    return operand;
}

bool carry_as_counter(const scope *area, const ir_stmt *phi, carry *found)
{
    ir_type type = phi->dest.type;
    if ((type.kind != IR_INTEGER && type.kind != IR_POINTER) || type.bits != type.bytes * 8)
        return false;
    ir_operand next = stripped(area, ir_phi_argument(phi, area->loop->latch), type.bits);
    const ir_stmt *stmt = next.kind == IR_VALUE ? next.value->definition : NULL;
    if (!stmt || (stmt->op != IR_ADD && stmt->op != IR_SUB))
        return false;
    for (uint32_t side = 0; side < (stmt->op == IR_ADD ? 2U : 1U); side++) {
        if (ir_same_operand(stripped(area, stmt->args.at[side], type.bits), phi->dest) &&
            is_invariant(area, stmt->args.at[!side])) {
            *found = (carry){.phi = phi, .kind = CARRY_COUNTER, .op = stmt->op, .step = stmt->args.at[!side]};
            return true;
        }
    }
    return false;
}

static bool in_chain(const carry *fold, ir_operand operand)
{
    VEC_EACH(stmt, fold->chain)
        if (ir_same_operand(stmt->dest, operand))
            return true;
    return false;
}

static bool link_is_sound(const scope *area, carry *fold, const ir_stmt *stmt)
{
    ir_type type = stmt->dest.type, carried = fold->phi->dest.type;
    if (stmt->dest.kind != IR_VALUE || type.kind != carried.kind || type.bits < carried.bits)
        return false;
    uint32_t carrying = 0;
    VEC_EACH(argument, stmt->args)
        carrying += in_chain(fold, argument);
    if (stmt->op == IR_PHI)
        return stmt == fold->phi || (!scope_carries(area, stmt) && carrying == stmt->args.count);
    if (stmt->op == IR_COPY || stmt->op == IR_CONVERT)
        return carrying == 1;
    ir_op op = stmt->op == IR_SUB && in_chain(fold, stmt->args.at[0]) ? IR_ADD : stmt->op;
    bool modular = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (carrying != 1 || (!modular && op != IR_MIN && op != IR_MAX) || (fold->op != IR_PHI && fold->op != op))
        return false;
    fold->op = op;
    return true;
}

bool carry_as_fold(const scope *area, const ir_stmt *phi, carry *found)
{
    enum { MAX_LINKS = 64 };
    carry fold = {.phi = phi, .kind = CARRY_FOLD, .op = IR_PHI};
    ir_type carried = phi->dest.type;
    bool regroups = carried.kind == IR_FLOAT &&
                    (phi->dest.value->reassociates || (area->function->traits & IR_REASSOCIATES));
    if ((carried.kind != IR_INTEGER && !regroups) || carried.bits != carried.bytes * 8 ||
        (regroups && carried.bytes > sizeof(double)))
        return false;
    VEC_PUSH(area->memory, fold.chain, phi->dest.value->definition);
    VEC_EACH(link, fold.chain) {
        if (!ir_result(link) || fold.chain.count > MAX_LINKS)
            return false;
        VEC_EACH(use, ir_result(link)->uses)
            if (scope_has(area, use) && !(ir_result(use) && in_chain(&fold, use->dest)))
                VEC_PUSH(area->memory, fold.chain, use);
    }
    VEC_EACH(link, fold.chain)
        if (!link_is_sound(area, &fold, link))
            return false;
    if (fold.op == IR_MIN || fold.op == IR_MAX)
        VEC_EACH(link, fold.chain)
            if (link->dest.type.bits != carried.bits || link->dest.type.is_signed != carried.is_signed)
                return false;
    *found = fold;
    return fold.op != IR_PHI && in_chain(&fold, ir_phi_argument(phi, area->loop->latch));
}
