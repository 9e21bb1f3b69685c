#include "plan/heads.h"

/* A head is done twice, once of them in order. */
static const double heaviest_head = 0.25;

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
    const uint32_t barred =
        DOES_UNKNOWN | DOES_ORDERED | DOES_PRINT | DOES_ALLOCATE | DOES_FREE | DOES_WAIT | DOES_MOVE_STACK;
    uint32_t deeds = facts_of(site->facts, stmt)->deeds;
    if ((deeds & (DOES_READ | DOES_RANDOM)) && (all_deeds & (DOES_UNKNOWN | DOES_SYSTEM)))
        return false;
    return !(deeds & barred) && !plan_role(site, stmt)->ordered &&
           (!(deeds & DOES_READ) || reads_one_stream(site));
}

static bool is_state(const group *memory, const site_access *member)
{
    return member->writes || (memory->carried && group_writes(memory));
}

/* State that the head uses must be advanced by the head alone. Returns whether the slice grew. */
static bool add_other_users(const plan *site, const dependences *graph, grouping groups, bool *slice,
                            const ir_stmt *stmt)
{
    const conduct *doing = facts_of(site->facts, stmt);
    double before = 0;
    VEC_EACH(any, site->area->stmts)
        before += slice[scope_slot(site->area, any)];
    if (doing->deeds & (DOES_READ | DOES_RANDOM))
        VEC_EACH(other, site->area->stmts)
            if (facts_of(site->facts, other)->deeds & doing->deeds & (DOES_READ | DOES_RANDOM))
                slice_backward(graph, slice, other);
    VEC_EACH(member, doing->shared)
        if (is_state(groups.of[member->id], member))
            VEC_EACH(writer, groups.of[member->id]->members)
                if (writer->writes)
                    slice_backward(graph, slice, writer->top);
    VEC_EACH(any, site->area->stmts)
        before -= slice[scope_slot(site->area, any)];
    return before < 0;
}

static bool can_be_carried(const plan *site, const group *memory)
{
    bool undecided = memory->kept == KEPT_IN_PLACE ||
                     (memory->kept == KEPT_IN_WINDOW && memory->window.treatment == PAR_CARRIED);
    return undecided && group_fits_window(site, memory) && group_stands_still(memory);
}

bool head_try(plan *site, const dependences *graph, grouping groups, stmt_list seeds)
{
    const scope *area = site->area;
    uint32_t all_deeds = plan_deeds(site, true) | plan_deeds(site, false);
    bool *slice = slice_new(site);
    VEC_EACH(seed, seeds)
        slice_backward(graph, slice, seed);
    for (bool grew = true; grew;) {
        grew = false;
        if (slice_weight(site, slice) > heaviest_head * site->work)
            return false;
        VEC_EACH(stmt, area->stmts) {
            const conduct *doing = facts_of(site->facts, stmt);
            if (slice[scope_slot(area, stmt)] && (doing->shared.count || doing->deeds))
                grew |= add_other_users(site, graph, groups, slice, stmt);
        }
    }
    VEC_EACH(stmt, area->stmts) {
        if (!slice[scope_slot(area, stmt)])
            continue;
        if (!can_run_ahead(site, stmt, all_deeds))
            return false;
        VEC_EACH(member, facts_of(site->facts, stmt)->shared)
            if (is_state(groups.of[member->id], member) && !can_be_carried(site, groups.of[member->id]))
                return false;
    }
    VEC_EACH(stmt, area->stmts) {
        if (!slice[scope_slot(area, stmt)])
            continue;
        plan_role(site, stmt)->in_head = true;
        VEC_EACH(member, facts_of(site->facts, stmt)->shared) {
            if (!is_state(groups.of[member->id], member))
                continue;
            groups.of[member->id]->kept = KEPT_IN_WINDOW;
            groups.of[member->id]->window = (par_region){PAR_CARRIED, 0};
        }
    }
    return true;
}
