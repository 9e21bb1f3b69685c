#include "mining/candidates.h"

#include "ir/query.h"
#include "plan/choose_loops.h"
#include "plan/conflicts.h"
#include "timers/mining.h"

#include <glib.h>

uint64_t mined_row_of(uint64_t loop_key)
{
    return MINED_ROW(~loop_key);
}

static void notice_counter(ir_operand use, void *found)
{
    const char *symbol = use.kind == IR_ADDRESS    ? use.object->symbol
                         : use.kind == IR_FUNCTION ? use.function->symbol
                                                   : NULL;
    *(bool *)found |= symbol && g_str_has_prefix(symbol, "__gcov");
}

/* They would tie every iteration to the last, and the second stage does not have them. */
static void hide_counters(ir_unit *unit)
{
    VEC_EACH(function, unit->functions) {
        VEC_EACH(stmt, function->stmts) {
            bool counts = false;
            ir_visit_uses(stmt, notice_counter, &counts);
            if (!counts || stmt == ir_terminator(stmt->block) || stmt->op == IR_PHI)
                continue;
            stmt->op = IR_COMPUTE;
            stmt->args.count = 0;
            stmt->callee.kind = IR_NONE;
            stmt->dest.kind = ir_result(stmt) ? IR_VALUE : IR_NONE;
        }
    }
}

static bool is_treated(const plan *site, const site_access *made, par_treatment treatment)
{
    int8_t region = site->handlings[made->id].region;
    return region != NO_REGION && site->regions.at[region].treatment == treatment;
}

static bool is_doubtful(const plan *site, const site_access *made)
{
    return is_treated(site, made, PAR_VALIDATED) || is_treated(site, made, PAR_TRACKED);
}

/* As a time step does: it reads an array, and then sweeps it with new values. */
static bool rewrites_its_input(const plan *site)
{
    uint32_t seen = 0, read_first = 0;
    VEC_EACH(made, site->facts->all) {
        uint32_t region = is_doubtful(site, made) ? 1U << site->handlings[made->id].region : 0;
        read_first |= made->reads ? region & ~seen : 0;
        seen |= region;
        bool repeats = made->at.stmt->block->loop && made->at.stmt->block->loop != site->area->loop;
        if ((read_first & region) && made->writes && repeats && !made->unbounded && !made->assumed)
            return true;
    }
    return false;
}

/* Watching slows even the iterations that it skips, and short ones could not pay for a commit. In a recursion
   the same statements would also run for loops further down. */
static bool is_worth_watching(const plan *site)
{
    const double shortest_iteration_ns = 100;
    VEC_EACH(context, site->facts->tree->all)
        if (context->recursive_calls.count)
            return false;
    return (site->needed & 1U << ACTION_SPECULATE) && site->work >= shortest_iteration_ns &&
           !rewrites_its_input(site);
}

static void observe(mining *chosen, arena *memory, observed_access wanted)
{
    VEC_EACH(known, chosen->accesses) {
        if (known.ref == wanted.ref && known.events == wanted.events) {
            chosen->accesses.at[known_index].loops |= wanted.loops;
            return;
        }
    }
    VEC_PUSH(memory, chosen->accesses, wanted);
}

static void add_probe(arena *memory, profile_sites *probed, uint32_t first, uint64_t key)
{
    for (uint32_t i = first; i < probed->count; i++)
        if (probed->at[i].key == key)
            return;
    VEC_PUSH(memory, *probed, (profile_site){.key = key});
}

static void add_loop(mining *chosen, const plan *site, uint64_t row, profile_sites *probed)
{
    arena *memory = site->area->function->unit->memory;
    uint64_t bit = UINT64_C(1) << chosen->loops.count;
    uint32_t first = probed->count;
    VEC_PUSH(memory, chosen->loops, (mined_loop){site->area->loop, first});
    for (uint64_t total = 0; total < MINED_LINES; total++)
        add_probe(memory, probed, first, row + total);
    VEC_EACH(made, site->facts->all) {
        const ir_stmt *stmt = made->at.stmt;
        bool commutes = is_treated(site, made, PAR_SUMMED);
        if (!made->ref || made->ref->size <= 0 || stmt->may_throw || stmt == ir_terminator(stmt->block) ||
            !(commutes || is_treated(site, made, PAR_SCRATCH) || is_doubtful(site, made)))
            continue;
        uint32_t events = (made->reads ? MINE_READ : 0) | (made->writes ? MINE_WRITE : 0);
        observe(chosen, memory,
                (observed_access){stmt, made->ref, events | (commutes ? MINE_COMMUTES : 0), bit});
        if (made->reads && MINED_ROW(row + MINED_LINES + stmt->location.line) == row)
            add_probe(memory, probed, first, row + MINED_LINES + stmt->location.line);
    }
}

mining *mining_choose(ir_unit *unit, profile_sites all, profile_sites *probed)
{
    mining *chosen = ARENA_NEW(unit->memory, mining);
    hide_counters(unit);
    const unit_graph *graph = graph_new(unit);
    options settings = options_default();
    chooser state = {.graph = graph, .costs = cost_new(graph), .settings = &settings};
    VEC_EACH(each, all) {
        plan *site = each.loop && chosen->loops.count < MOST_MINED_LOOPS
                         ? choose_as_if_speculating(&state, each.loop)
                         : NULL;
        if (site && is_worth_watching(site))
            add_loop(chosen, site, mined_row_of(each.key), probed);
        if (site)
            arena_free(site->area->memory);
    }
    return chosen;
}
