#include "graph/scope.h"

#include "ir/query.h"

static int32_t place_of(const scope *area, const ir_block *block)
{
    return area->positions[block->id];
}

bool scope_carries(const scope *area, const ir_stmt *stmt)
{
    return area->loop && stmt->op == IR_PHI && stmt->block == area->loop->header;
}

bool scope_has(const scope *area, const ir_stmt *stmt)
{
    if (!stmt || stmt->block->function != area->function || place_of(area, stmt->block) < 0)
        return false;
    if (area->loop)
        return true;
    return (stmt->block != area->first->block || stmt->id >= area->first->id) &&
           (stmt->block != area->end->block || stmt->id < area->end->id);
}

bool scope_keeps(const scope *area, const ir_edge *edge)
{
    return edge->kind == IR_NORMAL_EDGE && place_of(area, edge->from) >= 0 && place_of(area, edge->to) >= 0 &&
           edge->from != area->end->block;
}

static bool is_terminator(const ir_stmt *stmt)
{
    return stmt == ir_terminator(stmt->block);
}

bool scope_exits_at(const scope *area, const ir_stmt *stmt)
{
    if (!is_terminator(stmt) || stmt == area->end)
        return false;
    VEC_EACH(edge, stmt->block->successors)
        if (edge->kind == IR_NORMAL_EDGE && !scope_keeps(area, edge))
            return true;
    return false;
}

bool scope_forks_at(const scope *area, const ir_stmt *stmt)
{
    uint32_t kept = 0;
    VEC_EACH(edge, stmt->block->successors)
        kept += scope_keeps(area, edge);
    return kept > 1 && is_terminator(stmt);
}

ir_block *scope_join(const scope *area, const ir_block *block)
{
    return area->joins[place_of(area, block)];
}

ir_stmts scope_controls(const scope *area, const ir_block *block)
{
    return area->controls[place_of(area, block)];
}

uint32_t scope_slot(const scope *area, const ir_stmt *stmt)
{
    return stmt->id - area->lowest_id;
}

bool scope_may_follow(const scope *area, const ir_stmt *a, const ir_stmt *b)
{
    if (a->id < b->id)
        return true;
    for (const ir_loop *loop = a->block->loop; loop != area->first->block->loop; loop = loop->outer)
        if (ir_loop_contains(loop, b->block))
            return true;
    return false;
}

/* Numbers the blocks that lead to `block`, in postorder of the reversed graph. */
static void number_backwards(const scope *area, ir_block *block, uint32_t *ranks, ir_blocks *order)
{
    ranks[place_of(area, block)] = UINT32_MAX;
    VEC_EACH(edge, block->predecessors)
        if (scope_keeps(area, edge) && !ranks[place_of(area, edge->from)])
            number_backwards(area, edge->from, ranks, order);
    VEC_PUSH(area->memory, *order, block);
    ranks[place_of(area, block)] = order->count;
}

static ir_block *common_join(const scope *area, const uint32_t *ranks, ir_block *a, ir_block *b)
{
    while (a != b) {
        if (ranks[place_of(area, a)] < ranks[place_of(area, b)])
            a = scope_join(area, a);
        else
            b = scope_join(area, b);
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration. False if some block cannot reach the end. */
static bool find_joins(scope *area)
{
    uint32_t *ranks = ARENA_ARRAY(area->memory, uint32_t, area->blocks.count);
    ir_blocks order = {0};
    number_backwards(area, area->end->block, ranks, &order);
    area->joins = ARENA_ARRAY(area->memory, ir_block *, area->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = order.count - 1; i-- > 0;) {
            ir_block *block = order.at[i], *join = NULL;
            VEC_EACH(edge, block->successors)
                if (scope_keeps(area, edge) && (edge->to == area->end->block || scope_join(area, edge->to)))
                    join = join ? common_join(area, ranks, join, edge->to) : edge->to;
            changed |= join != scope_join(area, block);
            area->joins[place_of(area, block)] = join;
        }
    }
    return order.count == area->blocks.count;
}

static void find_controls(scope *area)
{
    area->controls = ARENA_ARRAY(area->memory, ir_stmts, area->blocks.count);
    VEC_EACH(block, area->blocks)
        VEC_EACH(edge, block->successors)
            if (scope_keeps(area, edge))
                for (const ir_block *to = edge->to; to != scope_join(area, block); to = scope_join(area, to))
                    VEC_PUSH(area->memory, area->controls[place_of(area, to)], ir_terminator(block));
}

/* Marks the blocks on normal paths from the first to the end. */
static uint32_t mark_blocks(scope *area)
{
    uint32_t stmts = 0;
    ir_blocks pending = {0};
    VEC_PUSH(area->memory, pending, area->end->block);
    area->positions[area->end->block->id] = 0;
    VEC_EACH(block, pending) {
        stmts += block->stmts.count;
        if (stmts > SCOPE_MAX_STMTS)
            break;
        VEC_EACH(edge, block->predecessors) {
            if (block == area->first->block || edge->kind != IR_NORMAL_EDGE ||
                place_of(area, edge->from) >= 0 || graph_doomed(area->graph, edge->from))
                continue;
            area->positions[edge->from->id] = 0;
            VEC_PUSH(area->memory, pending, edge->from);
        }
    }
    return stmts;
}

static scope *build(arena *memory, const unit_graph *graph, const ir_loop *loop, ir_stmt *first, ir_stmt *end)
{
    scope *area = ARENA_NEW(memory, scope);
    ir_function *function = first->block->function;
    *area = (scope){
        .memory = memory, .graph = graph, .function = function, .loop = loop, .first = first, .end = end};
    area->positions = ARENA_ARRAY(memory, int32_t, function->blocks.count);
    for (uint32_t id = 0; id < function->blocks.count; id++)
        area->positions[id] = -1;
    if (mark_blocks(area) > SCOPE_MAX_STMTS || place_of(area, first->block) < 0)
        return NULL;
    VEC_EACH(block, function->blocks) {
        if (place_of(area, block) < 0)
            continue;
        area->positions[block->id] = (int32_t)area->blocks.count;
        VEC_PUSH(memory, area->blocks, block);
        VEC_EACH(stmt, block->stmts)
            if (scope_has(area, stmt))
                VEC_PUSH(memory, area->stmts, stmt);
    }
    if (!area->stmts.count || !find_joins(area))
        return NULL;
    find_controls(area);
    area->lowest_id = area->stmts.at[0]->id;
    area->id_span = VEC_LAST(area->stmts)->id - area->lowest_id + 1;
    return area;
}

scope *scope_of_loop(arena *memory, const unit_graph *graph, const ir_loop *loop)
{
    return build(memory, graph, loop, ir_first_stmt(loop->header), ir_terminator(loop->latch->from));
}

scope *scope_between(arena *memory, const unit_graph *graph, ir_stmt *first, ir_stmt *end)
{
    return build(memory, graph, NULL, first, end);
}
