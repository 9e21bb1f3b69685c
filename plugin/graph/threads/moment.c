#include "graph/threads/moment.h"

#include <string.h>

struct moment {
    uint32_t count; /* the slots beyond are 0, and the last one is not */
    uint16_t *slots;
};

static guint hash_moment(gconstpointer key)
{
    const moment *when = key;
    guint hash = 0;
    for (uint32_t i = 0; i < when->count; i++)
        hash = hash * 31 + when->slots[i] + 1;
    return hash;
}

static gboolean same_moment(gconstpointer first, gconstpointer second)
{
    const moment *a = first;
    const moment *b = second;
    return a->count == b->count && memcmp(a->slots, b->slots, a->count * sizeof *a->slots) == 0;
}

static const moment *intern(study *all, moment wanted)
{
    while (wanted.count && !wanted.slots[wanted.count - 1])
        wanted.count--;
    if (!all->moments)
        all->moments = arena_own(all->memory, g_hash_table_new(hash_moment, same_moment),
                                 (GDestroyNotify)g_hash_table_unref);
    moment *known = g_hash_table_lookup(all->moments, &wanted);
    if (!known) {
        known = ARENA_NEW(all->memory, moment);
        *known = (moment){wanted.count, ARENA_ARRAY(all->memory, uint16_t, wanted.count)};
        memcpy(known->slots, wanted.slots, wanted.count * sizeof *wanted.slots);
        g_hash_table_add(all->moments, known);
    }
    return known;
}

uint32_t moment_phase_slot(const study *all)
{
    return all->threads.count;
}

const moment *moment_initial(study *all)
{
    return moment_with(all, &(moment){0}, moment_phase_slot(all), 1);
}

uint16_t moment_get(const moment *when, uint32_t slot)
{
    return when && slot < when->count ? when->slots[slot] : 0;
}

const moment *moment_with(study *all, const moment *when, uint32_t slot, uint16_t value)
{
    if (moment_get(when, slot) == value)
        return when;
    const uint32_t count = MAX(when->count, slot + 1);
    g_autofree uint16_t *slots = g_new(uint16_t, count);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = i == slot ? value : moment_get(when, i);
    return intern(all, (moment){count, slots});
}

const moment *moment_merge(study *all, const moment *a, const moment *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    const uint32_t count = MAX(a->count, b->count);
    g_autofree uint16_t *slots = g_new(uint16_t, count);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = i <= moment_phase_slot(all) ? moment_get(a, i) | moment_get(b, i)
                                               : MIN(moment_get(a, i), moment_get(b, i));
    return intern(all, (moment){count, slots});
}
