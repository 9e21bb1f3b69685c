#include "verify/verify.h"

#include "verify/tasks.h"

static bool starts_during(const plan *later, const plan *earlier)
{
    return later != earlier && (later->flags & earlier->flags & PAR_AHEAD) &&
           later->area->function == earlier->area->function && scope_has(earlier->area, later->area->first);
}

static plan_race first_race(plans chosen, const plan *site)
{
    plan_race found = race_between_parts(site);
    if (!found.first.stmt && site->forks)
        found = race_between_siblings(site);
    VEC_EACH(earlier, chosen)
        if (!found.first.stmt && starts_during(site, earlier))
            found = race_between_sites(earlier, site);
    return found;
}

static void report(const plan *site, plan_race race, remarks *said)
{
    arena *memory = site->area->function->unit->memory;
    const race_side first = race.first, second = race.second;
    VEC_PUSH(memory, *said,
             (remark){REMARK_ERROR, first.stmt->block->function, first.stmt,
                      arena_printf(memory, "internal error: the plan for '%s' has a data race: %s %s here",
                                   site->name, first.thread, first.deed)});
    VEC_PUSH(memory, *said,
             (remark){REMARK_NOTE, second.stmt->block->function, second.stmt,
                      arena_printf(memory, "%s %s here, and nothing in the plan keeps them apart",
                                   second.thread, second.deed)});
}

void verify_plans(plans chosen, remarks *said)
{
    VEC_EACH(site, chosen) {
        const plan_race found = first_race(chosen, site);
        if (found.first.stmt)
            report(site, found, said);
    }
}
