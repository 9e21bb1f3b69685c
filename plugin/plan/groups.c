#include "plan/groups.h"

#include "graph/extents.h"
#include "ir/query.h"
#include "plan/estimate.h"
#include "plan/scratch.h"
#include "plan/updates.h"
#include "plan/word.h"

#include <math.h>

/* The share of an iteration that calls of track() may take. */
static const double most_tracking = 0.3;

static uint32_t leader_of(uint32_t *leaders, uint32_t id)
{
    while (leaders[id] != id)
        id = leaders[id] = leaders[leaders[id]];
    return id;
}

grouping groups_form(const plan *site, conflicts found, bool by_root)
{
    arena *memory = site->area->memory;
    accesses all = site->facts->all;
    uint32_t *leaders = ARENA_ARRAY(memory, uint32_t, all.count);
    VEC_EACH(member, all)
        leaders[member->id] = member->id;
    VEC_EACH(pair, found) {
        bool joins = by_root
                         ? plan_role(site, pair.a->top)->in_body && plan_role(site, pair.b->top)->in_body &&
                               roots_equal(site->facts, pair.a->origin, pair.b->origin)
                         : pair.how >= MEET_IN_ITERATION;
        if (joins)
            leaders[leader_of(leaders, pair.b->id)] = leader_of(leaders, pair.a->id);
    }
    grouping groups = {.of = ARENA_ARRAY(memory, group *, all.count)};
    VEC_EACH(member, all) {
        group **led = &groups.of[leader_of(leaders, member->id)];
        if (!*led) {
            *led = ARENA_NEW(memory, group);
            VEC_PUSH(memory, groups.all, *led);
        }
        groups.of[member->id] = *led;
        VEC_PUSH(memory, (*led)->members, member);
    }
    VEC_EACH(pair, found) {
        group *joined = groups.of[pair.a->id];
        bool tells_more = !joined->carried || (joined->carried->a == joined->carried->b && pair.a != pair.b);
        if (pair.how == MEET_ANYWHERE && joined == groups.of[pair.b->id] && tells_more)
            joined->carried = &found.at[pair_index];
    }
    return groups;
}

bool group_writes(const group *memory)
{
    VEC_EACH(member, memory->members)
        if (member->writes)
            return true;
    return false;
}

bool group_fits_window(const plan *site, const group *memory)
{
    VEC_EACH(member, memory->members) {
        bool unmeasured = member->touch && member->touch->extent != EXTENT_FIXED && member->touch->size < 0;
        if (!plan_role(site, member->top)->ordered &&
            (member->immovable || !span_bounded(member->bytes) || (member->writes && unmeasured)))
            return false;
    }
    return true;
}

bool group_stands_still(const group *memory)
{
    VEC_EACH(member, memory->members)
        if (member->bytes.address->varies || member->bytes.size->varies)
            return false;
    return true;
}

bool group_shuns_the_tail(const plan *site, const group *memory)
{
    VEC_EACH(member, memory->members)
        if (member->top->block->loop != site->area->loop)
            return site->allowed & 1U << ACTION_SPECULATE;
    return false;
}

static void give_window(group *memory, par_treatment treatment, int64_t width)
{
    memory->kept = KEPT_IN_WINDOW;
    memory->window = (par_region){treatment, (uint8_t)width};
}

static bool has_one_fixed_root(const plan *site, const group *memory)
{
    root first = memory->members.at[0]->origin;
    VEC_EACH(member, memory->members)
        if (member->immovable || !roots_equal(site->facts, first, member->origin))
            return false;
    return term_fixed(extent_base(site->facts, first));
}

bool group_try_sum(const plan *site, group *memory)
{
    const ir_ref *first = memory->members.at[0]->ref;
    VEC_EACH(member, memory->members) {
        if (!member->ref || member->ref->size != first->size || member->ref->is_packed)
            return false;
    }
    bool has_differences = false;
    if (!updates_commute(site->facts, memory->members, &has_differences) || !has_one_fixed_root(site, memory))
        return false;
    /* A commit empties the window, and none comes in the middle of a call. */
    VEC_EACH(member, memory->members)
        if (has_differences && member->top != memory->members.at[0]->top)
            return false;
    give_window(memory, PAR_SUMMED, first->size);
    return true;
}

static bool is_measurable(const site_access *member)
{
    return !member->immovable && (member->ref ? member->ref->size >= 0
                                              : member->touch && (member->touch->extent == EXTENT_FIXED ||
                                                                  member->touch->extent == EXTENT_SIZED));
}

static bool all_measurable(const plan *site, const group *memory)
{
    VEC_EACH(member, memory->members)
        if (!is_measurable(member) && !plan_role(site, member->top)->ordered)
            return false;
    return true;
}

static bool can_be_watched(const plan *site, const group *memory)
{
    /* A call's destination would be claimed before the callee, which may read it or move it, has run. */
    VEC_EACH(member, memory->members)
        if (member->position < 0 && frame_callees(member->at.context, member->at.stmt).count)
            return false;
    return all_measurable(site, memory);
}

bool group_try_replica(const plan *site, group *memory)
{
    if (!can_be_watched(site, memory) || !has_one_fixed_root(site, memory))
        return false;
    give_window(memory, PAR_VALIDATED, 0);
    return true;
}

bool group_try_scratch(plan *site, group *memory)
{
    if (!(site->allowed & 1U << ACTION_PRIVATISE) || !all_measurable(site, memory) ||
        !scratch_cover(site, memory->members, &memory->cover))
        return false;
    give_window(memory, PAR_SCRATCH, 0);
    return true;
}

bool group_try_private(const plan *site, group *memory)
{
    VEC_EACH(member, memory->members)
        if (!word_makes_private(site, member))
            return false;
    if (!can_be_watched(site, memory))
        return false;
    give_window(memory, PAR_PRIVATE, 0);
    return true;
}

static const ir_stmt *stored_source(const site_access *write)
{
    ir_operand stored = write->at.stmt->args.at[0];
    return stored.kind == IR_VALUE ? stored.value->definition : NULL;
}

/* Two different constants, an update and its inverse, or a value that was saved before. */
static bool may_undo(const plan *site, const site_access *first, const site_access *second)
{
    const term *values[2];
    for (int i = 0; i < 2; i++) {
        occurrence at = i ? second->at : first->at;
        values[i] = symbolic_modular(site->facts->symbols, at.context, at.stmt->args.at[0], at.stmt->block);
    }
    if (values[0]->op == PAR_CONSTANT || values[1]->op == PAR_CONSTANT)
        return values[0] != values[1];
    const ir_stmt *doing = stored_source(first), *undoing = stored_source(second);
    if (undoing && undoing->op == IR_COPY && undoing->args.at[0].kind == IR_MEMORY)
        return first->at.context == second->at.context && undoing->id < first->at.stmt->id;
    return doing && undoing &&
           (doing->op == IR_XOR || (doing->op == IR_OR && undoing->op == IR_AND) ||
            (load_of_update(site->facts, first) && load_of_update(site->facts, second)));
}

static bool is_plain_store(const site_access *member)
{
    return member->writes && member->ref && member->at.stmt->op == IR_COPY;
}

/* Whether an iteration seems to set some state, do its work, and set the state back. */
static bool looks_restored(const plan *site, const group *memory)
{
    VEC_EACH(first, memory->members) {
        VEC_EACH(second, memory->members) {
            if (!is_plain_store(first) || !is_plain_store(second) || first->top->id >= second->top->id ||
                first->top->block->loop != second->top->block->loop ||
                first->ref->offset != second->ref->offset || first->ref->size != second->ref->size)
                continue;
            double between = 0;
            VEC_EACH(stmt, site->area->stmts)
                between +=
                    stmt->id > first->top->id && stmt->id < second->top->id ? plan_weight(site, stmt) : 0;
            if (2 * between > site->work && may_undo(site, first, second))
                return true;
        }
    }
    return false;
}

/* For memory that seems to be written before it is read, from its first write upwards. */
static void give_filled_window(const plan *site, group *memory)
{
    term_pool *pool = site->facts->pool;
    const site_access *first = memory->members.at[0];
    const term *base = extent_base(site->facts, first->origin),
               *start = term_least(pool, first->bytes.address);
    start = start && term_fixed(start) ? start : base;
    /* A search reads the part of its path that its caller has set. */
    VEC_EACH(member, memory->members)
        memory->is_lazy |= member->reads && start != base && frame_is_in_recursion(member->at.context);
    memory->is_filled = !memory->is_lazy;
    memory->cover = (span){start, term_constant(pool, MOST_FILLED)};
    give_window(memory, memory->is_lazy ? PAR_VALIDATED : PAR_SCRATCH, 0);
}

bool group_try_validation(plan *site, group *memory)
{
    bool may_guess = site->allowed & 1U << ACTION_SPECULATE,
         may_copy = site->allowed & 1U << ACTION_PRIVATISE;
    if (!can_be_watched(site, memory))
        return false;
    double tracking = 0;
    VEC_EACH(member, memory->members)
        tracking += TRACK_NS * plan_runs(site, member->at);
    ir_mined seen = site->area->loop->mined;
    if (seen.pairs)
        tracking = fmin(tracking, TRACK_NS * (double)seen.accesses / (double)seen.pairs);
    bool is_sparse = tracking <= most_tracking * site->work;
    bool starts_by_writing = !memory->members.at[0]->reads;
    bool is_replica = has_one_fixed_root(site, memory);
    /* A struct that the site is given is cheap to copy for each task. An array behind it is not. */
    bool is_context = extent_base(site->facts, memory->members.at[0]->origin)->op != PAR_LOAD;
    if (is_replica && !is_sparse && may_copy && starts_by_writing && !looks_restored(site, memory) &&
        !memory->members.at[0]->bytes.address->varies)
        give_filled_window(site, memory);
    else if (is_replica && !is_sparse &&
             (may_guess || (may_copy && is_context && looks_restored(site, memory))))
        give_window(memory, PAR_VALIDATED, 0);
    else if ((is_sparse || (site->flags & PAR_FORCED)) &&
             (may_guess || (may_copy && (starts_by_writing || looks_restored(site, memory)))))
        give_window(memory, PAR_TRACKED, 0);
    /* A whole copy would differ every time in what the last iteration left, though none reads that. */
    memory->is_lazy |=
        memory->window.treatment == PAR_VALIDATED && starts_by_writing && 2 * seen.set_first > seen.pairs;
    return memory->kept == KEPT_IN_WINDOW;
}
