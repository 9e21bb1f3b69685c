#include "plan/segments.h"

#include "ir/query.h"
#include "plan/explain.h"
#include "plan/fusion.h"

enum { LARGEST_HANDED_OBJECT = 1 << 16 };

static bool can_hold(const plan *site, const ir_stmt *stmt)
{
    return plan_role(site, stmt)->in_body && !plan_is_shared_exit(site, stmt);
}

/* Collects the statements from the terminator of `from` through the PHIs of `to`. False unless control
   enters them only from `from`. Sets *blocked if one of them cannot be in a segment. */
static bool collect_between(const plan *site, const ir_block *from, const ir_block *to, ir_stmts *stmts,
                            bool *blocked)
{
    const scope *area = site->area;
    bool *inside = ARENA_ARRAY(area->memory, bool, area->blocks.count), closed = to->loop == from->loop;
    ir_blocks reached = {0};
    VEC_PUSH(area->memory, reached, (ir_block *)from);
    inside[area->positions[from->id]] = true;
    VEC_EACH(block, reached) {
        VEC_EACH(edge, block->successors) {
            if (!scope_keeps(area, edge) || block == to)
                continue;
            *blocked |= edge->to == from;
            if (!inside[area->positions[edge->to->id]])
                VEC_PUSH(area->memory, reached, edge->to);
            inside[area->positions[edge->to->id]] = true;
        }
    }
    VEC_EACH(block, area->blocks) {
        if (!inside[block_index])
            continue;
        VEC_EACH(edge, block->predecessors)
            closed &= block == from || !scope_keeps(area, edge) ||
                      (inside[area->positions[edge->from->id]] && edge->from != to);
        VEC_EACH(stmt, block->stmts) {
            if (block == from ? stmt != ir_terminator(from) : block == to && stmt->op != IR_PHI)
                continue;
            *blocked |= !can_hold(site, stmt);
            VEC_PUSH(area->memory, *stmts, stmt);
        }
    }
    return closed;
}

/* Extends a segment past a terminator, to the nearest place where control is one again. */
static const ir_stmt *cross(plan *site, segment *stretch, const ir_stmt *terminator)
{
    const ir_block *from = terminator->block;
    for (const ir_block *to = scope_join(site->area, from); to; to = scope_join(site->area, to)) {
        ir_stmts stmts = {0};
        bool blocked = !ir_dominates(from, to);
        bool closed = !blocked && collect_between(site, from, to, &stmts, &blocked);
        if (blocked)
            break;
        if (!closed)
            continue;
        VEC_EACH(stmt, stmts)
            VEC_PUSH(site->area->memory, stretch->stmts, stmt);
        return ir_first_stmt(to);
    }
    return NULL;
}

void segments_find(plan *site)
{
    const scope *area = site->area;
    VEC_EACH(first, area->stmts) {
        if (first->op == IR_PHI || plan_role(site, first)->stretch)
            continue;
        segment *stretch = ARENA_NEW(area->memory, segment);
        stretch->first = stretch->end = first;
        while (stretch->end != area->end && can_hold(site, stretch->end)) {
            ir_stmt *stmt = area->function->stmts.at[stretch->end->id];
            const ir_stmt *next = NULL;
            if (stmt != ir_terminator(stmt->block)) {
                VEC_PUSH(area->memory, stretch->stmts, stmt);
                next = area->function->stmts.at[stmt->id + 1];
            } else if (!(next = cross(site, stretch, stmt))) {
                break;
            }
            stretch->end = next;
        }
        VEC_EACH(stmt, stretch->stmts)
            plan_role(site, stmt)->stretch = stretch;
        if (stretch->stmts.count)
            VEC_PUSH(area->memory, site->segments, stretch);
    }
}

/* Integer arithmetic on what the tail has anyway costs less to do again than to hand over. */
static bool is_free(const plan *site, const ir_stmt *stmt, uint32_t depth)
{
    enum { MAX_DEPTH = 6 };
    if (!stmt || !scope_has(site->area, stmt) || scope_carries(site->area, stmt))
        return true;
    bool harmless =
        stmt->op <= IR_SELECT && stmt->op != IR_DIV && stmt->op != IR_MOD && stmt->dest.kind == IR_VALUE;
    if (!harmless || depth == MAX_DEPTH)
        return false;
    VEC_EACH(argument, stmt->args) {
        ir_operand used = stmt->op == IR_ADDRESS_OF ? argument.ref->base : argument;
        if (stmt->op == IR_ADDRESS_OF && argument.ref->indices.count)
            return false;
        if (used.kind == IR_MEMORY || (used.type.kind != IR_INTEGER && used.type.kind != IR_POINTER) ||
            (used.kind == IR_VALUE && !is_free(site, used.value->definition, depth + 1)))
            return false;
    }
    return true;
}

static void need_stmt(plan *site, const ir_stmt *stmt);

static void need_use(ir_operand use, void *context)
{
    plan *site = context;
    const ir_stmt *source = use.kind == IR_VALUE ? use.value->definition : NULL;
    if (!scope_has(site->area, source))
        return;
    segment *stretch = plan_role(site, source)->stretch;
    if (!stretch || (site->area->loop && is_free(site, source, 0))) {
        need_stmt(site, source);
    } else {
        VEC_EACH(result, stretch->results)
            if (result == use.value)
                return;
        VEC_PUSH(site->area->memory, stretch->results, use.value);
    }
}

static bool is_folded(const plan *site, const ir_stmt *stmt)
{
    VEC_EACH(value, site->carries)
        if (value.kind == CARRY_FOLD && value.phi == stmt)
            return true;
    return false;
}

static void need_stmt(plan *site, const ir_stmt *stmt)
{
    if (plan_role(site, stmt)->in_tail)
        return;
    plan_role(site, stmt)->in_tail = true;
    if (!is_folded(site, stmt))
        ir_visit_uses(stmt, need_use, site);
}

static bool is_used_outside(const scope *area, const ir_value *value)
{
    VEC_EACH(use, value->uses)
        if (!scope_has(area, use))
            return true;
    return false;
}

/* A body has its own copy of each variable that lives for one iteration. The tail gets its bytes, so
   nothing that the tail sees may hold its address. */
static bool hand_over_objects(plan *site, bool leaves)
{
    privacy *private = site->facts->private;
    const frame *own = site->facts->tree->all.at[0];
    ir_objects locals = privacy_iteration_locals(private);
    object_set in_tail = leaves ? ~OLDER_MEMORY : 0, visible = 0;
    VEC_EACH(stmt, site->area->stmts)
        if (!plan_role(site, stmt)->in_body)
            in_tail |= facts_of(site->facts, stmt)->reads | facts_of(site->facts, stmt)->writes;
    VEC_EACH(stretch, site->segments)
        VEC_EACH(result, stretch->results)
            if (result->type.kind == IR_POINTER)
                visible |= privacy_of_pointer(private, own, ir_use(result)).objects;
    visible = visible == ALL_MEMORY ? 0 : visible;
    visible |= privacy_held_by(private, in_tail | visible | OLDER_MEMORY);
    VEC_EACH(stretch, site->segments) {
        VEC_EACH(stmt, stretch->stmts) {
            const conduct *doing = facts_of(site->facts, stmt);
            if ((doing->deeds & DOES_MOVE_STACK) && (leaves || (plan_deeds(site, false) & DOES_MOVE_STACK) ||
                                                     (doing->writes & (in_tail | visible))))
                return plan_refuse(site, "the part that runs in order needs its variable-length array");
        }
    }
    VEC_EACH(object, locals) {
        object_set bit = privacy_of_pointer(private, own, ir_address(object, 0)).objects;
        if ((visible & bit) || ((in_tail & bit) && object->size > LARGEST_HANDED_OBJECT))
            return plan_refuse(site, explain_object(site, object));
        VEC_EACH(stretch, site->segments) {
            object_set written = 0;
            VEC_EACH(stmt, stretch->stmts)
                written |= facts_of(site->facts, stmt)->writes;
            if (written & in_tail & bit)
                VEC_PUSH(site->area->memory, stretch->objects, object);
        }
    }
    return true;
}

bool segments_connect(plan *site, bool leaves)
{
    const scope *area = site->area;
    VEC_EACH(stmt, area->stmts) {
        const role *part = plan_role(site, stmt);
        if (!part->stretch &&
            (stmt->op != IR_PHI || !part->in_body || !area->loop || scope_carries(area, stmt)))
            need_stmt(site, stmt);
        if (leaves && ir_result(stmt) && is_used_outside(area, ir_result(stmt)))
            need_use(stmt->dest, site);
    }
    return !site->refusal && fusion_is_settled(site) && hand_over_objects(site, leaves);
}
