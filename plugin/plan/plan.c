#include "plan/plan.h"

plan *plan_new(const scope *area, cost_model *costs, uint32_t allowed)
{
    site_facts *facts = area ? facts_gather(area) : NULL;
    if (!facts)
        return NULL;
    plan *site = ARENA_NEW(area->memory, plan);
    *site = (plan){.area = area, .facts = facts, .costs = costs, .allowed = allowed};
    site->roles = ARENA_ARRAY(area->memory, role, area->id_span);
    return site;
}

role *plan_role(const plan *site, const ir_stmt *stmt)
{
    return &site->roles[scope_slot(site->area, stmt)];
}

bool plan_refuse(plan *site, const char *reason)
{
    if (!site->refusal)
        site->refusal = reason;
    return false;
}

bool plan_uses(plan *site, action technique)
{
    site->needed |= 1U << technique;
    return site->allowed & 1U << technique;
}

double plan_weight(const plan *site, const ir_stmt *stmt)
{
    const ir_loop *around = site->area->first->block->loop;
    double entries = site->area->loop ? 1 : cost_frequency(site->costs, site->area->first->block, around);
    double runs = cost_frequency(site->costs, stmt->block, around);
    /* A par_independent call is only taken to be long so that it gets to overlap. */
    if (plan_role(site, stmt)->ordered && (facts_of(site->facts, stmt)->deeds & DOES_WAIT))
        return runs;
    return entries > 0 ? cost_of_stmt(site->costs, stmt).typical * runs / entries : 0;
}

double plan_runs(const plan *site, occurrence at)
{
    if (!at.context->parent)
        return cost_frequency(site->costs, at.stmt->block, site->area->loop);
    double repeats = at.context->recursive_calls.count ? site->work : 1;
    return repeats * cost_frequency(site->costs, at.stmt->block, NULL) *
           plan_runs(site, (occurrence){at.context->parent, at.context->call});
}

uint32_t plan_deeds(const plan *site, bool of_body)
{
    uint32_t deeds = 0;
    VEC_EACH(stmt, site->area->stmts)
        if (plan_role(site, stmt)->in_body == of_body)
            deeds |= facts_of(site->facts, stmt)->deeds;
    return deeds;
}

bool plan_is_exposed(const plan *site, const ir_stmt *stmt)
{
    const conduct *doing = facts_of(site->facts, stmt);
    if (doing->deeds & (DOES_USE_LOCALE | DOES_WAIT | DOES_OPERATE))
        return true;
    VEC_EACH(member, doing->shared)
        if (site->facts->has_blind_spot ||
            pointsto_escapes(site->area->graph->pointers, member->origin.pointer))
            return true;
    return false;
}

void plan_flag_deeds(plan *site, uint32_t body, uint32_t others)
{
    site->flags |= body & DOES_RANDOM ? PAR_RANDOM : 0;
    site->flags |= body & DOES_READ ? PAR_READS : 0;
    site->flags |= body & DOES_WAIT ? PAR_BLOCKING : 0;
    site->flags |= body & DOES_OPERATE ? PAR_OPERATES : 0;
    site->flags |= (body | others) & DOES_PRINT ? PAR_PRINTS : 0;
}

bool plan_has_visible_deeds(const plan *site)
{
    /* Output counts because a body that crashes must not take earlier output with it. Whoever vouches for a
       loop's calls takes that risk, or they could never overlap. */
    bool is_vouched = site->area->loop && (plan_deeds(site, true) & DOES_WAIT);
    uint32_t visible =
        DOES_FAIL | DOES_READ | DOES_UNKNOWN | DOES_SYSTEM | DOES_OPERATE | (is_vouched ? 0 : DOES_PRINT);
    return (plan_deeds(site, true) | plan_deeds(site, false)) & visible;
}

bool plan_is_shared_exit(const plan *site, const ir_stmt *stmt)
{
    VEC_EACH(exit, site->shared_exits)
        if (exit == stmt)
            return true;
    return false;
}
