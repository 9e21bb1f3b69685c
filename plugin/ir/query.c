#include "ir/query.h"

#include <limits.h>

ir_type ir_integer_type(uint16_t bits, bool is_signed)
{
    return (ir_type){.kind = IR_INTEGER,
                     .is_signed = is_signed,
                     .wraps = !is_signed,
                     .bits = bits,
                     .bytes = (uint16_t)((bits + CHAR_BIT - 1) / CHAR_BIT)};
}

ir_type ir_pointer_type(void)
{
    return (ir_type){.kind = IR_POINTER, .bits = sizeof(void *) * CHAR_BIT, .bytes = sizeof(void *)};
}

ir_operand ir_use(ir_value *value)
{
    return (ir_operand){.kind = IR_VALUE, .type = value->type, .value = value};
}

ir_operand ir_int(ir_type type, int64_t number)
{
    if (type.bits > 0 && type.bits < 64) {
        uint64_t sign = UINT64_C(1) << (type.bits - 1);
        uint64_t kept = (uint64_t)number & (2 * sign - 1);
        number = (int64_t)(type.is_signed ? (kept ^ sign) - sign : kept);
    }
    return (ir_operand){.kind = IR_INT, .type = type, .number = number};
}

ir_operand ir_address(ir_object *object, int64_t offset)
{
    return (ir_operand){.kind = IR_ADDRESS, .type = ir_pointer_type(), .number = offset, .object = object};
}

ir_operand ir_function_address(ir_function *function)
{
    return (ir_operand){.kind = IR_FUNCTION, .type = ir_pointer_type(), .function = function};
}

bool ir_same_operand(ir_operand a, ir_operand b)
{
    return a.kind == b.kind && a.number == b.number && a.origin == b.origin;
}

bool ir_dominates(const ir_block *a, const ir_block *b)
{
    return a->dominator_in <= b->dominator_in && b->dominator_out <= a->dominator_out;
}

bool ir_stmt_dominates(const ir_stmt *a, const ir_stmt *b)
{
    return a->block == b->block ? a->id <= b->id : ir_dominates(a->block, b->block);
}

bool ir_loop_contains(const ir_loop *loop, const ir_block *block)
{
    for (const ir_loop *around = block->loop; around; around = around->outer)
        if (around == loop)
            return true;
    return false;
}

ir_stmt *ir_terminator(const ir_block *block)
{
    return VEC_LAST(block->stmts);
}

ir_stmt *ir_first_stmt(const ir_block *block)
{
    ir_stmt **stmt = block->stmts.at;
    while ((*stmt)->op == IR_PHI)
        stmt++;
    return *stmt;
}

ir_operand ir_phi_argument(const ir_stmt *phi, const ir_edge *edge)
{
    VEC_EACH(arriving, phi->block->predecessors)
        if (arriving == edge)
            return phi->args.at[arriving_index];
    return (ir_operand){.kind = IR_NONE};
}

ir_value *ir_result(const ir_stmt *stmt)
{
    return stmt->dest.kind == IR_VALUE ? stmt->dest.value : NULL;
}

ir_function *ir_callee(const ir_stmt *stmt)
{
    return stmt->op == IR_CALL && stmt->callee.kind == IR_FUNCTION ? stmt->callee.function : NULL;
}

bool ir_has_body(const ir_function *function)
{
    return function->blocks.count > 0 && !function->replaceable;
}

static void visit_leaf(ir_operand operand, void (*visit)(ir_operand, void *), void *context)
{
    if (operand.kind == IR_VALUE || operand.kind == IR_ADDRESS || operand.kind == IR_FUNCTION)
        visit(operand, context);
}

static void visit_operand(ir_operand operand, void (*visit)(ir_operand, void *), void *context)
{
    if (operand.kind != IR_MEMORY) {
        visit_leaf(operand, visit, context);
        return;
    }
    visit_leaf(operand.ref->base, visit, context);
    VEC_EACH(term, operand.ref->indices) {
        visit_leaf(term.index, visit, context);
        visit_leaf(term.scale_by, visit, context);
    }
}

void ir_visit_uses(const ir_stmt *stmt, void (*visit)(ir_operand use, void *context), void *context)
{
    if (stmt->dest.kind == IR_MEMORY)
        visit_operand(stmt->dest, visit, context);
    VEC_EACH(argument, stmt->args)
        visit_operand(argument, visit, context);
    visit_leaf(stmt->callee, visit, context);
    visit_leaf(stmt->chain, visit, context);
}

ir_relation ir_negated(ir_relation relation)
{
    static const ir_relation negated[] = {[IR_EQ] = IR_NE,
                                          [IR_NE] = IR_EQ,
                                          [IR_LT] = IR_GE,
                                          [IR_LE] = IR_GT,
                                          [IR_GT] = IR_LE,
                                          [IR_GE] = IR_LT,
                                          [IR_UNORDERED] = IR_UNORDERED};
    return negated[relation];
}

ir_relation ir_swapped(ir_relation relation)
{
    static const ir_relation swapped[] = {[IR_EQ] = IR_EQ,
                                          [IR_NE] = IR_NE,
                                          [IR_LT] = IR_GT,
                                          [IR_LE] = IR_GE,
                                          [IR_GT] = IR_LT,
                                          [IR_GE] = IR_LE,
                                          [IR_UNORDERED] = IR_UNORDERED};
    return swapped[relation];
}

bool ir_same_target(ir_operand a, ir_operand b)
{
    return a.kind == IR_ADDRESS && b.kind == IR_ADDRESS ? a.object == b.object : ir_same_operand(a, b);
}

typedef struct {
    ir_operand wanted;
    bool found;
} mention_search;

static void notice_mention(ir_operand use, void *context)
{
    mention_search *search = context;
    search->found |= ir_same_target(use, search->wanted);
}

bool ir_mentions(const ir_stmt *stmt, ir_operand wanted)
{
    mention_search search = {wanted, false};
    ir_visit_uses(stmt, notice_mention, &search);
    return search.found;
}

double ir_retry_rate(const ir_loop *loop)
{
    /* Half a conflict is added, since a few clean pairs prove little. */
    return loop->mined.pairs ? ((double)loop->mined.conflicts + 0.5) / (double)(loop->mined.pairs + 1) : 1;
}
