#include "plan/aliases.h"

#include "graph/extents.h"
#include "ir/query.h"
#include "plan/groups.h"

static const term *offset_of(const site_facts *facts, const site_access *made)
{
    return term_binary(facts->pool, PAR_SUB, made->bytes.address, extent_base(facts, made->origin));
}

/* Only `to[i] = f(from[i])` is likely to be called with one array for both. */
bool aliases_worth_parting(const plan *site, conflict pair)
{
    const site_facts *facts = site->facts;
    if (pair.how != MEET_UNLESS_APART || roots_equal(facts, pair.a->origin, pair.b->origin))
        return false;
    if (pair.b->writes || term_fixed(pair.b->bytes.address))
        return true;
    VEC_EACH(other, facts->all)
        if (other->origin.context == pair.b->origin.context &&
            ir_same_operand(other->origin.pointer, pair.b->origin.pointer) && other != pair.b &&
            other->bytes.address != pair.b->bytes.address &&
            term_exact_part(facts->pool, offset_of(facts, other)) !=
                term_exact_part(facts->pool, offset_of(facts, pair.a)))
            return true;
    return false;
}

void aliases_classify(plan *site, conflicts found, const bool *parted)
{
    conflicts joining = {0};
    VEC_EACH(pair, found)
        if (!parted[pair_index] && plan_role(site, pair.a->top)->in_body &&
            plan_role(site, pair.b->top)->in_body)
            VEC_PUSH(site->area->memory, joining, (conflict){pair.a, pair.b, MEET_IN_ITERATION});
    grouping classes = groups_form(site, joining, false);
    VEC_EACH(each, classes.all)
        VEC_EACH(member, each->members)
            site->handlings[member->id].alias_class =
                member->mixed || each_index >= PRIVATE_CLASS - 1 ? 0 : (uint16_t)(each_index + 1);
}

uint16_t aliases_class_of(const plan *site, occurrence at, const ir_ref *ref)
{
    privacy *private = site->facts->private;
    /* A task could come back to its own memory through a pointer that it stored in older memory. */
    if (!(privacy_of_ref(private, at.context, ref).objects & OLDER_MEMORY))
        return privacy_held_by(private, OLDER_MEMORY) ? 0 : PRIVATE_CLASS;
    VEC_EACH(made, facts_of(site->facts, frame_top(at))->shared)
        if (made->at.context == at.context && made->at.stmt == at.stmt && made->ref == ref)
            return site->handlings[made->id].alias_class;
    return 0;
}
