#include "graph/lifetime.h"

#include "ir/query.h"

typedef struct {
    const ir_object *object;
    bool found;
} mention_search;

static void notice(ir_operand use, void *context)
{
    mention_search *search = context;
    search->found |= use.kind == IR_ADDRESS && use.object == search->object;
}

static bool mentions(const ir_stmt *stmt, const ir_object *object)
{
    mention_search search = {object, false};
    ir_visit_uses(stmt, notice, &search);
    return search.found;
}

static bool overwrites(const ir_stmt *stmt, const ir_object *object)
{
    if (stmt->dest.kind != IR_MEMORY || stmt->dest.ref->size != object->size)
        return false;
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY && argument.ref->base.kind == IR_ADDRESS &&
            argument.ref->base.object == object)
            return false;
    return stmt->dest.ref->base.kind == IR_ADDRESS && stmt->dest.ref->base.object == object;
}

/* A variable declared in the loop: every path from a mention to the latch ends its lifetime. */
static bool ends_each_iteration(const scope *area, const ir_object *object)
{
    bool *visited = ARENA_ARRAY(area->memory, bool, area->blocks.count);
    bool ended_somewhere = false;
    ir_blocks pending = {0};
    VEC_PUSH(area->memory, pending, area->end->block);
    VEC_EACH(block, pending) {
        bool ended = false;
        for (uint32_t i = block->stmts.count; i-- > 0 && !ended;) {
            const ir_stmt *stmt = block->stmts.at[i];
            ended = stmt->ends_lifetime && overwrites(stmt, object);
            if (!ended && mentions(stmt, object))
                return false;
        }
        ended_somewhere |= ended;
        VEC_EACH(edge, block->predecessors) {
            if (ended || !scope_keeps(area, edge) || visited[area->positions[edge->from->id]])
                continue;
            visited[area->positions[edge->from->id]] = true;
            VEC_PUSH(area->memory, pending, edge->from);
        }
    }
    return ended_somewhere;
}

/* A temporary: one store in the loop fills it, ahead of every other mention. */
static bool filled_before_use(const scope *area, const ir_object *object)
{
    const ir_stmt *filling = NULL;
    VEC_EACH(stmt, area->function->stmts) {
        if (!mentions(stmt, object) || stmt->op == IR_CLOBBER)
            continue;
        if (!filling && scope_has(area, stmt) && overwrites(stmt, object))
            filling = stmt;
        if (!filling || !ir_stmt_dominates(filling, stmt))
            return false;
    }
    return filling;
}

typedef struct {
    const scope *area;
    ir_objects objects;
} local_list;

static void list_local(ir_operand use, void *context)
{
    local_list *list = context;
    if (use.kind != IR_ADDRESS || !use.object->function || use.object->parameter >= 0 ||
        use.object->is_result)
        return;
    VEC_EACH(object, list->objects)
        if (object == use.object)
            return;
    VEC_PUSH(list->area->memory, list->objects, use.object);
}

ir_objects lifetime_within_iteration(const scope *area)
{
    local_list mentioned = {.area = area};
    ir_objects short_lived = {0};
    if (area->loop)
        VEC_EACH(stmt, area->stmts)
            ir_visit_uses(stmt, list_local, &mentioned);
    VEC_EACH(object, mentioned.objects)
        if (object->size >= 0 && (ends_each_iteration(area, object) ||
                                  (!object->address_taken && filled_before_use(area, object))))
            VEC_PUSH(area->memory, short_lived, object);
    return short_lived;
}
