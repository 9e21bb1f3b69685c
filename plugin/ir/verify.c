/* Each check returns NULL, or the rule that is broken. */
#include "ir/verify.h"

#include "ir/query.h"

#define IS_LISTED(item, vec) ((item)->id < (vec).count && (vec).at[(item)->id] == (item))

typedef enum { NEVER, OPTIONAL, ALWAYS } presence;

typedef struct {
    uint32_t fewest_args, most_args;
    presence value_dest; /* whether dest is an IR_VALUE */
    bool touches_memory;
} shape;

static shape shape_of(ir_op op)
{
    switch (op) {
    case IR_COPY:
        return (shape){1, 1, OPTIONAL, true};
    case IR_ADDRESS_OF:
        return (shape){1, 1, ALWAYS, true};
    case IR_CONVERT:
    case IR_NEGATE:
    case IR_ABS:
    case IR_NOT:
        return (shape){1, 1, ALWAYS, false};
    case IR_SELECT:
        return (shape){3, 3, ALWAYS, false};
    case IR_COMPUTE:
        return (shape){0, UINT32_MAX, OPTIONAL, false};
    case IR_PHI:
        return (shape){1, UINT32_MAX, ALWAYS, false};
    case IR_CALL:
    case IR_OPAQUE:
        return (shape){0, UINT32_MAX, OPTIONAL, true};
    case IR_CLOBBER:
        return (shape){0, 0, OPTIONAL, true};
    case IR_JUMP:
        return (shape){0, 0, NEVER, false};
    case IR_BRANCH:
        return (shape){2, 2, NEVER, false};
    case IR_SWITCH:
        return (shape){1, 1, NEVER, false};
    case IR_RETURN:
        return (shape){0, 1, NEVER, true};
    default:
        return (shape){2, 2, ALWAYS, false};
    }
}

static const char *check_memory(const ir_stmt *stmt, ir_operand operand)
{
    if (operand.kind != IR_MEMORY)
        return NULL;
    if (!shape_of(stmt->op).touches_memory)
        return "this operation cannot touch memory";
    ir_operand_kind base = operand.ref->base.kind;
    if (base != IR_VALUE && base != IR_ADDRESS && base != IR_INT)
        return "a ref's base must be a value, an address or an integer";
    VEC_EACH(term, operand.ref->indices)
        if (term.index.kind != IR_VALUE && term.index.kind != IR_INT)
            return "an index must be a value or an integer";
    return NULL;
}

static const char *check_dest(const ir_stmt *stmt)
{
    presence expected = shape_of(stmt->op).value_dest;
    const ir_value *result = ir_result(stmt);
    if (expected == ALWAYS && !result)
        return "this operation must define a value";
    if (stmt->dest.kind == IR_NONE)
        return stmt->op == IR_COPY || stmt->op == IR_CLOBBER ? "this operation needs a dest" : NULL;
    if (expected == NEVER)
        return "a terminator has no dest";
    if (!result)
        return stmt->dest.kind == IR_MEMORY ? check_memory(stmt, stmt->dest) : "dest is a constant";
    return result->definition != stmt || result->parameter >= 0 ? "a value is defined twice" : NULL;
}

static const char *check_args(const ir_stmt *stmt)
{
    shape expected = shape_of(stmt->op);
    if (stmt->args.count < expected.fewest_args || stmt->args.count > expected.most_args)
        return "wrong number of arguments";
    if (stmt->op == IR_PHI && stmt->args.count != stmt->block->predecessors.count)
        return "a PHI needs one argument for each predecessor";
    if (stmt->op == IR_ADDRESS_OF && stmt->args.at[0].kind != IR_MEMORY)
        return "only memory has an address";
    if ((stmt->op == IR_CALL) != (stmt->callee.kind != IR_NONE))
        return "calls, and only calls, have a callee";
    VEC_EACH(argument, stmt->args) {
        const char *broken =
            argument.kind == IR_NONE ? "an argument is missing" : check_memory(stmt, argument);
        if (broken)
            return broken;
    }
    return NULL;
}

typedef struct {
    const ir_stmt *stmt;
    const ir_stmt *reached; /* where the value must be available: for a PHI, its predecessor's end */
    const char *broken;
} use_check;

static void check_use(ir_operand use, void *context)
{
    use_check *check = context;
    const ir_function *function = check->stmt->block->function;
    if (use.kind == IR_ADDRESS && use.object->function && use.object->function != function)
        check->broken = "a local of another function is used";
    if (use.kind != IR_VALUE)
        return;
    const ir_stmt *definition = use.value->definition;
    if (!IS_LISTED(use.value, function->values))
        check->broken = "a value of another function is used";
    else if (definition && (definition == check->reached || !ir_stmt_dominates(definition, check->reached)))
        check->broken = "a definition does not dominate its use";
}

static const char *check_uses(const ir_stmt *stmt)
{
    use_check check = {stmt, stmt, NULL};
    if (stmt->op != IR_PHI) {
        ir_visit_uses(stmt, check_use, &check);
        return check.broken;
    }
    VEC_EACH(edge, stmt->block->predecessors) {
        check.reached = ir_terminator(edge->from);
        check_use(stmt->args.at[edge_index], &check);
    }
    return check.broken;
}

static const char *check_successors(const ir_stmt *terminator)
{
    const ir_block *block = terminator->block;
    uint32_t normal = 0;
    VEC_EACH(edge, block->successors)
        normal += edge->kind == IR_NORMAL_EDGE;
    bool follows_opaque = block->stmts.count > 1 && block->stmts.at[block->stmts.count - 2]->op == IR_OPAQUE;
    if (terminator->op == IR_JUMP && normal > 1 && !follows_opaque)
        return "a jump has several normal successors";
    if (terminator->op == IR_BRANCH && (normal != 2 || block->successors.count != 2))
        return "a branch needs two successors";
    if (terminator->op == IR_SWITCH && normal == 0)
        return "a switch needs a successor";
    if (terminator->op == IR_RETURN && block->successors.count > 0)
        return "a return has a successor";
    return NULL;
}

static const char *check_position(const ir_stmt *stmt)
{
    const ir_block *block = stmt->block;
    if (!IS_LISTED(stmt, block->function->stmts) || !IS_LISTED(block, block->function->blocks))
        return "an id is wrong";
    if (block->id == 0 && block->predecessors.count > 0)
        return "the entry has a predecessor";
    bool is_terminator = stmt->op >= IR_JUMP;
    if (is_terminator != (stmt == ir_terminator(block)))
        return "a block must end with its only terminator";
    if (stmt->op == IR_PHI && stmt != block->stmts.at[0] &&
        block->function->stmts.at[stmt->id - 1]->op != IR_PHI)
        return "PHIs must come first";
    return is_terminator ? check_successors(stmt) : NULL;
}

static const char *check_stmt(const ir_stmt *stmt)
{
    static const char *(*const checks[])(const ir_stmt *) = {check_position, check_dest, check_args,
                                                             check_uses};
    const char *broken = NULL;
    for (size_t i = 0; !broken && i < sizeof checks / sizeof *checks; i++)
        broken = checks[i](stmt);
    return broken;
}

const char *ir_verify(const ir_unit *unit)
{
    VEC_EACH(function, unit->functions) {
        VEC_EACH(stmt, function->stmts) {
            const char *broken = check_stmt(stmt);
            if (broken)
                return arena_printf(unit->memory, "line %u: %s (statement %u of %s)", stmt->location.line,
                                    broken, stmt->id, function->name);
        }
    }
    return NULL;
}
