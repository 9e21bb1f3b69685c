#include "report/nesting.h"

#include "ir/query.h"

#include <glib.h>

static const double MOST_CALLS = 1e15, NOT_KNOWN = -1;

typedef struct {
    double calls;
    double in_tasks[2]; /* without early starts, and with them */
    VEC(const plan *) sites;
} function_runs;

struct nesting {
    const unit_graph *graph;
    cost_model *costs;
    function_runs *functions; /* by id */
};

nesting *nesting_new(const unit_graph *graph, cost_model *costs)
{
    const ir_unit *unit = graph->unit;
    nesting *known = ARENA_NEW(unit->memory, nesting);
    *known = (nesting){graph, costs, ARENA_ARRAY(unit->memory, function_runs, unit->functions.count)};
    VEC_EACH(function, unit->functions)
        known->functions[function->id] = (function_runs){NOT_KNOWN, {NOT_KNOWN, NOT_KNOWN}, {0}};
    return known;
}

void nesting_add(nesting *known, const plan *site)
{
    VEC_PUSH(known->graph->unit->memory, known->functions[site->area->function->id].sites, site);
}

static bool is_inner_call(const nesting *known, const ir_stmt *call)
{
    const function_summary *summaries = known->graph->summaries;
    return summaries[ir_callee(call)->id].component == summaries[call->block->function->id].component;
}

bool nesting_is_root(const nesting *known, const ir_function *function)
{
    VEC_EACH(call, known->graph->summaries[function->id].callers)
        if (!is_inner_call(known, call))
            return false;
    return true;
}

static double calls_of(nesting *known, const ir_function *function)
{
    double *calls = &known->functions[function->id].calls;
    if (*calls < 0) {
        double sum = nesting_is_root(known, function);
        VEC_EACH(call, known->graph->summaries[function->id].callers)
            sum += is_inner_call(known, call) ? 0 : nesting_runs(known, call->block);
        *calls = MIN(sum, MOST_CALLS);
    }
    return *calls;
}

double nesting_runs(nesting *known, const ir_block *block)
{
    if (block->count >= 0)
        return (double)block->count;
    return calls_of(known, block->function) * cost_frequency(known->costs, block, NULL);
}

/* Each caller weighs as much as the time that it spends in the function. */
static double calls_in_tasks(nesting *known, const ir_function *function, bool counts_early)
{
    double *part = &known->functions[function->id].in_tasks[counts_early], all = 0, inside = 0;
    if (*part >= 0)
        return *part;
    VEC_EACH(call, known->graph->summaries[function->id].callers) {
        if (is_inner_call(known, call))
            continue;
        double time = nesting_runs(known, call->block) * cost_of_stmt(known->costs, call).typical;
        all += time;
        inside += time * nesting_part_in_tasks(known, call, NULL, counts_early);
    }
    return *part = all > 0 ? inside / all : 0;
}

double nesting_part_in_tasks(nesting *known, const ir_stmt *stmt, const plan *own, bool counts_early)
{
    VEC_EACH(site, known->functions[stmt->block->function->id].sites)
        if (site != own && (counts_early || site->area->loop || site->forks) && scope_has(site->area, stmt) &&
            (site->forks || plan_role(site, stmt)->stretch))
            return 1;
    return calls_in_tasks(known, stmt->block->function, counts_early);
}
