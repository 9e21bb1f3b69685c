/* Each question is answered from a backward slice of its target that stops at a floor. The slice is kept,
   and its depth doubles when it must grow, so asking about ever earlier sources takes linear time. */
#include "rules/reach.h"

#include "ir/query.h"

#include <glib.h>

typedef struct {
    const node *target;
    uint32_t floor;      /* the least id of a statement in it */
    GHashTable *members; /* blocks for flow; statements and their loops for data */
    GPtrArray *pending;
} slice;

struct reach_cache {
    slice flow, data;
};

static void free_cache(void *resource)
{
    struct reach_cache *cache = resource;
    g_hash_table_unref(cache->flow.members);
    g_hash_table_unref(cache->data.members);
    g_ptr_array_unref(cache->flow.pending);
    g_ptr_array_unref(cache->data.pending);
    g_free(cache);
}

static struct reach_cache *cache_of(node_graph *nodes)
{
    if (!nodes->reach) {
        nodes->reach = arena_own(nodes->memory, g_new(struct reach_cache, 1), free_cache);
        nodes->reach->flow = (slice){NULL, 0, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
        nodes->reach->data = (slice){NULL, 0, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    }
    return nodes->reach;
}

/* Empties the slice and returns true, unless it already covers the question. */
static bool restart(slice *kept, const node *target, uint32_t floor)
{
    if (kept->target == target && kept->floor <= floor)
        return false;
    kept->target = target;
    kept->floor = floor - MIN(floor, target->stmt->id - floor);
    g_hash_table_remove_all(kept->members);
    return true;
}

static void include(slice *kept, void *member)
{
    if (g_hash_table_add(kept->members, member))
        g_ptr_array_add(kept->pending, member);
}

static void *next_pending(slice *kept)
{
    return kept->pending->len ? g_ptr_array_remove_index(kept->pending, kept->pending->len - 1) : NULL;
}

bool reach_by_flow(node_graph *nodes, const node *from, const node *to)
{
    if (from->parent != to->parent || from->id >= to->id)
        return false;
    if (ir_dominates(from->stmt->block, to->stmt->block))
        return true;
    slice *kept = &cache_of(nodes)->flow;
    if (restart(kept, to, from->stmt->id))
        for (const ir_block *block = to->stmt->block; block; block = next_pending(kept))
            VEC_EACH(edge, block->predecessors)
                if (edge->from->id < block->id && ir_terminator(edge->from)->id >= kept->floor)
                    include(kept, edge->from);
    return g_hash_table_contains(kept->members, from->stmt->block);
}

static void include_definition(ir_operand use, void *context)
{
    slice *kept = context;
    ir_stmt *definition = use.kind == IR_VALUE ? use.value->definition : NULL;
    if (!definition || definition->id < kept->floor)
        return;
    include(kept, definition);
    ir_loop *loop = definition->block->loop;
    while (loop && g_hash_table_add(kept->members, loop))
        loop = loop->outer;
}

static void include_inputs(slice *kept, const ir_stmt *stmt)
{
    const ir_loop *loop = stmt->block->loop;
    bool wraps_round = stmt->op == IR_PHI && loop && loop->header == stmt->block && loop->entry &&
                       ir_loop_contains(loop, kept->target->stmt->block);
    if (wraps_round)
        include_definition(ir_phi_argument(stmt, loop->entry), kept);
    else
        ir_visit_uses(stmt, include_definition, kept);
}

static void slice_data(slice *kept)
{
    if (kept->target->loop)
        VEC_EACH(block, kept->target->loop->blocks)
            VEC_EACH(stmt, block->stmts)
                include(kept, stmt);
    for (const ir_stmt *stmt = kept->target->stmt; stmt; stmt = next_pending(kept))
        include_inputs(kept, stmt);
}

bool reach_by_data(node_graph *nodes, const node *from, const node *to)
{
    if (from->function != to->function || from->id >= to->id ||
        (from->loop && ir_loop_contains(from->loop, to->stmt->block)))
        return false;
    /* A path may go round the loops that hold only its source. */
    const node *outermost = from;
    while (outermost->parent->loop && !ir_loop_contains(outermost->parent->loop, to->stmt->block))
        outermost = outermost->parent;
    slice *kept = &cache_of(nodes)->data;
    if (restart(kept, to, outermost->stmt->id))
        slice_data(kept);
    return g_hash_table_contains(kept->members, from->loop ? (void *)from->loop : (void *)from->stmt);
}
