/* Chooses the level of a loop nest to share. */
#include "plan/choose_loops.h"

#include "ir/query.h"
#include "nests/nests.h"
#include "plan/explain.h"
#include "plan/loop.h"

/* Shares of an iteration. Up to the first, no inner level could do better; past the second, nothing is won.
 */
static const double negligible_serial = 0.1, most_serial = 0.55;

/* Nanoseconds. An iteration that is sure to be shorter is mostly memory traffic, which a tail repeats; and
   such loops are often hot and short, so that even the test at their entry would show. */
static const double cheap_iteration = 30;

/* Below this share of an iteration a body is only bookkeeping, and not a site even when one is asked for. */
static const double least_forced = 0.25;

static const ir_stmt *loop_position(const ir_loop *loop)
{
    VEC_EACH(exit, loop->exits)
        if (ir_terminator(exit->from)->location.line == loop->location.line)
            return ir_terminator(exit->from);
    VEC_EACH(block, loop->blocks)
        if (ir_terminator(block)->location.line)
            return ir_terminator(block);
    return ir_terminator(loop->header);
}

/* A cheap look that spares most loops of a large program the full analysis. */
static const char *plain_obstacle(const chooser *state, const ir_loop *loop)
{
    double work = 0, opaque = 0, heaviest = -1;
    const ir_stmt *culprit = NULL;
    VEC_EACH(block, loop->blocks) {
        double runs = cost_frequency(state->costs, block, loop);
        VEC_EACH(stmt, block->stmts) {
            double weight = runs * cost_of_stmt(state->costs, stmt).typical;
            work += weight;
            if (!(graph_effects(state->graph, stmt) & (EFFECT_UNKNOWN | EFFECT_ORDERED | EFFECT_THREAD)))
                continue;
            opaque += weight;
            culprit = weight > heaviest ? stmt : culprit;
            heaviest = weight > heaviest ? weight : heaviest;
        }
    }
    /* In a marked function, declared operations may account for what looks opaque. */
    bool is_marked = loop->header->function->traits & IR_PARALLELISE;
    return opaque > most_serial * work && !is_marked ? explain_opaque(state->graph, culprit) : NULL;
}

static const char *pattern_of(proposals proposed, const ir_loop *loop, uint32_t needed)
{
    const proposal *best = NULL;
    VEC_EACH(request, proposed)
        if (request.loop == loop && (needed >> request.action & 1) &&
            (!best || request.action > best->action))
            best = &proposed.at[request_index];
    return best ? best->pattern : "";
}

/* Such a guard reads an index for each iteration, which takes longer than a cheap iteration does. */
static bool inspects_iterations(const guard *tables)
{
    VEC_EACH(check, tables->checks)
        if (tables->sources.at[tables->spans.at[check.a].address]->scattered ||
            tables->sources.at[tables->spans.at[check.b].address]->scattered)
            return true;
    return false;
}

static bool is_plain(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        if (plan_role(site, stmt)->in_head || !plan_role(site, stmt)->in_body)
            return false;
    return site->counted_test && !(site->flags & (PAR_OPENS | PAR_PRINTS)) &&
           !(plan_deeds(site, true) & DOES_RELEASE) && !inspects_iterations(site->tables);
}

static bool pays(const chooser *state, plan *site)
{
    double in_body = 0;
    VEC_EACH(stmt, site->area->stmts)
        if (plan_role(site, stmt)->stretch && !plan_role(site, stmt)->in_tail &&
            !plan_role(site, stmt)->in_head && stmt->op != IR_PHI && stmt != ir_terminator(stmt->block))
            in_body += plan_weight(site, stmt);
    bool insists = chooser_is_forced(state) || (site->flags & PAR_WANTED);
    bool is_worthwhile =
        site->serial <= most_serial * site->work && (site->work >= cheap_iteration || is_plain(site));
    if (insists ? in_body > least_forced * site->work : is_worthwhile)
        return true;
    return plan_refuse(
        site, site->obstacle ? site->obstacle
                             : "its iterations are too short to be checked singly, or handed over in order");
}

plan *choose_as_if_speculating(const chooser *state, const ir_loop *loop)
{
    bool is_candidate = loop->entry && !(loop->header->function->traits & (IR_NO_PARALLELISE | IR_IRREGULAR));
    plan *site = is_candidate && !plain_obstacle(state, loop) ? chooser_open(state, loop, NULL, NULL) : NULL;
    if (!site)
        return NULL;
    site->allowed = (1U << ACTION_REORDER) - 1;
    if (loop_plan(site) && pays(state, site))
        return site;
    arena_free(site->area->memory);
    return NULL;
}

/* Follows the remark on the site itself. */
static void remark_on_speculation(const chooser *state, const plan *site, const ir_stmt *at)
{
    arena *memory = state->graph->unit->memory;
    if (site->needed & 1U << ACTION_SPECULATE)
        VEC_PUSH(memory, *state->said,
                 (remark){REMARK_OPTIMISED, at->block->function, at, explain_speculation(site)});
}

static double choose_inner(chooser *state, const ir_loop *loop)
{
    double shared = 0;
    VEC_EACH(inner, loop->inner)
        if (inner->entry)
            shared += choose_loop(state, inner) * cost_frequency(state->costs, inner->entry->from, loop);
    VEC_EACH(block, loop->blocks)
        if (block->loop == loop)
            VEC_EACH(stmt, block->stmts)
                shared += chooser_shared_work(state, stmt) * cost_frequency(state->costs, block, loop);
    return shared;
}

/* A callee's own sites are better than a heavy tail, and a recursion's than a copy of all that it works on.
 */
static bool callees_do_better(const chooser *state, const plan *site)
{
    double shared = 0, forked = 0;
    VEC_EACH(stmt, site->area->stmts) {
        double own =
            chooser_shared_work(state, stmt) * cost_frequency(state->costs, stmt->block, site->area->loop);
        shared += own;
        forked += own > 0 && state->functions[ir_callee(stmt)->id].has_forks ? own : 0;
    }
    bool copies_memory = site->needed & (1U << ACTION_PRIVATISE | 1U << ACTION_SPECULATE);
    return (site->serial > negligible_serial * site->work && shared > site->work - site->serial) ||
           (copies_memory && forked > most_serial * site->work);
}

/* Likewise where a segment inside an inner loop shows that the inner loop is the one to share. */
static bool only_inner_work(const plan *site)
{
    double outer = 0;
    VEC_EACH(stretch, site->segments)
        if (stretch->first->block->loop == site->area->loop)
            VEC_EACH(stmt, stretch->stmts)
                outer += plan_weight(site, stmt);
    return outer < most_serial * site->work;
}

double choose_loop(chooser *state, const ir_loop *loop)
{
    function_choice *choice = &state->functions[loop->header->function->id];
    uint32_t allowed = 0;
    VEC_EACH(request, choice->proposed)
        allowed |= request.loop == loop && request.action < ACTION_REORDER ? 1U << request.action : 0;
    double whole = cost_of_loop(state->costs, loop).typical, iteration = 0;
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            iteration += cost_frequency(state->costs, block, loop) * cost_of_stmt(state->costs, stmt).typical;
    double trips = iteration > 0 ? whole / iteration : 0;
    const ir_stmt *at = loop_position(loop);
    if (nests_choose(state, loop, at))
        return whole;
    const char *obstacle = allowed ? plain_obstacle(state, loop) : NULL;
    plan *site = allowed && !obstacle ? chooser_open(state, loop, NULL, NULL) : NULL;
    if (site)
        site->allowed = allowed;
    bool planned = site && loop_plan(site) && pays(state, site);
    if (planned && callees_do_better(state, site))
        planned = plan_refuse(site, "more is won inside the functions that it calls");
    if (planned && chooser_saves_more_within(state, site, choose_inner))
        planned = plan_refuse(site, "by the profile, sharing the work inside it saves more time");
    uint32_t earlier = choice->sites.count;
    double inside = !planned || (site->serial > negligible_serial * site->work && only_inner_work(site))
                        ? choose_inner(state, loop)
                        : 0;
    if (planned && choice->sites.count > earlier)
        planned = plan_refuse(site, "an inner loop is shared instead");
    if (!planned) {
        if (allowed)
            chooser_reject(state, site, at, "loop", site ? site->refusal : obstacle);
        return trips * inside;
    }
    chooser_accept(state, site, at, pattern_of(choice->proposed, loop, site->needed),
                   "loop runs in parallel");
    remark_on_speculation(state, site, at);
    /* Short iterations only pay if there are many, which nothing here can know. */
    double odds = site->work < 3 * cheap_iteration && !chooser_is_forced(state) ? 0.5 : 1;
    return site->serial < site->work ? odds * whole * (1 - site->serial / site->work) : 0;
}
