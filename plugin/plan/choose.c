#include "plan/chooser.h"

#include "ir/query.h"
#include "plan/estimate.h"
#include "plan/fork.h"
#include "plan/saving.h"
#include "profile/verdict.h"

#include <string.h>

bool chooser_is_forced(const chooser *state)
{
    return state->settings->threshold_ns == 0;
}

plan *chooser_open(const chooser *state, const ir_loop *loop, ir_stmt *first, ir_stmt *end)
{
    arena *memory = arena_new();
    const scope *area =
        loop ? scope_of_loop(memory, state->graph, loop) : scope_between(memory, state->graph, first, end);
    plan *site = plan_new(area, state->costs, 0);
    if (!site) {
        arena_free(memory);
        return NULL;
    }
    bool wanted = (area->function->traits & IR_PARALLELISE) && !state->settings->threshold_given;
    site->flags = chooser_is_forced(state) ? PAR_FORCED : wanted ? PAR_WANTED : 0;
    site->threshold_ns = state->settings->threshold_ns;
    return site;
}

static void say(const chooser *state, remark_kind kind, const ir_stmt *at, const char *text)
{
    VEC_PUSH(state->graph->unit->memory, *state->said, (remark){kind, at->block->function, at, text});
}

static void release_arena(void *memory)
{
    arena_free(memory);
}

void chooser_accept(chooser *state, plan *site, const ir_stmt *at, const char *pattern, const char *how)
{
    arena *memory = state->graph->unit->memory;
    const ir_function *function = site->area->function;
    const char *file = at->location.file ? at->location.file : state->graph->unit->file;
    arena_own(memory, site->area->memory, release_arena);
    estimate_cost(site);
    site->pattern = pattern;
    site->name = arena_printf(memory, "%s:%u:%u %s", strrchr(file, '/') ? strrchr(file, '/') + 1 : file,
                              at->location.line, at->location.column, function->name);
    VEC_PUSH(memory, state->functions[function->id].sites, site);
    uint32_t checks = site->tables->checks.count;
    const char *guards =
        checks ? arena_printf(memory, ", behind %u run-time check%s", checks, checks > 1 ? "s" : "") : "";
    const char *timing = profile_endorse(site, at);
    say(state, REMARK_OPTIMISED, at, arena_printf(memory, "%s (%s)%s%s", how, pattern, guards, timing));
    journal_add(state->kept, site, at, NULL);
}

void chooser_reject(chooser *state, plan *site, const ir_stmt *at, const char *subject, const char *reason)
{
    function_choice *choice = &state->functions[at->block->function->id];
    reason = reason ? reason : "it is too large to analyse";
    const char *text = arena_printf(state->graph->unit->memory, "%s stays sequential: %s", subject, reason);
    journal_add(state->kept, site, at, reason);
    say(state, REMARK_MISSED, at, text);
    if (!choice->first_refusal)
        choice->first_refusal = text;
    if (site)
        arena_free(site->area->memory);
}

double chooser_shared_work(const chooser *state, const ir_stmt *stmt)
{
    const ir_function *callee = ir_callee(stmt);
    if (!callee || callee == stmt->block->function)
        return 0;
    const function_choice *choice = &state->functions[callee->id];
    return choice->has_forks ? cost_of_stmt(state->costs, stmt).typical : choice->shared_work;
}

bool chooser_is_taken(const chooser *state, const ir_stmt *stmt)
{
    VEC_EACH(site, state->functions[stmt->block->function->id].sites)
        if (scope_has(site->area, stmt) && (site->area->loop || plan_role(site, stmt)->stretch))
            return true;
    return false;
}

/* For each iteration of `within`, or for each call if that is NULL. */
static double count_launches(const chooser *state, const ir_function *function, const ir_loop *within)
{
    double launches = 0;
    VEC_EACH(site, state->functions[function->id].sites) {
        const ir_block *start = site->area->loop ? site->area->loop->entry->from : site->area->first->block;
        launches += cost_frequency(state->costs, start, within);
    }
    VEC_EACH(stmt, function->stmts)
        if (ir_callee(stmt) && !chooser_is_taken(state, stmt))
            launches += state->functions[ir_callee(stmt)->id].launches *
                        cost_frequency(state->costs, stmt->block, within);
    return launches;
}

/* Both run equally often, so what they save in one run of the loop ranks them in the whole program too. */
bool chooser_saves_more_within(const chooser *state, const plan *site, inner_chooser *choose_within)
{
    /* The machine is not known yet. A small lead may be the profile's noise, and is not worth finer grains.
     */
    const int cores = 8, most_trials = 2;
    const double clear_lead = 1.1, most = 1 - 1.0 / cores;
    const ir_loop *loop = site->area->loop;
    if (loop->measured.runs == 0 || site->work <= 0 || chooser_is_forced(state) ||
        state->trials == most_trials)
        return false;
    double whole = cost_of_loop(state->costs, loop).typical,
           iterations = cost_completed_iterations(state->costs, loop);
    double own = whole * (1 - loop_time_left(site->serial / site->work, iterations, cores)) - LAUNCH_NS;
    if (own * clear_lead >= whole * most)
        return false;

    function_choice *choice = &state->functions[site->area->function->id], before = *choice;
    remarks unsaid = {0};
    chooser trial = {state->graph, state->costs,     state->settings,  &unsaid,
                     NULL,         state->functions, state->trials + 1};
    double shared = fmin(iterations * choose_within(&trial, loop), whole);
    double within =
        shared * most - iterations * count_launches(state, site->area->function, loop) * LAUNCH_NS;
    *choice = before;
    return within > own * clear_lead;
}

static const char *recursion_pattern(const chooser *state, const ir_function *function)
{
    VEC_EACH(request, state->functions[function->id].proposed)
        if (request.action == ACTION_FORK)
            return request.pattern;
    return NULL;
}

/* A recursion becomes a site where it is called from outside, so that its own code stays as it is. */
static void choose_recursion(chooser *state, ir_stmt *call)
{
    const ir_function *callee = ir_callee(call), *caller = call->block->function;
    const char *pattern = callee ? recursion_pattern(state, callee) : NULL;
    if (!pattern ||
        state->graph->summaries[callee->id].component == state->graph->summaries[caller->id].component ||
        (caller->traits & (IR_NO_PARALLELISE | IR_IRREGULAR)) || graph_doomed(state->graph, call->block))
        return;
    const char *subject = arena_printf(caller->unit->memory, "the recursion of '%s'", callee->name);
    plan *site = chooser_open(state, NULL, call, caller->stmts.at[call->id + 1]);
    if (!site || !fork_plan_call(site, call)) {
        chooser_reject(state, site, call, subject, site ? site->refusal : NULL);
        return;
    }
    chooser_accept(state, site, call, pattern,
                   arena_printf(caller->unit->memory, "%s runs in parallel", subject));
    state->functions[callee->id].has_forks = true;
}

static void examine(chooser *state, ir_function *function)
{
    function_choice *choice = &state->functions[function->id];
    if (choice->examined)
        return;
    choice->examined = true;
    VEC_EACH(stmt, function->stmts) {
        if (!ir_callee(stmt))
            continue;
        examine(state, ir_callee(stmt));
        choose_recursion(state, stmt);
        if (!stmt->block->loop && chooser_shared_work(state, stmt) > 0)
            choice->shared_work +=
                chooser_shared_work(state, stmt) * cost_frequency(state->costs, stmt->block, NULL);
    }
    VEC_EACH(loop, function->loops)
        if (!loop->outer && loop->entry && choice->proposed.count)
            choice->shared_work +=
                choose_loop(state, loop) * cost_frequency(state->costs, loop->entry->from, NULL);
    choose_early_starts(state, function);
    choice->launches = count_launches(state, function, NULL);
}

static void warn_if_nothing_came(const chooser *state, const ir_function *function)
{
    const function_choice *choice = &state->functions[function->id];
    if (!(function->traits & IR_PARALLELISE) || !function->blocks.count || choice->sites.count ||
        choice->has_forks)
        return;
    const char *reason = choice->first_refusal
                             ? choice->first_refusal
                             : "it has no loop, pair of calls or recursion that takes long enough";
    const char *text =
        arena_printf(function->unit->memory, "nothing in '%s' runs in parallel; %s", function->name, reason);
    VEC_PUSH(function->unit->memory, *state->said, (remark){REMARK_WARNING, function, NULL, text});
}

plans choose_sites(const unit_graph *graph, cost_model *costs, const options *settings, proposals proposed,
                   remarks *said, journal *kept)
{
    ir_unit *unit = graph->unit;
    chooser state = {graph, costs, settings,
                     said,  kept,  ARENA_ARRAY(unit->memory, function_choice, unit->functions.count),
                     0};
    VEC_EACH(request, proposed)
        VEC_PUSH(unit->memory, state.functions[request.function->id].proposed, request);
    plans chosen = {0};
    VEC_EACH(function, unit->functions)
        examine(&state, function);
    VEC_EACH(function, unit->functions) {
        /* Its own unit has these sites. They were planned only to learn what they would win. */
        if (function->traits & IR_BORROWED)
            continue;
        warn_if_nothing_came(&state, function);
        VEC_EACH(site, state.functions[function->id].sites)
            VEC_PUSH(unit->memory, chosen, site);
    }
    return chosen;
}
