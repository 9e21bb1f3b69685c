#include "graph/precedence.h"

#include "ir/query.h"

bool runs_before_every_return(const frame *context, const ir_block *block)
{
    VEC_EACH(stmt, context->stmts)
        if (stmt->op == IR_RETURN && !ir_dominates(block, stmt->block))
            return false;
    return true;
}

static occurrence caller_of(occurrence at)
{
    return (occurrence){at.context->parent, at.context->call};
}

bool surely_precedes(occurrence earlier, occurrence later)
{
    for (;; earlier = caller_of(earlier)) {
        for (occurrence at = later; at.context; at = caller_of(at))
            if (at.context == earlier.context)
                return at.stmt != earlier.stmt && ir_stmt_dominates(earlier.stmt, at.stmt);
        if (earlier.context->is_foreign || !runs_before_every_return(earlier.context, earlier.stmt->block))
            return false;
    }
}
