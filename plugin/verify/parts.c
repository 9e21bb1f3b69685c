/* Races between the heads, the bodies and the program's own thread. */
#include "verify/tasks.h"

#include "plan/buffers.h"

typedef VEC(view) views;

typedef struct {
    const plan *site;
    bool in_parallel[PARTS][PARTS];
} model;

static const char *name_of(const plan *site, part by)
{
    static const char *const in_loop[PARTS] = {"a head", "a body", "the tail"};
    return site->area->loop ? in_loop[by] : by == PART_PROGRAM ? "the program" : "the task";
}

/* Heads run one after another, so they are one thread. A loop starts bodies while others run. The program
   joins a call's task at the end of the scope, and runs a loop's tail beside later tasks. */
static model model_of(const plan *site)
{
    static const uint32_t slots[PARTS] = {[PART_PROGRAM] = 0, [PART_HEAD] = 1, [PART_BODY] = 2};
    study *all = tasks_new(site->area->memory, PARTS);
    const moment *during = tasks_start(all, slots[PART_HEAD], moment_initial(all));
    during = tasks_start(all, slots[PART_BODY], during);
    if (site->area->loop)
        during = tasks_start(all, slots[PART_BODY], during);
    model made = {.site = site};
    for (part a = 0; a < PARTS; a++)
        for (part b = 0; b < PARTS; b++) {
            const thread *first = all->threads.at[slots[a]], *second = all->threads.at[slots[b]];
            made.in_parallel[a][b] = order_threads_overlap(first, second, NULL) ||
                                     (a == PART_PROGRAM && order_running(during, second)) ||
                                     (b == PART_PROGRAM && order_running(during, first));
        }
    return made;
}

static bool executes(const plan *site, part by, const ir_stmt *stmt)
{
    const role *given = plan_role(site, stmt);
    return by == PART_HEAD ? given->in_head : by == PART_BODY ? given->in_body : given->in_tail;
}

/* What a head reads from a stream, and does not carry, goes to the runtime's spare memory. */
static bool is_skipped(const plan *site, view seen)
{
    return seen.by == PART_HEAD && seen.region == NO_REGION && !seen.made->at.context->parent &&
           buffer_is_destination(site, seen.made);
}

static views views_of(const plan *site)
{
    views all = {0};
    VEC_EACH(made, site->facts->all)
        for (part by = 0; by < PARTS; by++)
            if (executes(site, by, made->top) && !is_skipped(site, view_of(site, made, by)))
                VEC_PUSH(site->area->memory, all, view_of(site, made, by));
    return all;
}

/* Even within one thread, an access through one window misses a write through another. A head's misses are
   its body's too. */
static bool may_be_out_of_order(const model *tasks, view a, view b)
{
    return tasks->in_parallel[a.by][b.by] || (a.by == PART_BODY && b.by == PART_BODY && a.region != b.region);
}

static plan_race race_on_memory(const model *tasks)
{
    const plan *site = tasks->site;
    const views all = views_of(site);
    VEC_EACH(write, all) {
        if (!write.made->writes)
            continue;
        VEC_EACH(other, all)
            if (may_be_out_of_order(tasks, write, other) && may_meet(site, write.made, other.made) &&
                !is_protected(site, write, other))
                return (plan_race){tasks_side(site, name_of(site, write.by), write.made),
                                   tasks_side(site, name_of(site, other.by), other.made)};
    }
    return (plan_race){0};
}

/* No guard or window can see what unknown code touches. */
static plan_race race_with_unknown(const model *tasks, part by, const ir_stmt *unknown)
{
    const plan *site = tasks->site;
    VEC_EACH(stmt, site->area->stmts)
        for (part other = 0; other < PARTS; other++)
            if (tasks->in_parallel[by][other] && executes(site, other, stmt) &&
                ((facts_of(site->facts, stmt)->deeds & DOES_UNKNOWN) || plan_is_exposed(site, stmt)))
                return (plan_race){{name_of(site, by), unknown, "runs unknown code"},
                                   {name_of(site, other), stmt, "uses what that code can reach"}};
    return (plan_race){0};
}

plan_race race_between_parts(const plan *site)
{
    const model tasks = model_of(site);
    plan_race found = race_on_memory(&tasks);
    VEC_EACH(stmt, site->area->stmts)
        for (part by = 0; by < PARTS && !found.first.stmt; by++)
            if ((facts_of(site->facts, stmt)->deeds & DOES_UNKNOWN) && executes(site, by, stmt))
                found = race_with_unknown(&tasks, by, stmt);
    return found;
}

static bool is_only_seen_by(const plan *site, const plan *other, const site_access *made)
{
    return plan_role(site, made->top)->in_body && !scope_has(other->area, made->top);
}

/* Each plan compares its task with the statements in its own scope. That leaves what the earlier task reads
   for statements before the later scope, against what the later task writes for those after the earlier. */
plan_race race_between_sites(const plan *earlier, const plan *later)
{
    VEC_EACH(write, later->facts->all) {
        if (!write->writes || !is_only_seen_by(later, earlier, write) ||
            view_of(later, write, PART_BODY).region != NO_REGION)
            continue;
        VEC_EACH(other, earlier->facts->all)
            if (is_only_seen_by(earlier, later, other) &&
                pointsto_may_share(later->area->graph->pointers, write->origin.pointer,
                                   other->origin.pointer))
                return (plan_race){tasks_side(later, "the task", write),
                                   tasks_side(earlier, "an earlier task", other)};
    }
    return (plan_race){0};
}
