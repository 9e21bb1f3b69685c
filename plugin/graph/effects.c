/* Finds the call graph's components with Tarjan's algorithm, which completes callees first, and
   summarises each component as it is completed. */
#include "graph/effects.h"

#include "ir/query.h"

#include <glib.h>

typedef struct {
    const library_call **library; /* by statement id */
    bool *live;                   /* by block id: not doomed */
    ir_functions callees;         /* those with bodies */
    bool always_fails;
    /* Tarjan's state. */
    uint32_t order, lowest, next_callee;
    bool is_open;
} function_facts;

struct graph_cache {
    function_facts *functions; /* by function id */
    ir_functions open;         /* visited, and not yet in a component */
    uint32_t visited, components;
};

static function_facts *facts_of(const unit_graph *graph, const ir_function *function)
{
    return &graph->cache->functions[function->id];
}

static ir_function *callee_with_body(const ir_stmt *stmt)
{
    ir_function *callee = stmt->op == IR_CALL ? ir_callee(stmt) : NULL;
    return callee && ir_has_body(callee) ? callee : NULL;
}

const library_call *graph_library(const unit_graph *graph, const ir_stmt *stmt)
{
    return facts_of(graph, stmt->block->function)->library[stmt->id];
}

bool graph_doomed(const unit_graph *graph, const ir_block *block)
{
    return !facts_of(graph, block->function)->live[block->id];
}

/* One statement. */

static uint32_t pointer_effects(ir_operand pointer, uint32_t access)
{
    return pointer.kind == IR_ADDRESS && pointer.object->storage == IR_LOCAL ? 0 : access;
}

static uint32_t operand_effects(ir_operand operand, uint32_t access)
{
    if (operand.kind != IR_MEMORY)
        return 0;
    return pointer_effects(operand.ref->base, access) | (operand.ref->is_volatile ? EFFECT_UNKNOWN : 0);
}

static uint32_t library_effects(const library_call *described, const ir_stmt *call)
{
    static const uint32_t by_role[] = {
        [LIBRARY_ALLOCATES] = EFFECT_ALLOCATES,
        [LIBRARY_REALLOCATES] = EFFECT_ALLOCATES | EFFECT_FREES | EFFECT_READS,
        [LIBRARY_FREES] = EFFECT_FREES,
        [LIBRARY_OUTPUT] = EFFECT_OUTPUT,
        [LIBRARY_INPUT] = EFFECT_INPUT,
        [LIBRARY_RANDOM] = EFFECT_RANDOM,
        [LIBRARY_ORDERED] = EFFECT_ORDERED,
        [LIBRARY_EXITS] = EFFECT_FAILS,
        [LIBRARY_JUMPS] = EFFECT_FAILS,
    };
    uint32_t effects = by_role[described->role] | (described->may_abort ? EFFECT_FAILS : 0) |
                       (described->callback >= 0 ? EFFECT_INDIRECT : 0);
    VEC_EACH(access, described->accesses)
        effects |= pointer_effects(call->args.at[access.argument],
                                   (access.reads ? EFFECT_READS : 0) | (access.writes ? EFFECT_WRITES : 0));
    return effects;
}

static uint32_t call_effects(const unit_graph *graph, const ir_stmt *call)
{
    const library_call *described = graph_library(graph, call);
    const ir_function *callee = ir_callee(call);
    if (described)
        return library_effects(described, call);
    if (!callee)
        return EFFECT_INDIRECT;
    const uint32_t summarised = graph->summaries[callee->id].effects;
    const uint32_t fails = callee->traits & IR_NO_RETURN ? EFFECT_FAILS : 0;
    if (callee->traits & IR_INDEPENDENT)
        return EFFECT_READS | EFFECT_WRITES | (summarised & EFFECT_FAILS) | fails;
    return (ir_has_body(callee) ? summarised : EFFECT_UNKNOWN) | fails;
}

static void note_thread_local(ir_operand use, void *effects)
{
    if (use.kind == IR_ADDRESS && use.object->is_thread_local)
        *(uint32_t *)effects |= EFFECT_THREAD;
}

uint32_t graph_effects(const unit_graph *graph, const ir_stmt *stmt)
{
    uint32_t effects = stmt->op == IR_OPAQUE ? EFFECT_UNKNOWN : 0;
    ir_visit_uses(stmt, note_thread_local, &effects);
    if (stmt->op == IR_ADDRESS_OF)
        return effects;
    /* GCC marks its clobbers volatile, though they access nothing. */
    if (stmt->op == IR_CLOBBER)
        return effects | (operand_effects(stmt->dest, EFFECT_WRITES) & EFFECT_WRITES);
    effects |= operand_effects(stmt->dest, EFFECT_WRITES);
    VEC_EACH(argument, stmt->args)
        effects |= operand_effects(argument, EFFECT_READS);
    return effects | (stmt->op == IR_CALL ? call_effects(graph, stmt) : 0);
}

/* Doomed blocks. */

static bool stops(const unit_graph *graph, const ir_block *block)
{
    VEC_EACH(stmt, block->stmts) {
        const ir_function *callee = stmt->op == IR_CALL ? ir_callee(stmt) : NULL;
        if (!callee)
            continue;
        const library_call *described = graph_library(graph, stmt);
        if (callee->traits & IR_NO_RETURN || (ir_has_body(callee) && facts_of(graph, callee)->always_fails) ||
            (described && (described->role == LIBRARY_EXITS || described->role == LIBRARY_JUMPS)))
            return true;
    }
    return false;
}

/* Marks the `allowed` blocks that the pending ones lead to, or come from, without an exception. */
static void flood(GPtrArray *pending, const bool *allowed, bool *marked, bool forwards)
{
    while (pending->len) {
        const ir_block *block = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        if (marked[block->id] || !allowed[block->id])
            continue;
        marked[block->id] = true;
        const ir_edges edges = forwards ? block->successors : block->predecessors;
        VEC_EACH(edge, edges)
            if (edge->kind != IR_EXCEPTION_EDGE)
                g_ptr_array_add(pending, forwards ? edge->to : edge->from);
    }
}

static void find_live_blocks(const unit_graph *graph, const ir_function *function)
{
    function_facts *facts = facts_of(graph, function);
    bool *goes_on = ARENA_ARRAY(graph->unit->memory, bool, function->blocks.count);
    bool *entered = ARENA_ARRAY(graph->unit->memory, bool, function->blocks.count);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    VEC_EACH(block, function->blocks)
        goes_on[block->id] = !stops(graph, block);
    g_ptr_array_add(pending, function->blocks.at[0]);
    flood(pending, goes_on, entered, true);

    VEC_EACH(block, function->blocks)
        if (ir_terminator(block)->op == IR_RETURN || (block->loop && block->loop->header == block))
            g_ptr_array_add(pending, block);
    facts->live = ARENA_ARRAY(graph->unit->memory, bool, function->blocks.count);
    flood(pending, entered, facts->live, false);
    facts->always_fails = !facts->live[0];
}

/* Components. */

static const ir_stmt *source_of_unknown(const unit_graph *graph, const ir_stmt *stmt)
{
    const ir_function *callee = callee_with_body(stmt);
    return callee && graph->summaries[callee->id].unknown ? graph->summaries[callee->id].unknown : stmt;
}

static void add_function(const unit_graph *graph, const ir_function *function, function_summary *summary)
{
    VEC_EACH(block, function->blocks) {
        if (graph_doomed(graph, block)) {
            summary->effects |= EFFECT_FAILS;
            continue;
        }
        summary->effects |= block->loop ? EFFECT_LOOPS : 0;
        VEC_EACH(stmt, block->stmts) {
            const uint32_t effects = graph_effects(graph, stmt);
            summary->effects |= effects;
            if (effects & EFFECT_UNKNOWN && !summary->unknown)
                summary->unknown = source_of_unknown(graph, stmt);
        }
    }
    if (function->traits & IR_IRREGULAR) {
        summary->effects |= EFFECT_UNKNOWN;
        summary->unknown = summary->unknown ? summary->unknown : function->stmts.at[0];
    }
    VEC_EACH(callee, facts_of(graph, function)->callees)
        summary->is_recursive |= facts_of(graph, callee)->is_open;
}

static void close_component(const unit_graph *graph, const ir_function *root)
{
    struct graph_cache *cache = graph->cache;
    ir_functions members = {cache->open.at + cache->open.count, 0};
    do {
        members.at--;
        members.count++;
    } while (members.at[0] != root);

    function_summary shared = {.component = cache->components++};
    VEC_EACH(member, members) {
        if (!member->blocks.count) {
            shared.effects = EFFECT_UNKNOWN;
            continue;
        }
        find_live_blocks(graph, member);
        add_function(graph, member, &shared);
    }
    shared.effects |= shared.is_recursive ? EFFECT_RECURSES : 0;
    VEC_EACH(member, members) {
        shared.callers = graph->summaries[member->id].callers;
        graph->summaries[member->id] = shared;
        facts_of(graph, member)->is_open = false;
    }
    cache->open.count -= members.count;
}

static void open_function(const unit_graph *graph, ir_function *function, GPtrArray *path)
{
    function_facts *facts = facts_of(graph, function);
    facts->order = facts->lowest = ++graph->cache->visited;
    facts->is_open = true;
    graph->cache->open.at[graph->cache->open.count++] = function;
    g_ptr_array_add(path, function);
}

/* Keeps its own stack, as generated code can have call chains of any length. */
static void visit_from(const unit_graph *graph, ir_function *root)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    open_function(graph, root, path);
    while (path->len) {
        const ir_function *function = g_ptr_array_index(path, path->len - 1);
        function_facts *facts = facts_of(graph, function);
        if (facts->next_callee == facts->callees.count) {
            g_ptr_array_remove_index(path, path->len - 1);
            if (facts->lowest == facts->order)
                close_component(graph, function);
            continue;
        }
        ir_function *callee = facts->callees.at[facts->next_callee];
        const function_facts *callee_facts = facts_of(graph, callee);
        if (!callee_facts->order) {
            open_function(graph, callee, path);
            continue;
        }
        if (callee_facts->is_open)
            facts->lowest = MIN(facts->lowest, callee_facts->lowest);
        facts->next_callee++;
    }
}

static void record_calls(const unit_graph *graph, const ir_function *function)
{
    arena *memory = graph->unit->memory;
    function_facts *facts = facts_of(graph, function);
    facts->library = ARENA_ARRAY(memory, const library_call *, function->stmts.count);
    VEC_EACH(stmt, function->stmts) {
        if (stmt->op != IR_CALL || !ir_callee(stmt))
            continue;
        facts->library[stmt->id] = library_describe(memory, stmt);
        VEC_PUSH(memory, graph->summaries[ir_callee(stmt)->id].callers, stmt);
        if (callee_with_body(stmt))
            VEC_PUSH(memory, facts->callees, ir_callee(stmt));
    }
}

unit_graph *graph_new(ir_unit *unit)
{
    unit_graph *graph = ARENA_NEW(unit->memory, unit_graph);
    graph->unit = unit;
    graph->pointers = pointsto_new(unit);
    graph->summaries = ARENA_ARRAY(unit->memory, function_summary, unit->functions.count);
    graph->cache = ARENA_NEW(unit->memory, struct graph_cache);
    graph->cache->functions = ARENA_ARRAY(unit->memory, function_facts, unit->functions.count);
    graph->cache->open.at = ARENA_ARRAY(unit->memory, ir_function *, unit->functions.count);
    VEC_EACH(function, unit->functions)
        record_calls(graph, function);
    VEC_EACH(function, unit->functions)
        if (!facts_of(graph, function)->order)
            visit_from(graph, function);
    return graph;
}
