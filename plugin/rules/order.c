#include "rules/order.h"

static uint32_t ends_of(const rule_edge *edge)
{
    return 1U << edge->from->slot | 1U << edge->to->slot;
}

/* An edge from a bound node to an unbound one among `targets`, or NULL. */
static const rule_edge *edge_towards(const rule_query *query, uint32_t bound, uint32_t targets)
{
    VEC_EACH(edge, query->edges)
        if (ends_of(edge) & bound && ends_of(edge) & ~bound & targets)
            return edge;
    return NULL;
}

static void place_condition(arena *memory, rule_query *query, rule_condition *condition)
{
    if (condition->kind == CONDITION_ALL) {
        VEC_EACH(part, condition->parts)
            place_condition(memory, query, part);
        return;
    }
    rule_conditions *home = &query->given;
    for (uint32_t i = 0; i < query->steps.count; i++) {
        rule_step *step = &query->steps.at[i];
        if (condition->slots & 1U << step->slot)
            home = condition->slots == 1U << step->slot ? &step->own : &step->joint;
    }
    VEC_PUSH(memory, *home, condition);
}

static void place_edge(arena *memory, rule_query *query, const rule_edge *edge)
{
    VEC_EACH(step, query->steps)
        if (step.edge == edge)
            return;
    rule_condition *test = ARENA_NEW(memory, rule_condition);
    *test = (rule_condition){.kind = CONDITION_EDGE, .edge = edge, .slots = ends_of(edge)};
    place_condition(memory, query, test);
}

static uint32_t add_steps(arena *memory, rule_query *query, uint32_t bound, uint32_t wanted)
{
    if (!bound) {
        uint32_t first = wanted ? (uint32_t)__builtin_ctz(wanted) : query->nodes.at[0]->slot;
        VEC_PUSH(memory, query->steps, (rule_step){.slot = first});
        bound = 1U << first;
    }
    for (;;) {
        const rule_edge *edge = edge_towards(query, bound, wanted);
        if (!edge)
            edge = edge_towards(query, bound, UINT32_MAX);
        if (!edge)
            return bound;
        uint32_t slot = (uint32_t)__builtin_ctz(ends_of(edge) & ~bound);
        VEC_PUSH(memory, query->steps, (rule_step){.slot = slot, .edge = edge});
        bound |= 1U << slot;
    }
}

bool rules_order(rule_file *file, rule_query *query, uint32_t bound, uint32_t wanted)
{
    bound = add_steps(file->memory, query, bound, wanted);
    VEC_EACH(each, query->nodes)
        if (!(bound & 1U << each->slot))
            return rules_fail(file, each->name.place, "expected an edge that joins this node to the others");
    rule_conditions wildcards = query->given;
    query->given = (rule_conditions){0};
    VEC_EACH(wildcard, wildcards)
        place_condition(file->memory, query, wildcard);
    VEC_EACH(edge, query->edges)
        place_edge(file->memory, query, edge);
    if (query->where)
        place_condition(file->memory, query, query->where);
    return true;
}
