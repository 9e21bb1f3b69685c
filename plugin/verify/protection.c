/* What a plan's guards, windows and fences achieve, by the promises of abi/abi.h and abi/footprint.h. */
#include "verify/tasks.h"

#include "plan/conflicts.h"
#include "plan/word.h"

static par_treatment treatment_of(const plan *site, int8_t region)
{
    return site->regions.at[region].treatment;
}

static int32_t find_span(const guard *tables, span bytes)
{
    VEC_EACH(listed, tables->spans)
        if (tables->sources.at[listed.address] == bytes.address &&
            tables->sources.at[listed.size] == bytes.size)
            return (int32_t)listed_index;
    return NO_SPAN;
}

static bool counts_towards(const plan *site, int32_t span, uint32_t region)
{
    return span != NO_SPAN && (site->tables->spans.at[span].regions >> region & 1);
}

static bool window_holds(const plan *site, handling how, int32_t span)
{
    const par_treatment treatment = treatment_of(site, how.region);
    if (how.checked || treatment == PAR_TRACKED)
        return true;
    if (treatment != PAR_SCRATCH)
        return treatment != PAR_FENCE && counts_towards(site, span, how.region);
    VEC_EACH(check, site->tables->checks)
        if (check.demand == PAR_COVERS && check.b == span && counts_towards(site, check.a, how.region))
            return true;
    return false;
}

view view_of(const plan *site, const site_access *made, part by)
{
    const handling how = site->handlings[made->id];
    /* A guard on likely bounds says nothing about an access that nothing holds to them. */
    const bool may_stray = made->guessed && !how.checked && !how.checks_indices;
    const int32_t span = may_stray ? NO_SPAN : find_span(site->tables, made->bytes);
    const bool is_displaced = how.region != NO_REGION && by != PART_PROGRAM &&
                              (by == PART_BODY || treatment_of(site, how.region) == PAR_CARRIED);
    return (view){made, by, (int8_t)(is_displaced && window_holds(site, how, span) ? how.region : NO_REGION),
                  span};
}

bool may_meet(const plan *site, const site_access *a, const site_access *b)
{
    int64_t distance = 0, a_size = 0, b_size = 0;
    if (!roots_may_share(site->facts, a->origin, b->origin))
        return false;
    const bool are_placed = a->vouched == b->vouched && term_fixed(a->bytes.address) &&
                            term_is_constant(a->bytes.size, &a_size) &&
                            term_is_constant(b->bytes.size, &b_size) &&
                            term_distance(site->facts->pool, b->bytes.address, a->bytes.address, &distance);
    return !are_placed || (distance < a_size && -distance < b_size);
}

bool is_guarded(const plan *site, view a, view b, par_demand demand)
{
    /* Of a vouched access only the start is known, which can be compared with another start. */
    if (a.made->vouched != b.made->vouched)
        return false;
    VEC_EACH(check, site->tables->checks)
        if ((check.demand == demand || check.demand == PAR_APART) &&
            ((check.a == a.span && check.b == b.span) || (check.a == b.span && check.b == a.span)))
            return true;
    return false;
}

/* A head skips the fences, but its body reads again and bails. */
static bool is_fenced_off(const plan *site, view write, view read)
{
    if (read.by == PART_PROGRAM || read.made->writes || !plan_role(site, read.made->top)->in_body)
        return false;
    VEC_EACH(region, site->regions)
        if (region.treatment == PAR_FENCE && (site->handlings[read.made->id].fences >> region_index & 1) &&
            counts_towards(site, write.span, region_index))
            return true;
    return false;
}

/* Whether one iteration's two accesses happen in the program's order, and the second sees the first. */
static bool keeps_order(const plan *site, view a, view b)
{
    if (a.by == b.by)
        return a.region == b.region;
    const view early = a.by < b.by ? a : b, late = a.by < b.by ? b : a;
    return late.made->top != early.made->top &&
           !scope_may_follow(site->area, late.made->top, early.made->top);
}

static bool is_addend(const plan *site, view seen, int8_t region)
{
    return seen.made->ref && seen.made->ref->size == site->regions.at[region].width;
}

/* Both go through one window, of which each task has its own. */
static bool window_parts_tasks(const plan *site, view write, view other)
{
    switch (treatment_of(site, write.region)) {
    case PAR_CARRIED:
        return plan_role(site, write.made->top)->in_head;
    case PAR_SUMMED:
        return is_addend(site, write, write.region) && is_addend(site, other, write.region);
    case PAR_SCRATCH:
    case PAR_PRIVATE:
    case PAR_VALIDATED:
    case PAR_TRACKED:
        return true;
    default:
        return false;
    }
}

/* The task's access goes through a window, and the program's is to the memory itself. */
static bool window_parts_program(const plan *site, view task, view program)
{
    const par_treatment treatment = treatment_of(site, task.region);
    if (treatment == PAR_SUMMED && is_addend(site, program, task.region) &&
        roots_equal(site->facts, task.made->origin, program.made->origin))
        return true;
    if (site->area->loop)
        return !program.made->writes && (site->flags & PAR_MARKS);
    const bool task_repeats_it = plan_role(site, program.made->top)->in_body &&
                                 site->handlings[program.made->id].region == task.region;
    return !program.made->writes || treatment == PAR_VALIDATED || treatment == PAR_TRACKED ||
           (treatment == PAR_CARRIED && task_repeats_it);
}

static bool is_windowed_off(const plan *site, view write, view other)
{
    if (write.by != PART_PROGRAM && other.by != PART_PROGRAM)
        return write.region != NO_REGION && write.region == other.region &&
               window_parts_tasks(site, write, other);
    const view task = write.by == PART_PROGRAM ? other : write;
    return task.region != NO_REGION &&
           window_parts_program(site, task, write.by == PART_PROGRAM ? write : other);
}

bool is_protected(const plan *site, view write, view other)
{
    const bool only_across = site->area->loop && keeps_order(site, write, other);
    return is_windowed_off(site, write, other) || is_fenced_off(site, write, other) ||
           (only_across && word_waives(site, write.made, other.made)) ||
           is_guarded(site, write, other, only_across ? PAR_APART_ACROSS : PAR_APART);
}
