/* Chooses how early each long call or loop starts. */
#include "plan/chooser.h"

#include "ir/query.h"
#include "plan/ahead.h"
#include "plan/estimate.h"
#include "plan/explain.h"

#include <string.h>

/* How far back to look: in long pieces of work, and in statements. */
enum { MAX_STARTS = 8, MAX_DISTANCE = 600 };
/* Work that its own sites mostly share is left to them. */
static const double mostly_shared = 0.7;

typedef struct {
    ir_stmts stmts;
    ir_stmt *first, *end;
    const ir_stmt *position;
    const char *name;
    bool is_filler; /* its own sites share most of it */
} subject;

static bool is_long(const chooser *state, duration time)
{
    /* Even with no threshold, an accessor is not a piece of work. */
    const double trivial = 100;
    return !time.bounded ||
           (time.typical >= trivial && time.typical >= (double)state->settings->threshold_ns);
}

/* A library function that is not given a function to call is bound by memory, or by the kernel. */
static bool is_long_call(const chooser *state, const ir_stmt *stmt)
{
    const library_call *known = graph_library(state->graph, stmt);
    const ir_function *callee = ir_callee(stmt);
    bool is_ours = !callee || ir_has_body(callee) || (callee->traits & IR_INDEPENDENT);
    return stmt->op == IR_CALL &&
           (known ? known->callback >= 0 : is_ours || !(callee->traits & IR_FROM_SYSTEM)) &&
           is_long(state, cost_of_stmt(state->costs, stmt));
}

static bool enters_long_loop(const chooser *state, const ir_stmt *stmt)
{
    const ir_block *block = stmt->block;
    const ir_loop *entered =
        stmt->op == IR_JUMP && block->successors.count == 1 ? block->successors.at[0]->to->loop : NULL;
    return entered && entered->entry == block->successors.at[0] &&
           is_long(state, cost_of_loop(state->costs, entered));
}

static bool describe_loop(const chooser *state, const ir_loop *loop, subject *found)
{
    arena *memory = state->graph->unit->memory;
    ir_block *after = NULL;
    VEC_EACH(exit, loop->exits) {
        if (graph_doomed(state->graph, exit->to))
            continue;
        if (after && after != exit->to)
            return false;
        after = exit->to;
    }
    if (!after || !loop->entry || after->loop != loop->outer || !ir_dominates(loop->header, after))
        return false;
    *found =
        (subject){.first = ir_terminator(loop->entry->from), .end = ir_first_stmt(after), .name = "loop"};
    VEC_EACH(block, loop->blocks) {
        VEC_EACH(stmt, block->stmts) {
            if (!graph_doomed(state->graph, block) && (stmt->op != IR_PHI || found->stmts.count))
                VEC_PUSH(memory, found->stmts, stmt);
            if (!found->position && stmt->op == IR_BRANCH)
                found->position = stmt;
        }
    }
    VEC_EACH(phi, after->stmts)
        if (phi->op == IR_PHI)
            VEC_PUSH(memory, found->stmts, phi);
    return found->position;
}

static bool describe(const chooser *state, proposal request, subject *found)
{
    arena *memory = state->graph->unit->memory;
    if (request.loop)
        return describe_loop(state, request.loop, found);
    ir_stmt *call = request.call;
    *found = (subject){.first = call, .end = request.function->stmts.at[call->id + 1], .position = call};
    found->name =
        ir_callee(call) ? arena_printf(memory, "the call of '%s'", ir_callee(call)->name) : "the call";
    VEC_PUSH(memory, found->stmts, call);
    return is_long_call(state, call);
}

static bool follows_a_task(const chooser *state, const subject *work)
{
    VEC_EACH(site, state->functions[work->first->block->function->id].sites)
        if (!site->area->loop && !(site->flags & (PAR_FILLER | PAR_FORKS)) &&
            ir_stmt_dominates(site->area->end, work->first))
            return true;
    return false;
}

/* Work that is parallel within only starts early if the program may have to wait for a task before it. */
static bool is_left_to_other_sites(const chooser *state, subject *work)
{
    double whole = 0, shared = 0;
    VEC_EACH(stmt, work->stmts) {
        if (chooser_is_taken(state, stmt))
            return true;
        double runs = cost_frequency(state->costs, stmt->block, work->first->block->loop);
        whole += runs * cost_of_stmt(state->costs, stmt).typical;
        shared += runs * chooser_shared_work(state, stmt);
    }
    work->is_filler = shared > mostly_shared * whole;
    return work->is_filler && (chooser_is_forced(state) || !follows_a_task(state, work));
}

/* A task cannot start inside another's segment, which the program may skip. */
static ir_stmt *outside_segments(const chooser *state, ir_stmt *start)
{
    VEC_EACH(site, state->functions[start->block->function->id].sites)
        if (!site->area->loop && scope_has(site->area, start) && plan_role(site, start)->stretch)
            return start->block->function->stmts.at[plan_role(site, start)->stretch->first->id];
    return start;
}

/* The places before earlier long work from which the subject is likely to be reached, nearest first. */
static ir_stmts find_starts(const chooser *state, const subject *work)
{
    const double likely = 0.45;
    arena *memory = state->graph->unit->memory;
    const ir_loop *level = work->first->block->loop;
    double runs = cost_frequency(state->costs, work->first->block, level);
    ir_stmts starts = {0};
    for (ir_block *block = work->first->block; block && (!level || ir_loop_contains(level, block));
         block = block->dominator) {
        if (block->loop != level)
            continue;
        if (runs < likely * cost_frequency(state->costs, block, level) && !chooser_is_forced(state))
            break;
        for (uint32_t i = block->stmts.count; i-- > 0 && starts.count < MAX_STARTS;) {
            ir_stmt *stmt = block->stmts.at[i];
            if (stmt->id >= work->first->id || work->first->id - stmt->id > MAX_DISTANCE)
                continue;
            if (is_long_call(state, stmt) || enters_long_loop(state, stmt))
                VEC_PUSH(memory, starts, outside_segments(state, stmt));
        }
    }
    return starts;
}

/* An earlier task may still be reading, for statements that the program has passed, what this one writes. */
static bool must_be_isolated(const chooser *state, const ir_stmt *start)
{
    VEC_EACH(site, state->functions[start->block->function->id].sites)
        if (!site->area->loop && scope_has(site->area, start) && site->area->first != start &&
            ahead_rereads(site))
            return true;
    return false;
}

static bool overlaps_a_site(const chooser *state, const plan *site)
{
    VEC_EACH(stmt, site->segments.at[0]->stmts)
        if (chooser_is_taken(state, stmt))
            return true;
    VEC_EACH(other, state->functions[site->area->function->id].sites) {
        const ir_stmt *start = other->area->first;
        if (scope_has(site->area, start) && plan_role(site, start)->stretch &&
            start != site->segments.at[0]->first)
            return true;
    }
    return site->segments.at[0]->first == site->area->first;
}

/* Whether only a few calls from main, none of them in a loop, lead to a statement. */
static bool runs_rarely(const chooser *state, const ir_stmt *stmt)
{
    const ir_function *function = stmt->block->function;
    const function_summary *summary = &state->graph->summaries[function->id];
    if (stmt->block->loop || summary->is_recursive || summary->callers.count > 1)
        return false;
    return summary->callers.count ? runs_rarely(state, summary->callers.at[0])
                                  : strcmp(function->symbol, "main") == 0;
}

static void choose_start(chooser *state, proposal request, const subject *work)
{
    ir_stmts starts = find_starts(state, work);
    plan *best = NULL;
    VEC_EACH(start, starts) {
        plan *site = chooser_open(state, NULL, start, work->end);
        if (site && ahead_plan(site, work->stmts, work->is_filler || must_be_isolated(state, start)) &&
            (runs_rarely(state, work->first) || !estimate_is_a_scan(site) ||
             plan_refuse(site, "it only scans memory, which is seldom long")) &&
            (!overlaps_a_site(state, site) ||
             plan_refuse(site, "the work before it is part of it, or of another site"))) {
            if (best)
                arena_free(best->area->memory);
            best = site;
        } else if (best || request.loop) { /* a loop has had its remark */
            if (site)
                arena_free(site->area->memory);
            break;
        } else {
            chooser_reject(state, site, work->position, work->name, site ? site->refusal : NULL);
            return;
        }
    }
    if (!best)
        return;
    best->flags |= work->is_filler ? PAR_FILLER : 0;
    const ir_stmt *start = best->area->first;
    while (!start->location.line && start != work->position)
        start = request.function->stmts.at[start->id + 1];
    chooser_accept(state, best, work->position, request.pattern,
                   arena_printf(request.function->unit->memory,
                                "%s runs in parallel with the work from line %u on", work->name,
                                start->location.line));
}

static const ir_stmt *first_of(proposal request)
{
    return request.loop ? request.loop->header->stmts.at[0] : request.call;
}

void choose_early_starts(chooser *state, ir_function *function)
{
    proposals proposed = state->functions[function->id].proposed, wanted = {0};
    VEC_EACH(request, proposed) {
        /* In a recursion, even declining at each level would cost too much. */
        if (request.action != ACTION_RUN_AHEAD ||
            (state->graph->summaries[function->id].is_recursive && !chooser_is_forced(state)))
            continue;
        VEC_PUSH(function->unit->memory, wanted, request);
        for (uint32_t i = wanted.count - 1; i > 0 && first_of(wanted.at[i - 1])->id > first_of(request)->id;
             i--) {
            wanted.at[i] = wanted.at[i - 1];
            wanted.at[i - 1] = request;
        }
    }
    VEC_EACH(request, wanted) {
        subject work;
        if (!describe(state, request, &work) || is_left_to_other_sites(state, &work))
            continue;
        const ir_stmt *opaque = NULL;
        VEC_EACH(stmt, work.stmts)
            if (graph_effects(state->graph, stmt) &
                (EFFECT_UNKNOWN | EFFECT_ORDERED | EFFECT_THREAD | EFFECT_INPUT | EFFECT_RANDOM))
                opaque = stmt;
        if (opaque && !request.loop)
            chooser_reject(state, NULL, work.position, work.name, explain_opaque(state->graph, opaque));
        else if (!opaque)
            choose_start(state, request, &work);
    }
}
