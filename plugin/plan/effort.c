#include "plan/effort.h"

enum { LARGE_UNIT_STMTS = 30000 };
/* Nanoseconds in one iteration. */
static const double dear_iteration = 500;

static bool is_large(const ir_unit *unit)
{
    size_t stmts = 0;
    VEC_EACH(function, unit->functions)
        stmts += function->stmts.count;
    return stmts > LARGE_UNIT_STMTS;
}

/* A recursion's estimate says little, and each call of one costs a walk of all that it reaches. */
static bool recurses(const unit_graph *graph, const ir_loop *loop)
{
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->callee.kind == IR_FUNCTION && graph->summaries[stmt->callee.function->id].is_recursive)
                return true;
    return false;
}

static bool is_promising(const unit_graph *graph, cost_model *costs, proposal request)
{
    if (request.function->traits & IR_PARALLELISE)
        return true;
    return request.action < ACTION_RUN_AHEAD && !recurses(graph, request.loop) &&
           cost_of_loop(costs, request.loop).typical >= dear_iteration * cost_iterations(costs, request.loop);
}

proposals effort_select(const unit_graph *graph, cost_model *costs, const options *settings,
                        proposals proposed, remarks *said)
{
    ir_unit *unit = graph->unit;
    if (unit->is_timed || settings->threshold_given || !is_large(unit))
        return proposed;
    const char *text = arena_printf(unit->memory,
                                    "in a unit of over %d statements only loops with long iterations are "
                                    "considered; use a profile, or mark this function 'parallelise'",
                                    LARGE_UNIT_STMTS);
    bool *told = ARENA_ARRAY(unit->memory, bool, unit->functions.count);
    proposals kept = {0};
    VEC_EACH(request, proposed) {
        if (is_promising(graph, costs, request)) {
            VEC_PUSH(unit->memory, kept, request);
        } else if (!told[request.function->id]) {
            told[request.function->id] = true;
            VEC_PUSH(unit->memory, *said, (remark){REMARK_MISSED, request.function, NULL, text});
        }
    }
    return kept;
}
