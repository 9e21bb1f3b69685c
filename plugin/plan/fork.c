#include "plan/fork.h"

#include "ir/query.h"
#include "plan/ahead.h"
#include "plan/fork_memory.h"

static bool uses(const ir_stmt *stmt, ir_value *value)
{
    return ir_mentions(stmt, ir_use(value));
}

static int32_t sibling_number(const fork_plan *forks, const ir_stmt *stmt)
{
    VEC_EACH(each, forks->siblings)
        if (each.call == stmt)
            return (int32_t)each_index;
    return -1;
}

static bool in_registers(const ir_stmt *stmt)
{
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY && stmt->op != IR_ADDRESS_OF)
            return false;
    return stmt->dest.kind != IR_MEMORY;
}

/* Whether running calls can neither see a statement nor change what it sees. */
static bool is_indifferent(const plan *site, const ir_stmt *stmt)
{
    if (stmt->op == IR_CALL || stmt->op == IR_OPAQUE || stmt->op == IR_RETURN)
        return false;
    if (stmt->dest.kind == IR_MEMORY)
        return !site->forks->ranges && !fork_passes_private(site);
    return !site->forks->ranges || in_registers(stmt);
}

static bool uses_any(const ir_stmt *stmt, ir_stmts producers)
{
    VEC_EACH(producer, producers)
        if (ir_result(producer) && uses(stmt, ir_result(producer)))
            return true;
    return false;
}

/* Moves what uses a sibling's result, such as the sum in v + f(l) + f(r), past the block's last sibling. */
static ir_stmts reordered(const plan *site, const ir_block *block)
{
    arena *memory = site->area->memory;
    const ir_stmt *last = NULL;
    VEC_EACH(stmt, block->stmts)
        last = sibling_number(site->forks, stmt) >= 0 ? stmt : last;
    ir_stmts order = {0}, late = {0}, producers = {0};
    bool store_is_late = false;
    VEC_EACH(stmt, block->stmts) {
        bool is_sibling = sibling_number(site->forks, stmt) >= 0, waits = uses_any(stmt, producers);
        if (last && stmt->id <= last->id) {
            bool reads_fresh = false;
            VEC_EACH(argument, stmt->args)
                reads_fresh |=
                    argument.kind == IR_MEMORY &&
                    privacy_of_ref(site->facts->private, site->forks->context, argument.ref).objects !=
                        OLDER_MEMORY;
            bool passes_store = store_is_late && !is_sibling && !waits &&
                                (reads_fresh || stmt->dest.kind == IR_MEMORY || stmt->op == IR_CALL);
            if (passes_store || (waits && (!is_indifferent(site, stmt) || reads_fresh)) ||
                (late.count && !is_sibling && !is_indifferent(site, stmt)))
                return block->stmts;
            store_is_late |= waits && stmt->dest.kind == IR_MEMORY;
            if (waits || is_sibling)
                VEC_PUSH(memory, producers, stmt);
            if (waits) {
                VEC_PUSH(memory, late, stmt);
                continue;
            }
        }
        VEC_PUSH(memory, order, stmt);
        if (stmt == last)
            VEC_EACH(moved, late)
                VEC_PUSH(memory, order, moved);
    }
    return order;
}

static bool feeds_phi(const ir_block *block, ir_value *value, const ir_value *except)
{
    VEC_EACH(edge, block->successors)
        VEC_EACH(phi, edge->to->stmts)
            if (phi->op == IR_PHI && value && ir_result(phi) != except && uses(phi, value))
                return true;
    return false;
}

static bool needs_result(const ir_stmt *stmt, sibling running)
{
    ir_value *result = ir_result(running.call);
    if (result && (uses(stmt, result) || (running.alias && uses(stmt, running.alias))))
        return true;
    return stmt == ir_terminator(stmt->block) &&
           (feeds_phi(stmt->block, result, running.alias) || feeds_phi(stmt->block, running.alias, NULL));
}

/* Follows the running calls through one block, and returns those that leave it. */
static uint32_t flow_through(const plan *site, const ir_block *block, uint32_t running)
{
    fork_plan *forks = site->forks;
    VEC_EACH(stmt, forks->order[block->id]) {
        if (stmt->op == IR_PHI)
            continue;
        int32_t number = sibling_number(forks, stmt);
        bool must_join = block->loop || (number < 0 && !is_indifferent(site, stmt));
        VEC_EACH(each, forks->siblings)
            must_join |= (running >> each_index & 1) && needs_result(stmt, each);
        forks->joins[stmt->id] = must_join ? running : 0;
        running = forks->pending[stmt->id] = must_join ? 0 : running;
        if (number < 0)
            continue;
        for (uint32_t earlier = 0; earlier < forks->siblings.count; earlier++)
            forks->siblings.at[earlier].offered |= running >> earlier & 1;
        running |= 1U << number;
    }
    return running;
}

static bool place_joins(const plan *site)
{
    fork_plan *forks = site->forks;
    const ir_function *function = forks->context->function;
    arena *memory = site->area->memory;
    forks->order = ARENA_ARRAY(memory, ir_stmts, function->blocks.count);
    forks->joins = ARENA_ARRAY(memory, uint32_t, function->stmts.count);
    forks->pending = ARENA_ARRAY(memory, uint32_t, function->stmts.count);
    uint32_t *leaving = ARENA_ARRAY(memory, uint32_t, function->blocks.count);
    VEC_EACH(block, function->blocks) {
        uint32_t running = 0;
        VEC_EACH(edge, block->predecessors)
            running |= leaving[edge->from->id];
        forks->order[block->id] = reordered(site, block);
        leaving[block->id] = graph_doomed(site->area->graph, block) ? 0 : flow_through(site, block, running);
    }
    VEC_EACH(each, forks->siblings)
        if (each.offered)
            return true;
    return false;
}

static void find_siblings(const plan *site)
{
    fork_plan *forks = site->forks;
    VEC_EACH(again, forks->context->recursive_calls) {
        const ir_stmt *call = again.stmt;
        if (again.context != forks->context || call->block->loop || !in_registers(call) ||
            forks->siblings.count == FORK_MAX_SIBLINGS)
            continue;
        const ir_value *result = ir_result(call);
        const ir_stmt *user = result && result->uses.count == 1 ? result->uses.at[0] : NULL;
        bool passes_on = user && user->op == IR_PHI && !user->block->loop;
        VEC_PUSH(site->area->memory, forks->siblings,
                 (sibling){call, false, passes_on ? ir_result(user) : NULL});
    }
}

bool fork_plan_call(plan *site, ir_stmt *call)
{
    frames callees = frame_callees(site->facts->tree->all.at[0], call);
    uint32_t deeds = facts_of(site->facts, call)->deeds;
    site->forks = ARENA_NEW(site->area->memory, fork_plan);
    ir_stmts subject = {0};
    VEC_PUSH(site->area->memory, subject, call);
    /* Which call set errno last is not kept, so a body that sets it gives up, and must be free to. */
    if (!ahead_plan(site, subject, deeds & DOES_SET_ERRNO))
        return false;
    if (callees.count != 1 || callees.at[0]->is_foreign || callees.at[0]->function->result_slot)
        return plan_refuse(site, "it cannot be cloned");
    if (deeds & (DOES_PRINT | DOES_RELEASE | DOES_WAIT))
        return plan_refuse(site, "its calls print, wait or free older memory, which must happen in order");
    site->forks->context = callees.at[0];
    site->flags |= PAR_FORKS;
    find_siblings(site);
    if (!fork_separate_memory(site))
        return false;
    if (!place_joins(site))
        return plan_refuse(site, "each recursive call must end before the next one starts");
    fork_guard(site);
    return true;
}
