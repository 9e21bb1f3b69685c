#include "plan/conflicts.h"

#include "graph/extents.h"
#include "graph/induction.h"
#include "graph/precedence.h"
#include "ir/query.h"
#include "plan/guesses.h"
#include "plan/word.h"

bool roots_equal(const site_facts *facts, root a, root b)
{
    return (a.context == b.context && ir_same_operand(a.pointer, b.pointer)) ||
           extent_base(facts, a) == extent_base(facts, b);
}

static bool is_input(const site_facts *facts, root origin)
{
    return !origin.context->parent && (origin.pointer.kind != IR_VALUE ||
                                       !frame_computes(facts->tree, origin.context, origin.pointer.value));
}

static bool is_parameter(root origin)
{
    return origin.pointer.kind == IR_VALUE && origin.pointer.value->parameter >= 0;
}

/* What is written and reached through a restrict parameter is reached through no other, nor by name. */
static bool is_restricted(root a, root b)
{
    return is_parameter(a) && a.pointer.value->is_restrict &&
           (is_parameter(b) || b.pointer.kind == IR_ADDRESS);
}

bool roots_may_share(const site_facts *facts, root a, root b)
{
    pointsto *pointers = facts->area->graph->pointers;
    if (a.pointer.kind == IR_ADDRESS && b.pointer.kind == IR_ADDRESS)
        return a.pointer.object == b.pointer.object ||
               (a.pointer.object->may_be_aliased && b.pointer.object->may_be_aliased);
    if (roots_equal(facts, a, b))
        return true;
    if (is_input(facts, a) && is_input(facts, b))
        return !is_restricted(a, b) && !is_restricted(b, a) &&
               pointsto_may_share_now(pointers, facts->area->function, a.pointer, b.pointer);
    return pointsto_may_share(pointers, a.pointer, b.pointer);
}

/* One may be anywhere in an array that the other indexes too. A sample could only part them by taking the
   other out of the array. */
static bool share_an_array(const site_access *a, const site_access *b)
{
    return (a->indexed || b->indexed) && a->ref && b->ref && a->ref->offset == b->ref->offset &&
           a->ref->indices.count == 1 && b->ref->indices.count == 1 &&
           !(a->indexed ? a : b)->bytes.address->varies;
}

static meeting meeting_of(plan *site, const site_access *a, const site_access *b)
{
    int64_t distance = 0, a_size = 0, b_size = 0;
    if (!roots_may_share(site->facts, a->origin, b->origin))
        return MEET_NEVER;
    /* Of a vouched access we know only where it starts. */
    if (a->vouched != b->vouched)
        return MEET_ANYWHERE;
    if (term_fixed(a->bytes.address) && term_is_constant(a->bytes.size, &a_size) &&
        term_is_constant(b->bytes.size, &b_size) &&
        term_distance(site->facts->pool, b->bytes.address, a->bytes.address, &distance))
        return distance >= a_size || -distance >= b_size ? MEET_NEVER : MEET_ANYWHERE;
    bool related = roots_equal(site->facts, a->origin, b->origin);
    /* One window serves all the parts of a private block, with no guard between them. */
    bool share_a_window = word_makes_private(site, a) && word_makes_private(site, b) &&
                          !a->bytes.address->varies && !b->bytes.address->varies;
    if (related && (share_a_window || share_an_array(a, b)))
        return MEET_ANYWHERE;
    if (related || (span_bounded(a->bytes) && span_bounded(b->bytes))) {
        if (a != b && sample_holds(site->samples, a->bytes, b->bytes, PAR_APART))
            return MEET_UNLESS_APART;
        if (site->area->loop && sample_holds(site->samples, a->bytes, b->bytes, PAR_APART_ACROSS))
            return MEET_IN_ITERATION;
        return MEET_ANYWHERE;
    }
    bool checkable = !b->writes && !b->at.context->is_foreign &&
                     (b->ref ? b->ref->size >= 0 : b->touch && b->touch->extent != EXTENT_UNKNOWN);
    return span_bounded(a->bytes) && checkable ? MEET_UNLESS_FENCED : MEET_ANYWHERE;
}

bool conflicts_find(plan *site, conflicts *found)
{
    uint32_t pairs = 0;
    VEC_EACH(a, site->facts->all)
        pairs += a->writes ? site->facts->all.count : 0;
    if (pairs > CONFLICTS_MAX_PAIRS)
        return plan_refuse(site, "it has too many memory accesses to compare");
    VEC_EACH(a, site->facts->all) {
        VEC_EACH(b, site->facts->all) {
            if (!a->writes || (b->writes && b->id < a->id))
                continue;
            meeting how = meeting_of(site, a, b);
            bool is_guarded = how == MEET_UNLESS_APART && !roots_equal(site->facts, a->origin, b->origin);
            if (how != MEET_NEVER && !is_guarded && word_waives(site, a, b))
                how = MEET_IN_ITERATION;
            if (how != MEET_NEVER)
                VEC_PUSH(site->area->memory, *found, (conflict){a, b, how});
        }
    }
    return true;
}

static span loaded_bytes(term_pool *pool, const term *load)
{
    const term *address = load->op == PAR_CHAIN ? term_offset(pool, load, load->number) : load->a;
    return (span){address, term_constant(pool, load->bits / 8)};
}

static bool may_overwrite(const plan *site, const site_access *write, symbolic_load load)
{
    const ir_stmt *stmt = load.at.stmt;
    if (word_spares_load(site, write, load.at))
        return false;
    if (stmt->op == IR_PHI && site->area->loop)
        stmt = ir_phi_argument(stmt, site->area->loop->latch).value->definition;
    VEC_EACH(read, facts_of(site->facts, frame_top((occurrence){load.at.context, stmt}))->shared)
        if (read->at.context == load.at.context && read->at.stmt == stmt && read->reads &&
            roots_may_share(site->facts, write->origin, read->origin))
            return true;
    return false;
}

/* Unknown code may write whatever escapes, and no guard can see that. */
static bool exposed_to_unknown(const plan *site, symbolic_load load)
{
    VEC_EACH(read, site->facts->all)
        if (read->at.context == load.at.context &&
            (read->at.stmt == load.at.stmt || load.at.stmt->op == IR_PHI) &&
            pointsto_escapes(site->area->graph->pointers, read->origin.pointer))
            return true;
    return false;
}

/* Whether `write` stores a pointer where the load, which comes later, finds it. */
static bool relays_to(const site_access *write, symbolic_load load)
{
    const ir_stmt *reading = load.at.stmt, *storing = write->at.stmt;
    return load.value->op == PAR_LOAD && reading->dest.kind == IR_VALUE &&
           reading->dest.type.kind == IR_POINTER && storing->op == IR_COPY &&
           storing->args.at[0].kind != IR_MEMORY && storing->args.at[0].type.kind == IR_POINTER &&
           write->bytes.address == load.value->a && term_fixed(load.value->a) &&
           surely_precedes(write->at, load.at);
}

/* Returns whether the load's term can stay. */
static bool settle_load(plan *site, symbolic_load load, uint32_t deeds)
{
    symbolic *symbols = site->facts->symbols;
    bool is_spoilt = (deeds & DOES_UNKNOWN) && exposed_to_unknown(site, load);
    span loaded = loaded_bytes(site->facts->pool, load.value);
    const site_access *source = NULL;
    VEC_EACH(write, site->facts->all) {
        if (is_spoilt || !write->writes || !may_overwrite(site, write, load) ||
            (!write->vouched && sample_holds(site->samples, write->bytes, loaded, PAR_APART)))
            continue;
        is_spoilt = source || !relays_to(write, load);
        source = write;
    }
    if (is_spoilt)
        VEC_PUSH(site->area->memory, symbols->distrusted, load.at);
    else if (source)
        VEC_PUSH(site->area->memory, symbols->relays, (symbolic_relay){load.at, source->at});
    return !is_spoilt && !source;
}

static void find_trips(plan *site)
{
    site_facts *facts = site->facts;
    const loop_count *count =
        site->area->loop ? induction_count(facts->symbols, facts->tree->all.at[0], site->area->loop) : NULL;
    bool counted = count && term_fixed(count->trips);
    site->counted_test = counted ? count->test : NULL;
    site->trips = counted ? count->trips : site->area->loop ? NULL : term_constant(facts->pool, 1);
    site->samples = sampler_new(facts, site->trips);
}

void conflicts_settle_loads(plan *site)
{
    symbolic *symbols = site->facts->symbols;
    uint32_t deeds = plan_deeds(site, false);
    for (;;) {
        if (site->area->loop && !word_is_given(site))
            guess_trailing_arrays(site);
        find_trips(site);
        bool settled = true;
        VEC_EACH(load, symbols->loads)
            settled &= settle_load(site, load, deeds);
        if (settled)
            return;
        facts_refresh(site->facts);
    }
}

static void pin_relay(plan *site, symbolic_relay relay)
{
    VEC_EACH(read, facts_of(site->facts, frame_top(relay.load))->shared) {
        if (read->at.context != relay.load.context || read->at.stmt != relay.load.stmt)
            continue;
        VEC_EACH(write, site->facts->all)
            if (write->writes &&
                (write->at.context != relay.store.context || write->at.stmt != relay.store.stmt) &&
                roots_may_share(site->facts, write->origin, read->origin))
                guard_check(site->tables, write->bytes, read->bytes, PAR_APART);
    }
}

void conflicts_pin_loads(plan *site)
{
    VEC_EACH(relay, site->facts->symbols->relays)
        pin_relay(site, relay);
    /* Pinning one load adds the terms of the writes that it is checked against, which may load too. */
    VEC_EACH(source, site->tables->sources) {
        if (source->op != PAR_LOAD && source->op != PAR_CHAIN)
            continue;
        VEC_EACH(load, site->facts->symbols->loads)
            if (load.value == source)
                VEC_EACH(write, site->facts->all)
                    if (write->writes && may_overwrite(site, write, load))
                        guard_check(site->tables, write->bytes, loaded_bytes(site->facts->pool, source),
                                    PAR_APART);
    }
}
