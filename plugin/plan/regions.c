#include "plan/regions.h"

#include "ir/query.h"
#include "plan/aliases.h"
#include "plan/explain.h"
#include "plan/word.h"

/* Windows this close together are cheaper as one. */
enum { NEIGHBOURING_BYTES = 256 };

static bool in_body(const plan *site, const site_access *member)
{
    return plan_role(site, member->top)->in_body;
}

static bool is_treated(const group *memory, par_treatment treatment)
{
    return memory->kept == KEPT_IN_WINDOW && memory->window.treatment == treatment;
}

/* Growing is a call in the loop, which keeps GCC from hoisting, so a window with bounds bails instead. */
static bool grows(const group *memory)
{
    VEC_EACH(member, memory->members)
        if (memory->is_lazy || !span_bounded(member->bytes))
            return is_treated(memory, PAR_SUMMED) || is_treated(memory, PAR_VALIDATED) ||
                   is_treated(memory, PAR_PRIVATE);
    return false;
}

static bool needs_check(const plan *site, const group *memory, const site_access *member)
{
    if (memory->kept != KEPT_IN_WINDOW || is_treated(memory, PAR_TRACKED))
        return false;
    if (is_treated(memory, PAR_SCRATCH))
        return memory->is_filled || member->assumed || !span_bounded(member->bytes) ||
               !sample_holds(site->samples, memory->cover, member->bytes, PAR_COVERS);
    return memory->is_lazy || member->guessed || !span_bounded(member->bytes) ||
           (member->assumed && member->writes);
}

static bool is_fenced(const plan *site, conflict pair)
{
    return pair.how == MEET_UNLESS_FENCED && in_body(site, pair.b) &&
           (site->area->loop || !in_body(site, pair.a));
}

bool regions_may_bail(const plan *site, grouping groups, conflicts found)
{
    VEC_EACH(member, site->facts->all) {
        const group *memory = groups.of[member->id];
        if (in_body(site, member) && (member->guessed || needs_check(site, memory, member) ||
                                      is_treated(memory, PAR_TRACKED) || is_treated(memory, PAR_VALIDATED)))
            return true;
    }
    VEC_EACH(pair, found)
        if (is_fenced(site, pair) ||
            (pair.how == MEET_UNLESS_FENCED && in_body(site, pair.a) != in_body(site, pair.b)) ||
            (pair.how == MEET_UNLESS_FENCED && groups.of[pair.a->id]->kept == KEPT_IN_WINDOW))
            return true;
    return false;
}

static int8_t new_region(plan *site, par_region region)
{
    VEC_PUSH(site->area->memory, site->regions, region);
    return (int8_t)(site->regions.count < PAR_MAX_REGIONS ? site->regions.count - 1 : PAR_MAX_REGIONS - 1);
}

static bool are_close(const plan *site, const term *a, const term *b)
{
    int64_t distance = 0;
    return term_distance(site->facts->pool, a, b, &distance) && distance < NEIGHBOURING_BYTES &&
           -distance < NEIGHBOURING_BYTES;
}

/* Copies of parts of one object, if whatever else the site writes there is copied likewise. */
static bool are_parts_of_a_replica(const plan *site, grouping groups, const group *a, const group *b)
{
    root whole = a->members.at[0]->origin;
    VEC_EACH(other, groups.all) {
        bool is_inside = roots_equal(site->facts, whole, other->members.at[0]->origin);
        bool is_alike = is_inside && is_treated(other, PAR_VALIDATED) && !grows(other);
        if (!is_alike && (other == a || other == b || (is_inside && group_writes(other))))
            return false;
    }
    const term *starts[] = {term_least(site->facts->pool, a->members.at[0]->bytes.address),
                            term_least(site->facts->pool, b->members.at[0]->bytes.address)};
    return starts[0] && starts[1] && are_close(site, starts[0], starts[1]);
}

static int8_t region_for(plan *site, grouping groups, const group *memory)
{
    VEC_EACH(earlier, groups.all) {
        if (earlier == memory)
            break;
        if (is_treated(earlier, PAR_BUFFERED) && is_treated(memory, PAR_BUFFERED)
                ? are_close(site, earlier->members.at[0]->bytes.address, memory->members.at[0]->bytes.address)
                : are_parts_of_a_replica(site, groups, earlier, memory))
            return earlier->region;
    }
    return new_region(site, memory->window);
}

/* What one access fills in a loop, another there must not take for filled already. */
static bool fills_beside_another(const group *memory, const site_access *member)
{
    VEC_EACH(other, memory->members)
        if (memory->is_filled && other != member && (other->writes || member->writes) &&
            other->at.context == member->at.context &&
            ir_loop_contains(member->at.stmt->block->loop, other->at.stmt->block))
            return true;
    return memory->is_filled && member->reads && member->writes;
}

static const sweep *find_sweep(const plan *site, const group *memory, const site_access *member)
{
    bool may_hoist = member->ref && member->ref->size > 0 && member->at.stmt->block->loop && !grows(memory) &&
                     !is_treated(memory, PAR_CARRIED) && !fills_beside_another(memory, member);
    return may_hoist ? sweep_find(site->facts, member->at, member->ref) : NULL;
}

static void open_window(plan *site, grouping groups, group *memory)
{
    memory->region = region_for(site, groups, memory);
    if (is_treated(memory, PAR_SCRATCH))
        guard_region(site->tables, memory->cover, memory->region);
    site->filled_regions |= (uint32_t)memory->is_filled << memory->region;
    site->growing_regions |= (uint32_t)grows(memory) << memory->region;

    VEC_EACH(member, memory->members) {
        if (!in_body(site, member))
            continue;
        bool checked = needs_check(site, memory, member);
        handling *how = &site->handlings[member->id];
        how->region = memory->region;
        bool window_decides = is_treated(memory, PAR_SCRATCH) || memory->is_lazy || !member->indexed;
        how->checked = checked && window_decides;
        how->hoisted = how->checked ? find_sweep(site, memory, member) : NULL;
        how->checks_indices |= checked && !window_decides;
        if (is_treated(memory, PAR_SCRATCH) && !checked)
            guard_check(site->tables, memory->cover, member->bytes, PAR_COVERS);
        else if (!is_treated(memory, PAR_SCRATCH) && !is_treated(memory, PAR_TRACKED) && !memory->is_lazy &&
                 span_bounded(member->bytes))
            guard_region(site->tables, member->bytes, memory->region);
        if (is_treated(memory, PAR_BUFFERED) && member->bytes.address->scattered)
            site->flags |= PAR_OPENS;
    }
}

static void raise_fences(plan *site, conflicts found)
{
    typedef struct {
        root origin;
        int8_t region;
    } fence;
    VEC(fence) fences = {0};
    VEC_EACH(pair, found) {
        bool windowed = pair.how == MEET_UNLESS_FENCED && site->handlings[pair.a->id].region != NO_REGION;
        if (!is_fenced(site, pair) && !(windowed && in_body(site, pair.b)))
            continue;
        int8_t region = NO_REGION;
        VEC_EACH(raised, fences)
            if (roots_equal(site->facts, raised.origin, pair.a->origin))
                region = raised.region;
        if (region == NO_REGION) {
            region = new_region(site, (par_region){PAR_FENCE, 0});
            VEC_PUSH(site->area->memory, fences, (fence){pair.a->origin, region});
        }
        guard_region(site->tables, pair.a->bytes, region);
        site->handlings[pair.b->id].fences |= 1U << region;
    }
}

/* False if a pair that no guard can part is left without a plan. */
static bool guard_pair(plan *site, grouping groups, conflict pair, bool *is_parted)
{
    const role *a = plan_role(site, pair.a->top), *b = plan_role(site, pair.b->top);
    int8_t a_region = site->handlings[pair.a->id].region, b_region = site->handlings[pair.b->id].region;
    const group *memory = groups.of[pair.a->id];
    bool one_view = a->in_body && b->in_body && a_region == b_region;
    if ((!a->in_body && !b->in_body) || pair.how == MEET_UNLESS_FENCED)
        return true;
    if (!site->area->loop) {
        /* The program sees none of a window's writes until the task's turn. */
        if (one_view || (a_region != NO_REGION && !b->in_body && !pair.b->writes))
            return true;
    } else if (memory == groups.of[pair.b->id] && memory->kept == KEPT_IN_WINDOW &&
               !is_treated(memory, PAR_BUFFERED)) {
        return true;
    }
    if (pair.how == MEET_ANYWHERE)
        return plan_refuse(site, explain_conflict(site, pair));
    if (pair.how == MEET_IN_ITERATION && word_waives(site, pair.a, pair.b))
        return true;
    bool order_is_kept = pair.how == MEET_IN_ITERATION || (one_view && !a->in_head && !b->in_head);
    *is_parted = !order_is_kept || aliases_worth_parting(site, pair);
    guard_check(site->tables, pair.a->bytes, pair.b->bytes, *is_parted ? PAR_APART : PAR_APART_ACROSS);
    return true;
}

static bool is_unchecked_guess(const plan *site, const site_access *member)
{
    handling how = site->handlings[member->id];
    /* A window that takes in whatever is touched holds an access to no bounds. */
    bool is_held = how.checked && !((site->growing_regions | site->filled_regions) >> how.region & 1);
    return member->guessed && !how.checks_indices && !is_held;
}

static void guard_streams(plan *site)
{
    for (int reads = 1; reads >= 0; reads--)
        VEC_EACH(use, site->facts->streams)
            if (use.reads == reads)
                VEC_PUSH(site->area->memory, site->streams, guard_term(site->tables, use.stream));
}

bool regions_assign(plan *site, grouping groups, conflicts found)
{
    arena *memory = site->area->memory;
    site->tables = guard_new(memory, site->state_size / sizeof(int64_t));
    site->handlings = ARENA_ARRAY(memory, handling, site->facts->all.count);
    VEC_EACH(member, site->facts->all)
        site->handlings[member->id] =
            (handling){.region = NO_REGION,
                       .checks_indices = member->guessed && member->indexed && in_body(site, member)};
    VEC_EACH(windowed, groups.all)
        if (windowed->kept == KEPT_IN_WINDOW)
            open_window(site, groups, windowed);
    raise_fences(site, found);
    bool *parted = ARENA_ARRAY(memory, bool, found.count);
    VEC_EACH(pair, found) {
        if (is_unchecked_guess(site, pair.a) || is_unchecked_guess(site, pair.b))
            if (pair.how != MEET_ANYWHERE &&
                (in_body(site, pair.a) || in_body(site, pair.b) || pair.a->indexed))
                return plan_refuse(site, explain_conflict(site, pair));
        if (!guard_pair(site, groups, pair, &parted[pair_index]))
            return false;
    }
    aliases_classify(site, found, parted);
    guard_streams(site);
    site->tables->trips = guard_term(site->tables, site->trips ? site->trips : term_any(site->facts->pool));
    site->tables->draws = site->draws ? guard_term(site->tables, site->draws) : 0;
    conflicts_pin_loads(site);
    if (site->regions.count > PAR_MAX_REGIONS || guard_too_large(site->tables))
        return plan_refuse(site, explain_crowding(site, found));
    return true;
}
