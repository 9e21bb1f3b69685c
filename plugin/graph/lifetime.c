#include "graph/lifetime.h"

#include "graph/liveness.h"
#include "ir/query.h"

static bool ends(const ir_stmt *stmt, ir_object *object)
{
    return stmt->ends_lifetime && stmt->dest.kind == IR_MEMORY && stmt->dest.ref->size == object->size &&
           ir_same_target(stmt->dest.ref->base, ir_address(object, 0));
}

/* A variable declared in the loop: every path from a mention to the latch ends its lifetime. */
static bool ends_each_iteration(const scope *area, ir_object *object)
{
    bool *visited = ARENA_ARRAY(area->memory, bool, area->blocks.count);
    bool ended_somewhere = false;
    ir_blocks pending = {0};
    VEC_PUSH(area->memory, pending, area->end->block);
    VEC_EACH(block, pending) {
        bool ended = false;
        for (uint32_t i = block->stmts.count; i-- > 0 && !ended;) {
            const ir_stmt *stmt = block->stmts.at[i];
            ended = ends(stmt, object);
            if (!ended && ir_mentions(stmt, ir_address(object, 0)))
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
                                  liveness_is_dead_at(area->memory, object, area->loop->header)))
            VEC_PUSH(area->memory, short_lived, object);
    return short_lived;
}
