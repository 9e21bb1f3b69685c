#include "plan/draws.h"

#include "graph/induction.h"
#include "graph/precedence.h"
#include "ir/query.h"

static const double skip_cost = 2.5;

static bool is_draw(const plan *site, const ir_stmt *stmt)
{
    const library_call *known = graph_library(site->area->graph, stmt);
    return known && known->role == LIBRARY_RANDOM;
}

/* In one iteration that neither fails nor ends the loop. */
static const term *exact_runs(const plan *site, occurrence at)
{
    term_pool *pool = site->facts->pool;
    frame *context = at.context;
    const term *runs = term_constant(pool, 1);
    const ir_block *block = at.stmt->block;
    for (; block->loop != (context->parent ? NULL : site->area->loop); block = block->loop->entry->from) {
        const loop_count *count = induction_repeats(site->facts->symbols, context, block);
        if (!count)
            return NULL;
        runs = term_binary(pool, PAR_MUL, runs, count->trips);
    }
    if (!context->parent)
        return ir_dominates(block, site->area->end->block) ? runs : NULL;
    if (context->recursive_calls.count || context->is_foreign ||
        ir_callee(context->call) != context->function || !runs_before_every_return(context, block))
        return NULL;
    const term *calls = exact_runs(site, (occurrence){context->parent, context->call});
    return calls ? term_binary(pool, PAR_MUL, runs, calls) : NULL;
}

const term *draws_count(const plan *site)
{
    const term *total = term_constant(site->facts->pool, 0);
    VEC_EACH(context, site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            if (!is_draw(site, stmt))
                continue;
            const term *runs = exact_runs(site, (occurrence){context, stmt});
            if (!runs)
                return NULL;
            total = term_binary(site->facts->pool, PAR_ADD, total, runs);
        }
    }
    return total;
}

double draws_cost(const plan *site)
{
    if (!site->draws)
        return 0;
    double cost = 0;
    VEC_EACH(context, site->facts->tree->all)
        VEC_EACH(stmt, context->stmts)
            if (is_draw(site, stmt))
                cost += skip_cost * plan_runs(site, (occurrence){context, stmt});
    return cost;
}
