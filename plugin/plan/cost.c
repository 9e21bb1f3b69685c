/* Estimates are made once, callees before callers and inner loops before outer ones. Within a loop, each
   inner loop is one node that hands what enters it to its exits. */
#include "plan/cost.h"

#include "ir/query.h"
#include "plan/trips.h"

#include <glib.h>
#include <stdlib.h>

static const double SIMPLE_NS = 0.3, DIVISION_NS = 4, CALL_NS = 1.5, BYTE_NS = 0.03;
static const double UNKNOWN_CALL_NS = 100, LONG_CALL_NS = 100000;
static const double GUESSED_ITERATIONS = 100, GUESSED_BYTES = 1000;
/* Keeps products finite however deep the nest is. */
static const double CEILING = 1e18;

typedef struct {
    double entries;    /* for each iteration of the loop around it, or each call */
    double iterations; /* for each entry */
    double exit_weight;
    duration run;
} loop_costs;

typedef struct {
    double *frequencies; /* by block id, for each iteration of the block's innermost loop */
    loop_costs *loops;
    duration call;
} function_costs;

struct cost_model {
    const unit_graph *graph;
    function_costs *functions;
};

static void add_scaled(duration *total, duration part, double times)
{
    if (times <= 0)
        return;
    total->typical = MIN(total->typical + part.typical * times, CEILING);
    total->bounded &= part.bounded;
}

/* Short runs are only sampled, and disturbed by the clock, so an estimate from exact counts is better. */
static duration as_measured(duration estimate, ir_timing measured)
{
    const double well_timed_ns = 5000;
    bool is_better = measured.runs > 0 && (!estimate.bounded || measured.wall_ns >= well_timed_ns);
    return is_better ? (duration){MAX(measured.wall_ns, SIMPLE_NS), true} : estimate;
}

/* Statements. */

static duration sized_access_cost(const ir_stmt *call, library_access access)
{
    const int8_t factors[] = {access.size, access.count};
    duration cost = {BYTE_NS, true};
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        if (factors[i] < 0 || (uint32_t)factors[i] >= call->args.count)
            continue;
        ir_operand factor = call->args.at[factors[i]];
        if (factor.kind == IR_INT)
            cost.typical *= (double)(uint64_t)factor.number;
        else
            cost = (duration){cost.typical * GUESSED_BYTES, false};
    }
    return cost;
}

static duration library_cost(const ir_stmt *call, const library_call *known)
{
    duration cost = {known->cost_ns ? known->cost_ns : SIMPLE_NS, true};
    VEC_EACH(access, known->accesses)
        if (access.extent == EXTENT_SIZED)
            add_scaled(&cost, sized_access_cost(call, access), 1);
    if (known->callback >= 0)
        add_scaled(&cost, (duration){UNKNOWN_CALL_NS, false}, GUESSED_ITERATIONS);
    return cost;
}

static duration call_cost(cost_model *model, const ir_stmt *call)
{
    const library_call *known = graph_library(model->graph, call);
    if (known)
        return library_cost(call, known);
    const ir_function *callee = ir_callee(call);
    if (!callee)
        return (duration){UNKNOWN_CALL_NS, false};
    const function_summary *summaries = model->graph->summaries;
    if (summaries[callee->id].component == summaries[call->block->function->id].component)
        return (duration){LONG_CALL_NS, false};
    duration cost = cost_of_function(model, callee);
    cost.typical += CALL_NS;
    return cost;
}

static double copy_cost(const ir_stmt *copy)
{
    if (copy->dest.kind == IR_MEMORY)
        return MAX(SIMPLE_NS, BYTE_NS * (double)copy->dest.ref->size);
    return copy->args.at[0].kind == IR_MEMORY ? SIMPLE_NS : 0;
}

duration cost_of_stmt(cost_model *model, const ir_stmt *stmt)
{
    switch (stmt->op) {
    case IR_CALL:
        return as_measured(call_cost(model, stmt), stmt->measured);
    case IR_COPY:
        return (duration){copy_cost(stmt), true};
    case IR_PHI:
    case IR_CLOBBER:
    case IR_JUMP:
        return (duration){0, true};
    case IR_DIV:
    case IR_MOD:
        /* An integer divisor that is constant becomes a multiply and a shift. */
        return (duration){stmt->args.at[1].kind == IR_INT ? 3 * SIMPLE_NS : DIVISION_NS, true};
    default:
        return (duration){SIMPLE_NS, true};
    }
}

/* Frequencies. */

typedef struct {
    cost_model *model;
    function_costs *costs;
    const ir_loop *loop; /* NULL for the function's outermost level */
    duration iteration;
} region;

/* Never quite 0 on a path that returns, so that a block's odds always have a sum to divide by. */
static double edge_odds(const cost_model *model, const ir_edge *edge)
{
    if (edge->kind != IR_NORMAL_EDGE || graph_doomed(model->graph, edge->to))
        return 0;
    return MAX(edge->probability, 1e-6);
}

static bool stays(const region *within, const ir_edge *edge)
{
    return !within->loop || ir_loop_contains(within->loop, edge->to);
}

/* How much of one iteration of `loop` leaves it along this edge. */
static double exit_weight(const region *within, const ir_loop *loop, const ir_edge *exit)
{
    double weight = within->costs->frequencies[exit->from->id] * edge_odds(within->model, exit);
    for (const ir_loop *inner = exit->from->loop; inner != loop && weight > 0; inner = inner->outer)
        weight *= within->costs->loops[inner->id].entries / within->costs->loops[inner->id].exit_weight;
    return weight;
}

static void send(region *within, const ir_edge *edge, double mass)
{
    const ir_block *to = edge->to;
    if (to->loop == within->loop) {
        if (!within->loop || to != within->loop->header)
            within->costs->frequencies[to->id] += mass;
    } else if (to->loop && to->loop->outer == within->loop && to == to->loop->header) {
        within->costs->loops[to->loop->id].entries += mass;
    }
}

/* An iteration is one that goes round, so exits take nothing from it. */
static void visit_block(region *within, const ir_block *block)
{
    double frequency = within->costs->frequencies[block->id], total = 0;
    VEC_EACH(stmt, block->stmts)
        add_scaled(&within->iteration, cost_of_stmt(within->model, stmt), frequency);
    VEC_EACH(edge, block->successors)
        total += stays(within, edge) ? edge_odds(within->model, edge) : 0;
    VEC_EACH(edge, block->successors)
        if (total > 0 && edge->to->id > block->id && stays(within, edge))
            send(within, edge, frequency * edge_odds(within->model, edge) / total);
}

static void visit_inner_loop(region *within, const ir_loop *inner)
{
    const loop_costs *costs = &within->costs->loops[inner->id];
    add_scaled(&within->iteration, costs->run, costs->entries);
    VEC_EACH(exit, inner->exits)
        if (costs->exit_weight > 0 && stays(within, exit))
            send(within, exit, costs->entries * exit_weight(within, inner, exit) / costs->exit_weight);
}

static void visit_region(region *within, ir_blocks blocks)
{
    const ir_block *first = blocks.at[0];
    if (first->loop != within->loop)
        within->costs->loops[first->loop->id].entries = 1;
    else if (!graph_doomed(within->model->graph, first))
        within->costs->frequencies[first->id] = 1;
    VEC_EACH(block, blocks) {
        if (block->loop == within->loop)
            visit_block(within, block);
        else if (block->loop->outer == within->loop && block == block->loop->header)
            visit_inner_loop(within, block->loop);
    }
}

static void estimate_loop(cost_model *model, function_costs *costs, const ir_loop *loop)
{
    region within = {model, costs, loop, {0, true}};
    visit_region(&within, loop->blocks);
    loop_costs *result = &costs->loops[loop->id];
    VEC_EACH(exit, loop->exits)
        result->exit_weight += exit_weight(&within, loop, exit);
    bool known = trips_profiled(loop, &result->iterations) || trips_constant(loop, &result->iterations);
    result->iterations = known ? MAX(result->iterations, 1) : GUESSED_ITERATIONS;
    result->run = (duration){0, known};
    add_scaled(&result->run, within.iteration, result->iterations);
    duration estimate = result->run;
    result->run = as_measured(estimate, loop->measured);
    /* An inner loop without a timer is as far from its estimate as this one is. */
    VEC_EACH(inner, loop->inner)
        if (inner->measured.runs == 0 && estimate.bounded && estimate.typical > 0)
            costs->loops[inner->id].run.typical *= result->run.typical / estimate.typical;
}

static void estimate_function(cost_model *model, const ir_function *function)
{
    function_costs *costs = &model->functions[function->id];
    costs->call = (duration){UNKNOWN_CALL_NS, false};
    if (function->blocks.count) {
        arena *memory = model->graph->unit->memory;
        costs->frequencies = ARENA_ARRAY(memory, double, function->blocks.count);
        costs->loops = ARENA_ARRAY(memory, loop_costs, function->loops.count);
        for (uint32_t i = function->loops.count; i-- > 0;)
            estimate_loop(model, costs, function->loops.at[i]);
        region within = {model, costs, NULL, {0, !(function->traits & IR_IRREGULAR)}};
        visit_region(&within, function->blocks);
        costs->call = within.iteration;
    }
    if (function->traits & IR_INDEPENDENT || model->graph->summaries[function->id].is_recursive)
        costs->call = (duration){MAX(costs->call.typical, LONG_CALL_NS), false};
}

static int callees_first(const void *a, const void *b, void *summaries)
{
    uint32_t first = ((function_summary *)summaries)[*(const uint32_t *)a].component;
    uint32_t second = ((function_summary *)summaries)[*(const uint32_t *)b].component;
    return (first > second) - (first < second);
}

cost_model *cost_new(const unit_graph *graph)
{
    const ir_unit *unit = graph->unit;
    cost_model *model = ARENA_NEW(unit->memory, cost_model);
    *model = (cost_model){graph, ARENA_ARRAY(unit->memory, function_costs, unit->functions.count)};
    uint32_t *order = ARENA_ARRAY(unit->memory, uint32_t, unit->functions.count);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        order[i] = i;
    qsort_r(order, unit->functions.count, sizeof *order, callees_first, graph->summaries);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        estimate_function(model, unit->functions.at[order[i]]);
    return model;
}

duration cost_of_loop(cost_model *model, const ir_loop *loop)
{
    return model->functions[loop->header->function->id].loops[loop->id].run;
}

double cost_iterations(cost_model *model, const ir_loop *loop)
{
    return model->functions[loop->header->function->id].loops[loop->id].iterations;
}

/* GCC's count of a loop's header includes the last test, which starts no iteration. */
static bool counts_last_test(const ir_loop *loop)
{
    bool has_body_after =
        loop->blocks.count > 2 || (loop->blocks.count == 2 && loop->blocks.at[1]->stmts.count > 1);
    return loop->header->count > 0 && loop->exits.count && loop->exits.at[0]->from == loop->header &&
           has_body_after;
}

double cost_completed_iterations(cost_model *model, const ir_loop *loop)
{
    return cost_iterations(model, loop) - counts_last_test(loop);
}

duration cost_of_function(cost_model *model, const ir_function *function)
{
    return model->functions[function->id].call;
}

double cost_frequency(cost_model *model, const ir_block *block, const ir_loop *within)
{
    if (within && !ir_loop_contains(within, block))
        return 0;
    const function_costs *costs = &model->functions[block->function->id];
    double frequency = costs->frequencies[block->id];
    for (const ir_loop *loop = block->loop; loop != within; loop = loop->outer) {
        const loop_costs *inner = &costs->loops[loop->id];
        frequency = MIN(frequency * inner->entries * inner->iterations, CEILING);
    }
    return frequency;
}
