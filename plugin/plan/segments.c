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

/* Whether a floating-point value is a product, or may turn out to be one once calls are inlined. */
static bool may_be_product(frame *context, ir_operand operand, uint32_t depth)
{
    enum { MAX_DEPTH = 8 };
    const ir_stmt *stmt = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!stmt || operand.type.kind == IR_INTEGER || operand.type.kind == IR_POINTER)
        return operand.kind == IR_MEMORY && depth > 0;
    if (stmt->op == IR_MUL || depth == MAX_DEPTH)
        return true;
    if (stmt->op == IR_NEGATE || (stmt->op == IR_COPY && stmt->args.at[0].kind == IR_VALUE))
        return may_be_product(context, stmt->args.at[0], depth + 1);
    frames callees = frame_callees(context, stmt);
    VEC_EACH(callee, callees)
        VEC_EACH(inner, callee->stmts)
            if (inner->op == IR_RETURN && inner->args.count &&
                may_be_product(callee, inner->args.at[0], depth + 1))
                return true;
    return false;
}

static bool may_be_added(const plan *site, const ir_value *value)
{
    VEC_EACH(use, value->uses)
        if ((!scope_has(site->area, use) || !plan_role(site, use)->stretch) &&
            (use->op == IR_ADD || use->op == IR_SUB || use->op == IR_NEGATE || use->op == IR_RETURN ||
             (use->op == IR_CALL && !graph_library(site->area->graph, use))))
            return true;
    return false;
}

/* GCC could fuse this product with a sum in the tail, so the tail must do the multiplying. */
static bool could_fuse(const plan *site, ir_value *value)
{
    return (site->area->function->traits & IR_FUSES) && may_be_added(site, value) &&
           may_be_product(site->facts->tree->all.at[0], ir_use(value), 0);
}

/* A vectorised sum is not fused, and whether GCC vectorises the original loop cannot be foreseen. It does
   not if the loop holds a long loop or calls the library. */
static bool may_be_vectorised(const plan *site, const ir_loop *loop)
{
    const double unrollable = 500;
    VEC_EACH(inner, loop->inner)
        if (!cost_of_loop(site->costs, inner).bounded ||
            cost_of_loop(site->costs, inner).typical > unrollable)
            return false;
    VEC_EACH(stmt, site->area->stmts) {
        duration time = cost_of_stmt(site->costs, stmt);
        if (ir_loop_contains(loop, stmt->block) && (!time.bounded || time.typical > unrollable ||
                                                    (facts_of(site->facts, stmt)->deeds & DOES_SET_ERRNO)))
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
    bool fuses = stretch && could_fuse(site, use.value);
    site->tail_fuses |= fuses;
    if (fuses &&
        (source->op == IR_CALL || !site->area->loop || may_be_vectorised(site, source->block->loop))) {
        plan_refuse(site, explain_fusion(site, source));
    } else if (!stretch || fuses || (site->area->loop && is_free(site, source, 0))) {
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
