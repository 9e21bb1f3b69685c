/* Races in a recursion. Each call that is offered is a thread, which may make any of the recursion's
   accesses until it is joined. One level is enough to check, since a call's ranges hold its callees'. */
#include "verify/tasks.h"

#include "ir/query.h"
#include "plan/conflicts.h"
#include "plan/fork.h"

typedef struct {
    const plan *site;
    const fork_plan *forks;
    study *all;             /* sibling n is thread n + 1 */
    const moment **moments; /* by statement id: after its joins */
} model;

static const sibling *sibling_at(const fork_plan *forks, const ir_stmt *stmt)
{
    for (uint32_t n = 0; n < forks->siblings.count; n++)
        if (forks->siblings.at[n].call == stmt)
            return &forks->siblings.at[n];
    return NULL;
}

static const moment *walk_block(const model *calls, const ir_block *block, const moment *when)
{
    const fork_plan *forks = calls->forks;
    VEC_EACH(stmt, forks->order[block->id]) {
        for (uint32_t n = 0; n < forks->siblings.count; n++)
            if (forks->joins[stmt->id] >> n & 1)
                when = moment_with(calls->all, when, n + 1, 0);
        calls->moments[stmt->id] = when;
        const sibling *started = sibling_at(forks, stmt);
        if (started && started->offered)
            when = tasks_start(calls->all, (uint32_t)(started - forks->siblings.at) + 1, when);
    }
    return when;
}

/* A doomed block bails, which stops the whole task. */
static void walk_function(const model *calls)
{
    const ir_blocks blocks = calls->forks->context->function->blocks;
    const moment **before = ARENA_ARRAY(calls->all->memory, const moment *, blocks.count);
    before[0] = moment_initial(calls->all);
    for (uint32_t next = 0; next < blocks.count;) {
        const ir_block *block = blocks.at[next++];
        if (!before[block->id] || graph_doomed(calls->site->area->graph, block))
            continue;
        const moment *after = walk_block(calls, block, before[block->id]);
        VEC_EACH(edge, block->successors) {
            const moment *merged = moment_merge(calls->all, before[edge->to->id], after);
            next = merged == before[edge->to->id] ? next : MIN(next, edge->to->id);
            before[edge->to->id] = merged;
        }
    }
}

/* The statement of the recursive function that leads to an occurrence, or NULL if it lies outside. */
static const ir_stmt *stmt_behind(const fork_plan *forks, occurrence at)
{
    while (at.context && at.context != forks->context)
        at = (occurrence){at.context->parent, at.context->call};
    return at.context ? at.stmt : NULL;
}

static bool recurses(const fork_plan *forks, const ir_stmt *stmt)
{
    VEC_EACH(again, forks->context->recursive_calls)
        if (stmt_behind(forks, again) == stmt)
            return true;
    return false;
}

static bool is_within_ranges(const fork_plan *forks, const site_access *made)
{
    const root origin = made->origin;
    int32_t parameter = origin.recursion == forks->context ? origin.parameter : -1;
    if (parameter < 0 && origin.context == forks->context && origin.pointer.kind == IR_VALUE)
        parameter = origin.pointer.value->parameter;
    if (parameter < 0 || !forks->ranges)
        return false;
    const parameter_range range = forks->ranges->ranges[parameter];
    return range.bounded && (range.writes || (range.reads && !made->writes));
}

static bool is_race(const model *calls, const site_access *a, const site_access *b, bool compares_ranges)
{
    const plan *site = calls->site;
    return (a->writes || b->writes) && roots_may_share(site->facts, a->origin, b->origin) &&
           !(compares_ranges && is_within_ranges(calls->forks, a) && is_within_ranges(calls->forks, b)) &&
           !is_guarded(site, view_of(site, a, PART_BODY), view_of(site, b, PART_BODY), PAR_APART);
}

static plan_race race_on_memory(const model *calls, const ir_stmt *stmt, uint32_t running)
{
    const fork_plan *forks = calls->forks;
    const bool does_all = recurses(forks, stmt);
    const bool compares_ranges = sibling_at(forks, stmt) && (forks->pending[stmt->id] >> running & 1);
    VEC_EACH(own, calls->site->facts->all) {
        const ir_stmt *maker = stmt_behind(forks, own->at);
        if (!maker || (maker != stmt && !does_all))
            continue;
        VEC_EACH(other, calls->site->facts->all)
            if (stmt_behind(forks, other->at) && is_race(calls, own, other, compares_ranges))
                return (plan_race){tasks_side(calls->site, "a forked call", other),
                                   tasks_side(calls->site, does_all ? "its sibling" : "its caller", own)};
    }
    return (plan_race){0};
}

static bool is_used_by(const ir_value *value, const ir_stmt *stmt)
{
    if (value)
        VEC_EACH(use, value->uses)
            if (use == stmt)
                return true;
    return false;
}

/* The join stores the result, in the caller's frame, and in the PHI that only passes it on. */
static plan_race race_on_result(const ir_stmt *stmt, sibling running)
{
    const bool passes_it_on = running.alias && running.alias->definition == stmt;
    const bool uses_it =
        (is_used_by(ir_result(running.call), stmt) && !passes_it_on) || is_used_by(running.alias, stmt);
    if (!uses_it && stmt->op != IR_RETURN)
        return (plan_race){0};
    return (plan_race){{"a forked call", running.call, "delivers its result"},
                       {"its caller", stmt, uses_it ? "uses the result" : "returns"}};
}

plan_race race_between_siblings(const plan *site)
{
    arena *memory = site->area->memory;
    const fork_plan *forks = site->forks;
    const ir_stmts stmts = forks->context->function->stmts;
    const model calls = {site, forks, tasks_new(memory, forks->siblings.count + 1),
                         ARENA_ARRAY(memory, const moment *, stmts.count)};
    walk_function(&calls);
    plan_race found = {0};
    VEC_EACH(stmt, stmts)
        VEC_EACH(offered, forks->siblings) {
            if (found.first.stmt ||
                !order_running(calls.moments[stmt->id], calls.all->threads.at[offered_index + 1]))
                continue;
            found = race_on_result(stmt, offered);
            if (!found.first.stmt)
                found = race_on_memory(&calls, stmt, offered_index);
        }
    return found;
}
