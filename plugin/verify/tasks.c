#include "verify/tasks.h"

study *tasks_new(arena *memory, uint32_t count)
{
    study *all = ARENA_NEW(memory, study);
    all->memory = memory;
    for (uint32_t slot = 0; slot < count; slot++) {
        thread *added = ARENA_NEW(memory, thread);
        *added = (thread){.slot = slot, .parent = slot ? all->threads.at[0] : NULL};
        VEC_PUSH(memory, all->threads, added);
    }
    return all;
}

const moment *tasks_start(study *all, uint32_t slot, const moment *when)
{
    thread *started = all->threads.at[slot];
    started->before = moment_merge(all, started->before, when);
    return moment_with(all, when, slot, RUNS);
}

race_side tasks_side(const plan *site, const char *thread, const site_access *made)
{
    const ir_unit *unit = site->area->function->unit;
    const char *spelt = made->ref && unit->spell ? unit->spell(unit, made->ref) : NULL;
    const char *verb = made->writes ? "writes" : "reads";
    return (race_side){thread, made->at.stmt,
                       spelt ? arena_printf(unit->memory, "%s '%s'", verb, spelt)
                             : arena_printf(unit->memory, "%s memory", verb)};
}
