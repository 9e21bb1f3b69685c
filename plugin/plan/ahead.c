#include "plan/ahead.h"

#include "ir/query.h"
#include "plan/dependences.h"
#include "plan/explain.h"
#include "plan/regions.h"
#include "plan/segments.h"
#include "plan/strays.h"

/* Objects up to this size are copied, lest the task and the program share a cache line. */
enum { SMALL_OBJECT = 1024 };
/* Nanoseconds of statements that a task may repeat to get its inputs. */
static const double heaviest_feeding = 2000;

typedef struct {
    const plan *site;
    const bool *slice;
    bool all_there;
} availability;

static void check_available(ir_operand use, void *context)
{
    availability *check = context;
    const ir_stmt *source = use.kind == IR_VALUE ? use.value->definition : NULL;
    check->all_there &=
        !scope_has(check->site->area, source) || check->slice[scope_slot(check->site->area, source)];
}

/* Jumps cost nothing, and a test of the task's own values, such as of an allocation, belongs with it. */
static void take_plain_terminators(const plan *site, bool *slice)
{
    VEC_EACH(block, site->area->blocks) {
        const ir_stmt *stmt = ir_terminator(block);
        if (!scope_has(site->area, stmt) || scope_forks_at(site->area, stmt))
            continue;
        availability check = {site, slice, true};
        ir_visit_uses(stmt, check_available, &check);
        VEC_EACH(edge, block->successors)
            check.all_there &= scope_keeps(site->area, edge) || graph_doomed(site->area->graph, edge->to);
        ir_stmts controls = scope_controls(site->area, block);
        VEC_EACH(branch, controls)
            check.all_there &= slice[scope_slot(site->area, branch)];
        slice[scope_slot(site->area, stmt)] |= check.all_there;
    }
}

static const char *why_it_waits(const plan *site, conflicts found, const ir_stmt *feeder)
{
    VEC_EACH(pair, found)
        if (pair.how == MEET_ANYWHERE && pair.a->top != pair.b->top &&
            (pair.a->top == feeder || pair.b->top == feeder) && plan_role(site, pair.a->top)->in_body &&
            plan_role(site, pair.b->top)->in_body)
            return explain_conflict(site, pair);
    while (!feeder->location.line && feeder != site->area->end)
        feeder = site->area->function->stmts.at[feeder->id + 1];
    return arena_printf(site->area->memory, "it needs the result of line %u", feeder->location.line);
}

/* Only the last segment is the task's own. The program runs the rest of the slice as well. */
static bool keep_last_segment(plan *site, conflicts found, ir_stmts subject)
{
    const uint32_t repeatable = DOES_FLOAT | DOES_FAIL | DOES_USE_LOCALE;
    segment *own = plan_role(site, subject.at[0])->stretch;
    if (!own || own->end != site->area->end)
        return plan_refuse(site, "control does not leave it by one way");
    site->segments.count = 0;
    VEC_PUSH(site->area->memory, site->segments, own);
    bool *is_subject = slice_new(site);
    VEC_EACH(stmt, subject)
        is_subject[scope_slot(site->area, stmt)] = true;
    double feeding = 0;
    VEC_EACH(stmt, site->area->stmts) {
        role *part = plan_role(site, stmt);
        part->stretch = part->stretch == own ? own : NULL;
        if (!part->in_body || is_subject[scope_slot(site->area, stmt)])
            continue;
        feeding += plan_weight(site, stmt);
        if (feeding > heaviest_feeding || !cost_of_stmt(site->costs, stmt).bounded ||
            stmt->block->loop != site->area->first->block->loop ||
            (!part->stretch && (facts_of(site->facts, stmt)->deeds & ~repeatable)))
            return plan_refuse(site, why_it_waits(site, found, stmt));
    }
    return true;
}

static bool can_run_elsewhere(plan *site)
{
    const uint32_t barred =
        DOES_UNKNOWN | DOES_ORDERED | DOES_READ | DOES_RANDOM | (site->flags & PAR_FORCED ? 0 : DOES_RELEASE);
    const ir_stmt *unknown = NULL;
    VEC_EACH(stmt, site->area->stmts)
        if (facts_of(site->facts, stmt)->deeds & DOES_UNKNOWN)
            unknown = stmt;
    VEC_EACH(stmt, site->area->stmts) {
        const role *part = plan_role(site, stmt);
        if (part->in_body && (facts_of(site->facts, stmt)->deeds & barred) == DOES_RELEASE)
            return plan_refuse(site, "it frees older memory, which must happen in order");
        if (part->in_body && (facts_of(site->facts, stmt)->deeds & barred))
            return plan_refuse(site, explain_obstacle(site, stmt));
        bool repeats_arithmetic = !part->stretch && (facts_of(site->facts, stmt)->deeds & DOES_FLOAT);
        if (part->in_body && unknown && (plan_is_exposed(site, stmt) || repeats_arithmetic))
            return plan_refuse(site, explain_obstacle(site, unknown));
    }
    return true;
}

/* A task may repeat a read after the program has passed it, so what it reads must still exist then. */
static bool rereads_living_memory(plan *site)
{
    VEC_EACH(member, site->facts->all) {
        const role *part = plan_role(site, member->top);
        if (!part->in_body || part->stretch)
            continue;
        VEC_EACH(stmt, site->area->stmts) {
            bool ends_it = stmt->op == IR_CLOBBER &&
                           (stmt->dest.kind != IR_MEMORY || member->origin.pointer.kind != IR_ADDRESS ||
                            stmt->dest.ref->base.kind != IR_ADDRESS ||
                            stmt->dest.ref->base.object == member->origin.pointer.object);
            bool frees = (facts_of(site->facts, stmt)->deeds & DOES_RELEASE) &&
                         member->origin.pointer.kind != IR_ADDRESS;
            if ((ends_it || frees) && !plan_role(site, stmt)->stretch &&
                scope_may_follow(site->area, member->top, stmt))
                return plan_refuse(
                    site, arena_printf(site->area->memory,
                                       "it needs what line %u reads from memory that may be gone by then",
                                       member->top->location.line));
        }
    }
    return true;
}

static bool is_small_object(const group *memory)
{
    ir_operand base = memory->members.at[0]->origin.pointer;
    return base.kind == IR_ADDRESS && base.object->size > 0 && base.object->size <= SMALL_OBJECT;
}

static bool choose_windows(plan *site, grouping groups, bool speculative)
{
    VEC_EACH(memory, groups.all) {
        const site_access *write = NULL;
        bool repeats_write = false;
        VEC_EACH(member, memory->members) {
            const role *part = plan_role(site, member->top);
            write = member->writes && part->in_body ? member : write;
            repeats_write |= member->writes && part->in_body && !part->stretch;
        }
        bool must = speculative || repeats_write, fits = write && group_fits_window(site, memory);
        if (write && must && !fits && (repeats_write || site->forks || !group_try_replica(site, memory)))
            return plan_refuse(site, explain_unbuffered(site, write));
        if (fits && (must || (is_small_object(memory) && !site->forks))) {
            memory->kept = KEPT_IN_WINDOW;
            memory->window = (par_region){repeats_write ? PAR_CARRIED : PAR_BUFFERED, 0};
        }
    }
    return true;
}

static bool is_speculative(const plan *site, conflicts found)
{
    if (plan_has_visible_deeds(site))
        return true;
    VEC_EACH(stmt, site->area->stmts)
        if (scope_exits_at(site->area, stmt))
            return true;
    VEC_EACH(pair, found)
        if (pair.how == MEET_ANYWHERE &&
            plan_role(site, pair.a->top)->in_body != plan_role(site, pair.b->top)->in_body)
            return true;
    /* The program makes the feeding reads too, perhaps after the task has written. */
    VEC_EACH(pair, found)
        if (plan_role(site, pair.a->top)->stretch && plan_role(site, pair.b->top)->in_body &&
            !plan_role(site, pair.b->top)->stretch)
            return true;
    return false;
}

bool ahead_rereads(const plan *site)
{
    VEC_EACH(member, site->facts->all)
        if (plan_role(site, member->top)->in_body && !plan_role(site, member->top)->stretch)
            return true;
    return false;
}

bool ahead_plan(plan *site, ir_stmts subject, bool isolated)
{
    conflicts found = {0};
    conflicts_settle_loads(site);
    if (!conflicts_find(site, &found))
        return false;
    const dependences *graph = dependences_new(site, found);
    bool *slice = slice_new(site);
    VEC_EACH(stmt, subject)
        slice_backward(graph, slice, stmt);
    take_plain_terminators(site, slice);
    VEC_EACH(stmt, site->area->stmts)
        plan_role(site, stmt)->in_body = slice[scope_slot(site->area, stmt)];
    segments_find(site);
    if (!keep_last_segment(site, found, subject) || !can_run_elsewhere(site) || !rereads_living_memory(site))
        return false;

    grouping groups = groups_form(site, found, true);
    bool speculative = isolated || is_speculative(site, found);
    if (!choose_windows(site, groups, speculative))
        return false;
    if (!speculative && regions_may_bail(site, groups, found) &&
        !choose_windows(site, groups, speculative = true))
        return false;
    if (speculative && (plan_deeds(site, true) & DOES_WAIT))
        return plan_refuse(
            site, "the program may stop or print first, and a par_independent call cannot be taken back");
    site->flags |= PAR_AHEAD | (speculative ? PAR_SPECULATIVE : 0);
    plan_flag_deeds(site, plan_deeds(site, true), plan_deeds(site, false));
    VEC_EACH(stmt, site->area->stmts)
        *(plan_role(site, stmt)->stretch ? &site->work : &site->serial) += plan_weight(site, stmt);
    return segments_connect(site, true) && regions_assign(site, groups, found) && strays_confine(site);
}
