#include "plan/estimate.h"

#include "graph/induction.h"
#include "ir/query.h"

static const term *fine_nanoseconds(term_pool *pool, double nanoseconds)
{
    const double most = 1e15;
    double fine = nanoseconds * (1 << ESTIMATE_FRACTION_BITS);
    return term_constant(pool, (int64_t)(fine < most ? fine : most));
}

/* Rare paths count for nothing, or an unbounded one would make every run look long. */
static const term *weighted(term_pool *pool, const term *cost, double odds)
{
    const double rare = 0.02, usual = 0.7;
    if (odds < rare)
        return term_constant(pool, 0);
    return odds > usual ? cost
                        : term_binary(pool, PAR_DIV, cost, term_constant(pool, (int64_t)(1 / odds + 0.5)));
}

static const term *cost_within(const plan *site, frame *context, const ir_loop *loop);

static const term *cost_of_call(const plan *site, frame *context, const ir_stmt *call)
{
    term_pool *pool = site->facts->pool;
    const library_call *known = graph_library(site->area->graph, call);
    frames callees = frame_callees(context, call);
    if (known && known->callback < 0) {
        const term *cost = fine_nanoseconds(pool, known->cost_ns);
        VEC_EACH(touch, known->accesses)
            if (touch.extent == EXTENT_SIZED && touch.count < 0)
                cost = term_binary(
                    pool, PAR_ADD, cost,
                    symbolic_number(site->facts->symbols, context, call->args.at[touch.size], call->block));
        return cost;
    }
    if (known || !callees.count || callees.at[0]->recursive_calls.count)
        return term_any(pool);
    return cost_within(site, callees.at[0], NULL);
}

/* One iteration of `loop`, or one call if that is NULL. */
static const term *cost_within(const plan *site, frame *context, const ir_loop *loop)
{
    term_pool *pool = site->facts->pool;
    const term *total = term_constant(pool, 0);
    double plain = 0;
    VEC_EACH(stmt, context->stmts) {
        const ir_loop *inner = stmt->block->loop;
        if (!context->parent && !site->area->loop && !plan_role(site, stmt)->stretch)
            continue;
        if (inner == loop && stmt->op != IR_CALL) {
            plain += cost_frequency(site->costs, stmt->block, loop) * cost_of_stmt(site->costs, stmt).typical;
        } else if (inner == loop) {
            total = term_binary(pool, PAR_ADD, total,
                                weighted(pool, cost_of_call(site, context, stmt),
                                         cost_frequency(site->costs, stmt->block, loop)));
        } else if (inner && inner->outer == loop && inner->entry && stmt == ir_terminator(inner->header)) {
            const loop_count *count = induction_count(site->facts->symbols, context, inner);
            const term *all = term_binary(pool, PAR_MUL, count ? count->trips : term_any(pool),
                                          cost_within(site, context, inner));
            total = term_binary(pool, PAR_ADD, total,
                                weighted(pool, all, cost_frequency(site->costs, inner->entry->from, loop)));
        }
    }
    return term_binary(pool, PAR_ADD, total, fine_nanoseconds(pool, plain));
}

bool estimate_is_bounded(const plan *site)
{
    return cost_within(site, site->facts->tree->all.at[0], site->area->first->block->loop)->has_high;
}

bool estimate_is_a_scan(const plan *site)
{
    const double longest_scan = 2000;
    bool reads = false;
    VEC_EACH(member, site->facts->all)
        reads |= plan_role(site, member->top)->stretch && member->reads && !member->vouched;
    return reads && site->work < longest_scan && !(site->flags & (PAR_FORCED | PAR_WANTED)) &&
           !estimate_is_bounded(site);
}

void estimate_cost(plan *site)
{
    term_pool *pool = site->facts->pool;
    site->cost = cost_within(site, site->facts->tree->all.at[0], site->area->first->block->loop);
    if (!site->cost->has_high || term_count(pool) > UINT16_MAX / 2)
        site->cost = term_any(pool);
    const term *rounded_up = term_offset(pool, site->cost, (1 << ESTIMATE_FRACTION_BITS) - 1);
    site->tables->cost = guard_term(
        site->tables, term_binary(pool, PAR_SHIFT, rounded_up, term_constant(pool, -ESTIMATE_FRACTION_BITS)));
}

/* Nothing counts the calls of a recursion. */
static double known_runs(const plan *site, occurrence at)
{
    return frame_is_in_recursion(at.context) ? 0 : plan_runs(site, at);
}

double estimate_slowdown(const plan *site)
{
    if (!site->area->loop || site->work <= 0)
        return 1;
    double added = 0;
    VEC_EACH(made, site->facts->all) {
        handling how = site->handlings[made->id];
        if (how.region != NO_REGION && site->regions.at[how.region].treatment == PAR_TRACKED)
            added += TRACK_NS * known_runs(site, made->at);
        else if ((how.checked && !how.hoisted) || how.checks_indices || how.fences)
            added += CHECK_NS * known_runs(site, made->at);
    }
    VEC_EACH(check, site->confinements)
        added += check.hoisted ? 0 : CHECK_NS * known_runs(site, check.at);
    ir_mined seen = site->area->loop->mined;
    bool retries = seen.pairs && (site->needed & 1U << ACTION_SPECULATE);
    return (1 + added / site->work) * (1 + (retries ? (double)seen.conflicts / (double)seen.pairs : 0));
}
