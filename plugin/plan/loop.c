#include "plan/loop.h"

#include "ir/query.h"
#include "plan/buffers.h"
#include "plan/draws.h"
#include "plan/estimate.h"
#include "plan/explain.h"
#include "plan/guesses.h"
#include "plan/partition.h"
#include "plan/regions.h"
#include "plan/segments.h"
#include "plan/strays.h"
#include "plan/updates.h"
#include "plan/word.h"

#include <math.h>

/* Nanoseconds to hand over one word, to mark and commit, and to deliver a task of one iteration. */
static const double word_cost = 0.7, mark_cost = 20, task_cost = 150;

static bool tail_leaves(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        if (partition_tail_leaves_at(site, stmt))
            return true;
    return false;
}

static bool body_may_stop(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        if (scope_exits_at(site->area, stmt) && stmt != site->counted_test && !plan_role(site, stmt)->in_head)
            return true;
    return false;
}

static bool has_head(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        if (plan_role(site, stmt)->in_head)
            return true;
    return false;
}

/* Results from an inner loop might outgrow memory, and then the task must be free to give up. */
static bool results_have_no_bound(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        if (!plan_role(site, stmt)->in_body && stmt->block->loop != site->area->loop)
            return !estimate_is_bounded(site);
    return false;
}

static bool is_speculative(const plan *site, grouping groups, conflicts found)
{
    return plan_has_visible_deeds(site) || body_may_stop(site) || tail_leaves(site) ||
           regions_may_bail(site, groups, found) || results_have_no_bound(site);
}

static bool touched_by(const plan *site, const group *memory, bool by_body, bool writing)
{
    VEC_EACH(member, memory->members)
        if (plan_role(site, member->top)->in_body == by_body && (member->writes || !writing))
            return true;
    return false;
}

/* A body reads only its own part of a sum, which the tail must not take for the whole. */
static bool splits_an_update(const plan *site, const group *memory)
{
    VEC_EACH(member, memory->members) {
        const site_access *load = load_of_update(site->facts, member);
        if (load && plan_role(site, load->top)->in_body != plan_role(site, member->top)->in_body)
            return true;
    }
    return false;
}

/* Gives windows to what a speculative body writes. Returns false after ruling something out. */
static bool settle_memory(const plan *site, grouping groups, bool speculative, restrictions *ruled_out)
{
    bool settled = true;
    VEC_EACH(memory, groups.all) {
        bool unusable = false;
        if (!touched_by(site, memory, true, false)) {
            memory->kept = KEPT_IN_ORDER;
        } else if (memory->kept == KEPT_IN_WINDOW) {
            par_treatment treatment = memory->window.treatment;
            unusable = treatment == PAR_SUMMED ? splits_an_update(site, memory)
                                               : touched_by(site, memory, false, treatment != PAR_PRIVATE);
        } else if (speculative && touched_by(site, memory, true, true)) {
            unusable = !group_fits_window(site, memory);
            memory->kept = KEPT_IN_WINDOW;
            memory->window = (par_region){PAR_BUFFERED, 0};
        }
        ruled_out->ordered_accesses[memory->members.at[0]->id] |= unusable;
        settled &= !unusable;
    }
    return settled;
}

static bool settle_values(const plan *site, restrictions *ruled_out)
{
    bool settled = true, leaves = tail_leaves(site) || site->shared_exits.count;
    VEC_EACH(stmt, site->area->stmts) {
        const role *part = plan_role(site, stmt);
        if (part->in_head && part->ordered)
            settled = !(ruled_out->no_heads = true);
    }
    /* A fold is only added up after a task's last iteration, so the tail must get that far. */
    VEC_EACH(value, site->carries)
        if (value.kind == CARRY_FOLD && leaves)
            settled = !(ruled_out->no_folds = true);
    return settled;
}

/* A par_independent call cannot be taken back. */
static bool settle_waiting(const plan *site, bool speculative, restrictions *ruled_out)
{
    return !speculative || !(plan_deeds(site, true) & DOES_WAIT) || !(ruled_out->no_waiting = true);
}

/* A body would not see what the tail does to a relation in the same task. */
static bool settle_operations(const plan *site, restrictions *ruled_out)
{
    return !(plan_deeds(site, true) & plan_deeds(site, false) & DOES_OPERATE) ||
           !(ruled_out->no_operations = true);
}

/* The runtime skips a whole iteration's draws, so the body must make them all, and no head any. */
static bool settle_draws(const plan *site, restrictions *ruled_out)
{
    VEC_EACH(stmt, site->area->stmts) {
        const role *part = plan_role(site, stmt);
        if (site->draws && (facts_of(site->facts, stmt)->deeds & DOES_RANDOM) &&
            (part->in_head || !part->in_body))
            return !(ruled_out->no_counted_draws = true);
    }
    return true;
}

static void lay_out_state(plan *site)
{
    uint32_t kept = 0;
    VEC_EACH(value, site->carries) {
        if (!plan_role(site, value.phi)->in_body)
            continue;
        if (value.kind != CARRY_COUNTER) {
            value.offset = site->state_size;
            site->state_size += (value.phi->dest.type.bytes + 7U) / 8 * 8;
        }
        site->carries.at[kept++] = value;
    }
    site->carries.count = kept;
}

static bool tail_observes(const plan *site, grouping groups, conflicts found)
{
    uint32_t released = plan_deeds(site, true) & DOES_RELEASE;
    VEC_EACH(stmt, site->area->stmts) {
        const conduct *doing = facts_of(site->facts, stmt);
        if (plan_role(site, stmt)->in_body)
            continue;
        if ((doing->deeds & ~DOES_FLOAT) || partition_tail_leaves_at(site, stmt) ||
            (released && doing->shared.count))
            return true;
        VEC_EACH(member, doing->shared)
            if (groups.of[member->id]->kept == KEPT_IN_WINDOW &&
                groups.of[member->id]->window.treatment != PAR_SUMMED)
                return true;
    }
    VEC_EACH(pair, found)
        if (pair.how == MEET_UNLESS_FENCED && plan_role(site, pair.a->top)->in_body &&
            !plan_role(site, pair.b->top)->in_body)
            return true;
    return false;
}

/* Scratch memory is stored whole, so it must be full wherever the tail looks. */
static bool settle_scratch(const plan *site, grouping groups, conflicts found, restrictions *ruled_out)
{
    VEC_EACH(memory, groups.all)
        if (memory->kept == KEPT_IN_WINDOW && memory->window.treatment == PAR_SCRATCH && !memory->is_filled &&
            (site->shared_exits.count || tail_observes(site, groups, found)))
            return !(ruled_out->no_whole_scratch = true);
    return true;
}

static void place_marks(plan *site)
{
    site->flags |= PAR_MARKS;
    VEC_EACH(region, site->regions)
        site->flags |= region.treatment == PAR_BUFFERED ? PAR_OPENS : 0;
    VEC_EACH(stretch, site->segments) {
        VEC_EACH(stmt, stretch->stmts) {
            const conduct *doing = facts_of(site->facts, stmt);
            stretch->marked |= doing->deeds != 0;
            VEC_EACH(member, doing->shared)
                stretch->marked |= member->writes;
        }
    }
}

static void set_flags(plan *site, bool speculative)
{
    uint32_t body = plan_deeds(site, true), tail = plan_deeds(site, false);
    bool may_hang = false;
    VEC_EACH(stmt, site->area->stmts)
        may_hang |= plan_role(site, stmt)->in_body && partition_may_hang(site, stmt);
    site->flags |= speculative ? PAR_SPECULATIVE : 0;
    site->flags |= site->draws ? PAR_COUNTS_DRAWS : 0;
    site->flags |= site->counted_test ? PAR_COUNTED : 0;
    site->flags |= (tail_leaves(site) && may_hang) || (tail & DOES_UNKNOWN) ? PAR_SINGLE : 0;
    plan_flag_deeds(site, body, tail);
}

static bool note_actions(plan *site, grouping groups)
{
    bool allowed = plan_uses(site, ACTION_SHARE), folds = false;
    VEC_EACH(stmt, site->area->stmts)
        folds |= !plan_role(site, stmt)->in_body;
    VEC_EACH(value, site->carries)
        folds |= value.kind == CARRY_FOLD;
    VEC_EACH(memory, groups.all) {
        if (memory->kept != KEPT_IN_WINDOW)
            continue;
        par_treatment treatment = memory->window.treatment;
        folds |= treatment == PAR_SUMMED;
        if (treatment == PAR_SCRATCH || treatment == PAR_PRIVATE || par_is_validated(treatment))
            plan_uses(site, par_is_validated(treatment) && (site->allowed & 1U << ACTION_SPECULATE)
                                ? ACTION_SPECULATE
                                : ACTION_PRIVATISE);
    }
    if (site->flags & PAR_OPERATES)
        plan_uses(site, ACTION_SPECULATE);
    uint32_t deeds = plan_deeds(site, true) | plan_deeds(site, false);
    bool pipelines = has_head(site) || site->draws || site->shared_exits.count || !site->counted_test ||
                     (deeds & (DOES_PRINT | DOES_READ | DOES_UNKNOWN | DOES_SYSTEM));
    /* Plain sharing is only asked for by name when nothing more is needed. */
    if (folds || pipelines || site->needed != 1U << ACTION_SHARE) {
        site->needed &= ~(1U << ACTION_SHARE);
        allowed =
            (!folds || plan_uses(site, ACTION_FOLD)) && (!pipelines || plan_uses(site, ACTION_PIPELINE));
    }
    return allowed || plan_refuse(site, "no pattern allows what it needs");
}

static void sum_work(plan *site)
{
    site->work = 0;
    VEC_EACH(stmt, site->area->stmts)
        site->work += plan_weight(site, stmt);
}

static void weigh(plan *site)
{
    sum_work(site);
    site->serial = (site->flags & PAR_SINGLE ? task_cost : 0) + draws_cost(site);
    VEC_EACH(stmt, site->area->stmts) {
        const role *part = plan_role(site, stmt);
        bool is_idle = part->in_body && part->in_tail && site->segments.count == 1 &&
                       !site->segments.at[0]->results.count;
        site->serial += ((part->in_tail && !is_idle) + part->in_head) * plan_weight(site, stmt);
    }
    double inner_bytes = 0;
    VEC_EACH(stretch, site->segments) {
        double runs = cost_frequency(site->costs, stretch->first->block, site->area->loop);
        inner_bytes += stretch->first->block->loop != site->area->loop
                           ? runs * sizeof(int64_t) * stretch->results.count
                           : 0;
        double words = stretch->results.count;
        VEC_EACH(object, stretch->objects)
            words += 1 + (double)object->size / 32;
        site->serial += runs * (words * word_cost + (stretch->marked ? mark_cost : 0));
    }
    if (inner_bytes >= 1)
        site->longest_iteration_ns = (uint64_t)fmin(PAR_MOST_RESULT_BYTES * site->work / inner_bytes, 1e18);
}

/* A head has only the carried windows, and shares its callees' clones with the body. */
static bool head_can_reach_its_memory(plan *site)
{
    VEC_EACH(member, site->facts->all) {
        handling how = site->handlings[member->id];
        bool needs_other =
            how.fences || (how.region != NO_REGION && site->regions.at[how.region].treatment != PAR_CARRIED);
        if (plan_role(site, member->top)->in_head && needs_other && member->at.context->parent)
            return plan_refuse(site, explain_obstacle(site, member->top));
    }
    return true;
}

static bool tail_can_follow_exceptions(plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        VEC_EACH(edge, stmt->block->successors)
            if (stmt->may_throw && !plan_role(site, stmt)->in_body && edge->kind == IR_EXCEPTION_EDGE &&
                ir_loop_contains(site->area->loop, edge->to))
                return plan_refuse(site, "it catches exceptions from the part that must run in order");
    return true;
}

bool loop_plan(plan *site)
{
    const scope *area = site->area;
    conflicts found = {0};
    sum_work(site);
    conflicts_settle_loads(site);
    buffers_guess_bounds(site);
    if (!word_is_given(site))
        guess_bounds(site);
    if (!conflicts_find(site, &found))
        return false;
    const dependences *graph = dependences_new(site, found);
    restrictions ruled_out = {.ordered_accesses = ARENA_ARRAY(area->memory, bool, site->facts->all.count)};
    partition split;
    bool speculative = false;
    do {
        split = partition_loop(site, graph, found, &ruled_out);
        speculative = is_speculative(site, split.groups, found);
    } while (!settle_waiting(site, speculative, &ruled_out) || !settle_values(site, &ruled_out) ||
             !settle_operations(site, &ruled_out) || !settle_draws(site, &ruled_out) ||
             !settle_memory(site, split.groups, speculative, &ruled_out) ||
             !settle_scratch(site, split.groups, found, &ruled_out));
    site->obstacle = split.main_obstacle;
    if (site->counted_test && !plan_role(site, site->counted_test)->in_body)
        return plan_refuse(site, site->obstacle);
    lay_out_state(site);
    segments_find(site);
    set_flags(site, speculative);
    if (!tail_can_follow_exceptions(site) ||
        !segments_connect(site, tail_leaves(site) || site->shared_exits.count) ||
        !regions_assign(site, split.groups, found) || !head_can_reach_its_memory(site))
        return false;
    if (tail_observes(site, split.groups, found))
        place_marks(site);
    weigh(site);
    return strays_confine(site) && note_actions(site, split.groups);
}
