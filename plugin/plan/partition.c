#include "plan/partition.h"

#include "ir/query.h"
#include "plan/carries.h"
#include "plan/draws.h"
#include "plan/explain.h"
#include "plan/heads.h"

/* A tail this light is not worth avoiding. */
static const double light_tail = 0.05;
/* Nanoseconds from which an iteration is too dear to do again just because it ends the loop. */
static const double dear_iteration = 200;
/* Nanoseconds of work before a par_independent call from which that work is what is shared. */
static const double dear_computation = 2000;

typedef struct {
    plan *site;
    const dependences *graph;
    const restrictions *ruled_out;
    partition result;
    double heaviest;
} splitter;

static bool *consequences(const splitter *split, stmt_list seeds)
{
    bool *slice = slice_new(split->site);
    VEC_EACH(seed, seeds)
        slice_forward(split->graph, slice, seed);
    return slice;
}

static stmt_list just(const plan *site, const ir_stmt *stmt)
{
    stmt_list list = {0};
    VEC_PUSH(site->area->memory, list, stmt);
    return list;
}

static stmt_list users_of(const plan *site, const group *memory)
{
    stmt_list list = {0};
    VEC_EACH(member, memory->members)
        VEC_PUSH(site->area->memory, list, member->top);
    return list;
}

/* Moves statements and their consequences to the tail. Returns whether that is the heaviest move yet. */
static bool order(splitter *split, stmt_list seeds)
{
    plan *site = split->site;
    const bool *slice = consequences(split, seeds);
    VEC_EACH(stmt, site->area->stmts)
        plan_role(site, stmt)->ordered |= slice[scope_slot(site->area, stmt)];
    double weight = slice_weight(site, slice);
    if (weight < split->heaviest)
        return false;
    split->heaviest = weight;
    return true;
}

static bool is_light(const splitter *split, stmt_list seeds)
{
    return slice_weight(split->site, consequences(split, seeds)) <= light_tail * split->site->work;
}

static bool goes_ahead(splitter *split, stmt_list seeds)
{
    return !split->ruled_out->no_heads && (split->site->allowed & 1U << ACTION_PIPELINE) &&
           !is_light(split, seeds) && head_try(split->site, split->graph, split->result.groups, seeds);
}

static void order_obstacles(splitter *split)
{
    plan *site = split->site;
    const ir_stmt *unknown = NULL;
    VEC_EACH(stmt, site->area->stmts) {
        uint32_t deeds = facts_of(site->facts, stmt)->deeds;
        unknown = deeds & DOES_UNKNOWN ? stmt : unknown;
        if ((deeds & (DOES_UNKNOWN | DOES_ORDERED)) && order(split, just(site, stmt)))
            split->result.main_obstacle = explain_obstacle(site, stmt);
    }
    if (!unknown)
        return;
    stmt_list exposed = {0};
    VEC_EACH(stmt, site->area->stmts)
        if (plan_is_exposed(site, stmt))
            VEC_PUSH(site->area->memory, exposed, stmt);
    if (order(split, exposed))
        split->result.main_obstacle = explain_obstacle(site, unknown);
}

/* Nothing shows that such calls are on different objects, and there is work to share without them. */
static bool only_takes_results(const splitter *split, const ir_stmt *call)
{
    const plan *site = split->site;
    bool *feeders = slice_new(site);
    slice_backward(split->graph, feeders, call);
    bool may_be_dear = false;
    VEC_EACH(stmt, site->area->stmts) {
        bool *feeds = &feeders[scope_slot(site->area, stmt)];
        *feeds &= !(facts_of(site->facts, stmt)->deeds & DOES_WAIT);
        may_be_dear |= *feeds && !ir_result(call) && !cost_of_stmt(site->costs, stmt).bounded;
    }
    return !facts_of(site->facts, call)->shared.count &&
           (may_be_dear || slice_weight(site, feeders) >= dear_computation);
}

static void place_vouched_calls(splitter *split)
{
    plan *site = split->site;
    VEC_EACH(stmt, site->area->stmts)
        if ((facts_of(site->facts, stmt)->deeds & DOES_WAIT) &&
            (split->ruled_out->no_waiting || only_takes_results(split, stmt)) &&
            order(split, just(site, stmt)))
            split->result.main_obstacle =
                "it may stop early, and a par_independent call cannot be taken back";
}

static stmt_list doers_of(const plan *site, deed kind)
{
    stmt_list doers = {0};
    VEC_EACH(stmt, site->area->stmts)
        if (facts_of(site->facts, stmt)->deeds & kind)
            VEC_PUSH(site->area->memory, doers, stmt);
    return doers;
}

static bool counts_draws(splitter *split, stmt_list users)
{
    plan *site = split->site;
    bool may_count = !split->ruled_out->no_counted_draws && (site->allowed & 1U << ACTION_PIPELINE) &&
                     !((plan_deeds(site, true) | plan_deeds(site, false)) & (DOES_UNKNOWN | DOES_SYSTEM));
    site->draws = may_count && !is_light(split, users) ? draws_count(site) : NULL;
    return site->draws;
}

static void place_hidden_state(splitter *split, deed kind)
{
    plan *site = split->site;
    stmt_list users = doers_of(site, kind);
    if (users.count && !plan_role(site, users.at[0])->in_head && !goes_ahead(split, users) &&
        !(kind == DOES_RANDOM && counts_draws(split, users)) && order(split, users))
        split->result.main_obstacle = explain_obstacle(site, users.at[0]);
}

/* The site's facts leave out that getline() may replace its buffer. A task bails instead; a tail cannot. */
static void require_growth_in_head(const splitter *split)
{
    plan *site = split->site;
    VEC_EACH(member, site->facts->all)
        if (member->touch && member->touch->grows && !plan_role(site, member->top)->in_head)
            plan_refuse(site, explain_obstacle(site, member->top));
}

static void place_value(splitter *split, const ir_stmt *phi)
{
    plan *site = split->site;
    carry found;
    bool may_fold = !split->ruled_out->no_folds;
    if (carry_as_counter(site->area, phi, &found) || (may_fold && carry_as_fold(site->area, phi, &found)))
        VEC_PUSH(site->area->memory, site->carries, found);
    else if (plan_role(site, phi)->in_head || goes_ahead(split, just(site, phi)))
        VEC_PUSH(site->area->memory, site->carries, (carry){.phi = phi, .kind = CARRY_HEAD});
    else if (order(split, just(site, phi)))
        split->result.main_obstacle = explain_carried_value(site, phi);
}

static void place_memory(splitter *split, group *memory)
{
    plan *site = split->site;
    stmt_list users = users_of(site, memory);
    bool must_order = false;
    VEC_EACH(member, memory->members)
        must_order |= split->ruled_out->ordered_accesses[member->id];
    if (!must_order && (memory->kept != KEPT_IN_PLACE || !memory->carried))
        return;
    if (!must_order && (group_try_private(site, memory) || group_try_sum(site, memory) ||
                        (!is_light(split, users) &&
                         ((!split->ruled_out->no_whole_scratch && group_try_scratch(site, memory)) ||
                          goes_ahead(split, users)))))
        return;
    stmt_list writers = {0};
    VEC_EACH(member, memory->members)
        if (member->writes)
            VEC_PUSH(site->area->memory, writers, member->top);
    if (!must_order && (!is_light(split, users) || group_shuns_the_tail(site, memory)) &&
        (goes_ahead(split, writers) || group_try_validation(site, memory)))
        return;
    memory->kept = KEPT_IN_ORDER;
    site_access *first = memory->members.at[0];
    if (order(split, users))
        split->result.main_obstacle =
            memory->carried ? explain_conflict(site, *memory->carried) : explain_obstacle(site, first->top);
}

static bool only_dooms(const plan *site, const ir_stmt *exit)
{
    VEC_EACH(edge, exit->block->successors)
        if (!scope_keeps(site->area, edge) && !graph_doomed(site->area->graph, edge->to))
            return false;
    return true;
}

static void place_exit(splitter *split, const ir_stmt *exit)
{
    plan *site = split->site;
    if (exit == site->counted_test || plan_role(site, exit)->ordered || only_dooms(site, exit))
        return;
    if (!site->counted_test && !split->ruled_out->no_heads && (site->allowed & 1U << ACTION_PIPELINE) &&
        head_try(site, split->graph, split->result.groups, just(site, exit)))
        return;
    if (site->work >= dear_iteration && exit->block->loop == site->area->loop)
        VEC_PUSH(site->area->memory, site->shared_exits, (ir_stmt *)exit);
}

bool partition_tail_leaves_at(const plan *site, const ir_stmt *stmt)
{
    uint32_t deeds = facts_of(site->facts, stmt)->deeds;
    return plan_role(site, stmt)->ordered &&
           (scope_exits_at(site->area, stmt) || stmt->may_throw || (deeds & (DOES_FAIL | DOES_UNKNOWN)));
}

bool partition_may_hang(const plan *site, const ir_stmt *stmt)
{
    return !cost_of_stmt(site->costs, stmt).bounded || stmt->block->loop != site->area->loop;
}

static bool may_change_rounding(const plan *site, const ir_stmt *top)
{
    if (!(facts_of(site->facts, top)->deeds & DOES_UNKNOWN))
        return false;
    return !library_keeps_float_mode(top->op == IR_CALL ? ir_callee(top) : NULL);
}

/* A body is handed over whole, so work that might never end must not follow a place where the tail may
   leave. Nor may arithmetic follow unknown code, which can change the rounding. */
static void order_after_tail_exits(splitter *split)
{
    plan *site = split->site;
    for (bool again = true; again;) {
        again = false;
        VEC_EACH(exit, site->area->stmts) {
            if (!partition_tail_leaves_at(site, exit))
                continue;
            bool is_unknown = may_change_rounding(site, exit);
            stmt_list later = {0};
            VEC_EACH(stmt, site->area->stmts) {
                if (!plan_role(site, stmt)->ordered && scope_may_follow(site->area, exit, stmt) &&
                    (partition_may_hang(site, stmt) ||
                     (is_unknown && (facts_of(site->facts, stmt)->deeds & DOES_FLOAT))))
                    VEC_PUSH(site->area->memory, later, stmt);
            }
            again |= later.count > 0;
            if (later.count && order(split, later))
                split->result.main_obstacle =
                    exit->op == IR_CALL
                        ? explain_obstacle(site, exit)
                        : arena_printf(site->area->memory,
                                       "whether it ends at line %u depends on the iteration before",
                                       exit->location.line);
        }
    }
}

partition partition_loop(plan *site, const dependences *graph, conflicts found, const restrictions *ruled_out)
{
    const scope *area = site->area;
    splitter split = {site, graph, ruled_out, {.groups = groups_form(site, found, false)}, 0};
    site->roles = ARENA_ARRAY(area->memory, role, area->id_span);
    site->carries.count = site->shared_exits.count = 0;
    site->draws = NULL;
    order_obstacles(&split);
    place_vouched_calls(&split);
    if (ruled_out->no_operations && order(&split, doers_of(site, DOES_OPERATE)))
        split.result.main_obstacle = "one operation on a relation must run in order, and so all must";
    place_hidden_state(&split, DOES_READ);
    place_hidden_state(&split, DOES_RANDOM);
    VEC_EACH(memory, split.result.groups.all)
        place_memory(&split, memory);
    VEC_EACH(stmt, area->stmts)
        if (scope_carries(area, stmt))
            place_value(&split, stmt);
    VEC_EACH(stmt, area->stmts)
        if (scope_exits_at(area, stmt))
            place_exit(&split, stmt);
    order_after_tail_exits(&split);
    require_growth_in_head(&split);
    VEC_EACH(stmt, area->stmts)
        plan_role(site, stmt)->in_body = !plan_role(site, stmt)->ordered;
    return split.result;
}
