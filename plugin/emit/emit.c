#include "emit/emit.h"

#include "emit/clones.h"
#include "emit/tail.h"
#include "emit/task.h"
#include "nests/nests.h"

static void write_any_start(site_writer *owner)
{
    (owner->site->nest ? nests_write_start : write_start)(owner);
}

void emit_sites(draft *code, runtime_link *link, plans chosen)
{
    if (!chosen.count)
        return;
    site_writer *sites = ARENA_ARRAY(chosen.at[0]->area->memory, site_writer, chosen.count);
    VEC_EACH(site, chosen) {
        sites[site_index] = (site_writer){.code = code, .link = link, .site = site};
        if (site->nest)
            continue;
        sites[site_index].clones = clones_new(site);
        write_task_functions(&sites[site_index]);
    }
    void (*const steps[])(site_writer *) = {write_finishes, write_any_start, write_taking};
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++)
        for (uint32_t i = 0; i < chosen.count; i++)
            steps[step](&sites[i]);
}
