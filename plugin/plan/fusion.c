#include "plan/fusion.h"

#include "ir/query.h"
#include "plan/explain.h"

#include <string.h>

/* Complex numbers and vectors are "other" values, and their arithmetic is IR_COMPUTE. */
static bool is_float(ir_operand operand)
{
    return operand.kind == IR_VALUE && (operand.type.kind == IR_FLOAT || operand.type.kind == IR_OTHER);
}

static bool is_compound(const ir_stmt *stmt)
{
    return stmt->op == IR_COMPUTE && stmt->dest.type.kind == IR_OTHER && stmt->args.count == 2;
}

static bool adds(const ir_stmt *stmt)
{
    return is_float(stmt->dest) && (stmt->op == IR_ADD || stmt->op == IR_SUB || is_compound(stmt));
}

/* GCC makes a product of pow(x, 2) too. */
static bool multiplies(const ir_stmt *stmt)
{
    const ir_function *callee = ir_callee(stmt);
    return is_float(stmt->dest) &&
           (stmt->op == IR_MUL || is_compound(stmt) ||
            (callee && (callee->traits & IR_BUILTIN) && strncmp(callee->symbol, "pow", strlen("pow")) == 0));
}

/* A product that is stored can still reach a sum, if GCC finds the store dead. */
static bool may_reach_sum(const unit_graph *graph, const ir_stmt *product, bool has_sums)
{
    VEC_EACH(use, product->dest.value->uses) {
        bool ends = use->op == IR_MUL || use->op == IR_DIV || use->op == IR_COMPARE || use->op == IR_BRANCH ||
                    (use->op == IR_CONVERT && use->dest.type.kind == IR_INTEGER) ||
                    graph_library(graph, use) ||
                    (use->op == IR_COPY && use->dest.kind == IR_MEMORY && !has_sums);
        if (!ends)
            return true;
    }
    return false;
}

/* A site changes what GCC knows in all of its function, so all of that counts. */
static ir_stmts stmts_of(const frame *context)
{
    return context->parent ? context->stmts : context->function->stmts;
}

/* It may be a caller's product, which meets a sum once the call is inlined. */
static bool passes_parameter(const scope *area, const ir_stmt *stmt)
{
    VEC_EACH(argument, stmt->args)
        if (!area->loop && scope_has(area, stmt) && is_float(argument) && !argument.value->definition)
            return true;
    return false;
}

bool fusion_is_settled(plan *site)
{
    const scope *area = site->area;
    frames all = site->facts->tree->all;
    bool has_sums = false, fuses = false;
    VEC_EACH(context, all)
        fuses |= context->function->traits & IR_FUSES;
    if (!fuses)
        return true;
    VEC_EACH(context, all) {
        ir_stmts stmts = stmts_of(context);
        VEC_EACH(stmt, stmts)
            has_sums |= adds(stmt);
    }
    VEC_EACH(context, all) {
        ir_stmts stmts = stmts_of(context);
        VEC_EACH(stmt, stmts)
            if ((multiplies(stmt) && may_reach_sum(area->graph, stmt, has_sums)) ||
                (has_sums && !context->parent && passes_parameter(area, stmt)))
                return plan_refuse(site, explain_fusion(site, stmt));
    }
    return true;
}
