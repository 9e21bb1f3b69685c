#include "plan/heads.h"

#include "ir/query.h"
#include "plan/buffers.h"
#include "plan/carries.h"
#include "plan/partition.h"

/* Shares of an iteration. A head is done twice, once of them in order. The second is for where the rest of
   the work has no known bound, and so may be far more than its estimate. */
static const double heaviest_head = 0.25, heaviest_beside_unbounded = 0.55;

static bool reads_one_stream(const plan *site)
{
    const term *stream = NULL;
    VEC_EACH(use, site->facts->streams)
        if (use.reads && (stream = stream ? stream : use.stream) != use.stream)
            return false;
    VEC_EACH(use, site->facts->streams)
        if (!use.reads && use.stream == stream)
            return false;
    return true;
}

static bool can_run_ahead(const plan *site, const ir_stmt *stmt, uint32_t all_deeds)
{
    const uint32_t barred = DOES_UNKNOWN | DOES_ORDERED | DOES_PRINT | DOES_ALLOCATE | DOES_FREE | DOES_WAIT |
                            DOES_MOVE_STACK | DOES_OPERATE;
    uint32_t deeds = facts_of(site->facts, stmt)->deeds;
    if ((deeds & (DOES_READ | DOES_RANDOM)) && (all_deeds & (DOES_UNKNOWN | DOES_SYSTEM)))
        return false;
    return !(deeds & barred) && !plan_role(site, stmt)->ordered &&
           (!(deeds & DOES_READ) || reads_one_stream(site));
}

typedef struct {
    plan *site;
    const dependences *graph;
    grouping groups;
    bool *slice;
    bool skips_input; /* what it reads goes nowhere, and each body reads that again for itself */
} head;

static bool holds(const head *candidate, const ir_stmt *stmt)
{
    return candidate->slice[scope_slot(candidate->site->area, stmt)];
}

static group *group_of(const head *candidate, const site_access *member)
{
    return candidate->groups.of[member->id];
}

static bool is_carried(const group *memory)
{
    return memory->kept == KEPT_IN_WINDOW && memory->window.treatment == PAR_CARRIED;
}

/* A callee's clone serves the body too, so only the loop's own calls can skip. */
static bool is_skipped(const head *candidate, const site_access *member)
{
    return candidate->skips_input && buffer_is_destination(candidate->site, member) &&
           !member->at.context->parent && !is_carried(group_of(candidate, member));
}

static bool is_state(const head *candidate, const site_access *member)
{
    const group *memory = group_of(candidate, member);
    return (member->writes || (memory->carried && group_writes(memory))) && !is_skipped(candidate, member);
}

static uint32_t size_of(const head *candidate)
{
    uint32_t size = 0;
    VEC_EACH(stmt, candidate->site->area->stmts)
        size += holds(candidate, stmt);
    return size;
}

/* State that the head uses must be advanced by the head alone. */
static void add_other_users(const head *candidate, const ir_stmt *stmt)
{
    const plan *site = candidate->site;
    const conduct *doing = facts_of(site->facts, stmt);
    if (doing->deeds & (DOES_READ | DOES_RANDOM))
        VEC_EACH(other, site->area->stmts)
            if (facts_of(site->facts, other)->deeds & doing->deeds & (DOES_READ | DOES_RANDOM))
                slice_backward(candidate->graph, candidate->slice, other);
    VEC_EACH(member, doing->shared)
        if (is_state(candidate, member))
            VEC_EACH(writer, group_of(candidate, member)->members)
                if (writer->writes)
                    slice_backward(candidate->graph, candidate->slice, writer->top);
}

static bool is_light(const head *candidate)
{
    const plan *site = candidate->site;
    bool rest_is_bounded = true, is_bounded = true;
    VEC_EACH(stmt, site->area->stmts)
        *(holds(candidate, stmt) ? &is_bounded : &rest_is_bounded) &=
            graph_library(site->area->graph, stmt) || !partition_may_hang(site, stmt);
    double share = is_bounded && !rest_is_bounded ? heaviest_beside_unbounded : heaviest_head;
    return slice_weight(site, candidate->slice) <= share * site->work;
}

static bool grows_while_light(head *candidate, stmt_list seeds)
{
    const plan *site = candidate->site;
    candidate->slice = slice_new(site);
    VEC_EACH(seed, seeds)
        slice_backward(candidate->graph, candidate->slice, seed);
    for (uint32_t before = 0; before < size_of(candidate);) {
        before = size_of(candidate);
        if (!is_light(candidate))
            return false;
        VEC_EACH(stmt, site->area->stmts)
            if (holds(candidate, stmt))
                add_other_users(candidate, stmt);
    }
    return true;
}

static bool can_be_carried(const plan *site, const group *memory)
{
    return (memory->kept == KEPT_IN_PLACE || is_carried(memory)) && group_fits_window(site, memory) &&
           group_stands_still(memory);
}

static bool can_be_skipped(const head *candidate, const group *memory)
{
    VEC_EACH(member, memory->members)
        if (holds(candidate, member->top) &&
            (!is_skipped(candidate, member) || member->touch->extent == EXTENT_UNKNOWN))
            return false;
    if (memory->kept != KEPT_IN_PLACE)
        return memory->kept == KEPT_IN_WINDOW;
    return memory->carried ? buffer_can_be_refilled(candidate->site, memory)
                           : group_fits_window(candidate->site, memory);
}

static bool is_sound(const head *candidate)
{
    const plan *site = candidate->site;
    uint32_t all_deeds = plan_deeds(site, true) | plan_deeds(site, false);
    VEC_EACH(stmt, site->area->stmts) {
        if (!holds(candidate, stmt))
            continue;
        if (!can_run_ahead(site, stmt, all_deeds))
            return false;
        VEC_EACH(member, facts_of(site->facts, stmt)->shared) {
            const group *memory = group_of(candidate, member);
            if ((is_state(candidate, member) && !can_be_carried(site, memory)) ||
                (is_skipped(candidate, member) && !can_be_skipped(candidate, memory)))
                return false;
        }
    }
    return true;
}

static void adopt(const head *candidate)
{
    plan *site = candidate->site;
    VEC_EACH(stmt, site->area->stmts) {
        if (!holds(candidate, stmt))
            continue;
        plan_role(site, stmt)->in_head = true;
        VEC_EACH(member, facts_of(site->facts, stmt)->shared) {
            group *memory = group_of(candidate, member);
            if (is_state(candidate, member)) {
                memory->kept = KEPT_IN_WINDOW;
                memory->window = (par_region){PAR_CARRIED, 0};
            } else if (is_skipped(candidate, member) && memory->carried) {
                buffer_refill(site, memory);
            }
        }
    }
}

bool head_try(plan *site, const dependences *graph, grouping groups, stmt_list seeds)
{
    bool reads = (plan_deeds(site, true) | plan_deeds(site, false)) & DOES_READ;
    for (int skips = 0; skips <= reads; skips++) {
        head candidate = {.site = site, .graph = graph, .groups = groups, .skips_input = skips};
        if (grows_while_light(&candidate, seeds) && is_sound(&candidate)) {
            adopt(&candidate);
            return true;
        }
    }
    return false;
}

/* No guard watches the original code, so a term must not rest on what memory held in earlier iterations. */
bool head_may_rejoin(const plan *site)
{
    if (!site->area->loop || !(site->flags & PAR_READS))
        return false;
    VEC_EACH(phi, site->area->stmts) {
        carry counter;
        if (scope_carries(site->area, phi) && !carry_as_counter(site->area, phi, &counter) &&
            symbolic_modular(site->facts->symbols, site->facts->tree->all.at[0], phi->dest, phi->block)
                ->varies)
            return false;
    }
    return true;
}
