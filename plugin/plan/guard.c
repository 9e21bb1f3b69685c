#include "plan/guard.h"

guard *guard_new(arena *memory, uint32_t first_slot)
{
    guard *tables = ARENA_NEW(memory, guard);
    *tables = (guard){.memory = memory, .first_slot = first_slot};
    tables->places = arena_own(memory, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    return tables;
}

uint16_t guard_term(guard *tables, const term *t)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(tables->places, t));
    if (place)
        return (uint16_t)(place - 1);
    par_term entry = {.op = t->op, .bits = t->bits, .flags = t->flags, .number = t->number};
    if (t->a)
        entry.a = guard_term(tables, t->a);
    if (t->b)
        entry.b = guard_term(tables, t->b);
    if (t->op == PAR_INPUT) {
        entry.number = tables->first_slot + tables->inputs.count;
        VEC_PUSH(tables->memory, tables->inputs, t->input);
    }
    VEC_PUSH(tables->memory, tables->terms, entry);
    VEC_PUSH(tables->memory, tables->sources, t);
    g_hash_table_insert(tables->places, (gpointer)t, GUINT_TO_POINTER(tables->terms.count));
    return (uint16_t)(tables->terms.count - 1);
}

static uint16_t guard_span(guard *tables, span bytes)
{
    par_access entry = {.address = guard_term(tables, bytes.address), .size = guard_term(tables, bytes.size)};
    for (uint32_t i = 0; i < tables->spans.count; i++)
        if (tables->spans.at[i].address == entry.address && tables->spans.at[i].size == entry.size)
            return (uint16_t)i;
    VEC_PUSH(tables->memory, tables->spans, entry);
    return (uint16_t)(tables->spans.count - 1);
}

void guard_check(guard *tables, span a, span b, par_demand demand)
{
    par_check wanted = {guard_span(tables, a), guard_span(tables, b), demand};
    if (demand != PAR_COVERS && wanted.a > wanted.b)
        wanted = (par_check){wanted.b, wanted.a, demand};
    for (uint32_t i = 0; i < tables->checks.count; i++) {
        par_check *made = &tables->checks.at[i];
        if (made->a != wanted.a || made->b != wanted.b ||
            (made->demand == PAR_COVERS) != (demand == PAR_COVERS))
            continue;
        if (demand == PAR_APART)
            made->demand = PAR_APART;
        return;
    }
    VEC_PUSH(tables->memory, tables->checks, wanted);
}

void guard_region(guard *tables, span bytes, uint32_t region)
{
    uint16_t place = guard_span(tables, bytes);
    tables->spans.at[place].regions |= 1U << region;
}

bool guard_too_large(const guard *tables)
{
    return tables->terms.count > GUARD_MAX_TERMS || tables->checks.count > GUARD_MAX_CHECKS;
}

par_footprint guard_footprint(const guard *tables)
{
    return (par_footprint){.terms = tables->terms.at,
                           .accesses = tables->spans.at,
                           .checks = tables->checks.at,
                           .term_count = (uint16_t)tables->terms.count,
                           .access_count = (uint16_t)tables->spans.count,
                           .check_count = (uint16_t)tables->checks.count,
                           .trips = tables->trips,
                           .cost = tables->cost};
}
