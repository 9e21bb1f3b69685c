#include "graph/liveness.h"

#include "ir/query.h"

enum { MOST_CALLEES = 16 };

/* What code does with a variable. Of two uses in one statement, the later kind counts. */
typedef enum { IGNORES, FILLS, READS, KEEPS } usage;

/* The variable as one function knows it: by its address, or by a parameter. */
typedef struct view {
    arena *memory;
    ir_operand pointer;
    int64_t size;
    const struct view *caller;
    uint32_t *callees_left;
} view;

static usage usage_in_function(const view *seen, const ir_function *function, const ir_block *start);

static usage usage_by_callee(const view *seen, const ir_stmt *call, uint32_t position)
{
    const ir_function *callee = ir_callee(call);
    if (!callee || !ir_has_body(callee) || (callee->traits & IR_IRREGULAR) ||
        call->args.count != callee->parameters.count || callee->parameters.at[position].kind != IR_VALUE)
        return KEEPS;
    view inner = {seen->memory, callee->parameters.at[position], seen->size, seen, seen->callees_left};
    usage found = IGNORES;
    /* By induction on the depth, a recursive call does what the rest of the function is shown to do. */
    for (const view *open = seen; open; open = open->caller)
        found = ir_same_operand(open->pointer, inner.pointer) ? FILLS : found;
    if (found == IGNORES && *seen->callees_left == 0)
        return KEEPS;
    if (found == IGNORES) {
        --*seen->callees_left;
        found = usage_in_function(&inner, callee, callee->blocks.at[0]);
    }
    return found;
}

static bool is_based_on(const view *seen, ir_operand operand)
{
    return operand.kind == IR_MEMORY && ir_same_target(operand.ref->base, seen->pointer);
}

static usage usage_as_destination(const view *seen, const ir_stmt *stmt)
{
    const ir_ref *ref = stmt->dest.ref;
    if (stmt->lends_dest && (seen->caller || seen->pointer.object->address_taken))
        return KEEPS;
    bool is_whole = ir_same_operand(ref->base, seen->pointer) && !ref->offset && !ref->indices.count &&
                    ref->size == seen->size && !ref->is_partial;
    return ref->is_volatile ? KEEPS : is_whole ? FILLS : IGNORES;
}

static usage usage_by(const view *seen, const ir_stmt *stmt)
{
    if (!ir_mentions(stmt, seen->pointer))
        return IGNORES;
    if (stmt->op == IR_OPAQUE || stmt->op == IR_ADDRESS_OF || ir_same_target(stmt->chain, seen->pointer))
        return KEEPS;
    usage found = is_based_on(seen, stmt->dest) ? usage_as_destination(seen, stmt) : IGNORES;
    VEC_EACH(argument, stmt->args) {
        usage more = is_based_on(seen, argument) ? READS : IGNORES;
        if (ir_same_target(argument, seen->pointer))
            more = stmt->op == IR_CALL && ir_same_operand(argument, seen->pointer)
                       ? usage_by_callee(seen, stmt, argument_index)
                       : KEEPS;
        found = more > found ? more : found;
    }
    return found;
}

/* FILLS if no path from `start` reads first. A callee's return counts as a read. */
static usage usage_in_function(const view *seen, const ir_function *function, const ir_block *start)
{
    usage *first_uses = ARENA_ARRAY(seen->memory, usage, function->blocks.count);
    VEC_EACH(stmt, function->stmts) {
        usage found = usage_by(seen, stmt);
        if (found == KEEPS)
            return KEEPS;
        if (first_uses[stmt->block->id] == IGNORES)
            first_uses[stmt->block->id] = seen->caller && stmt->op == IR_RETURN ? READS : found;
    }
    bool *reached = ARENA_ARRAY(seen->memory, bool, function->blocks.count);
    VEC(const ir_block *) pending = {0};
    VEC_PUSH(seen->memory, pending, start);
    VEC_EACH(block, pending) {
        if (first_uses[block->id] == READS)
            return READS;
        VEC_EACH(edge, block->successors) {
            /* What throws may not have filled it. */
            if ((first_uses[block->id] == FILLS && edge->kind == IR_NORMAL_EDGE) || reached[edge->to->id])
                continue;
            reached[edge->to->id] = true;
            VEC_PUSH(seen->memory, pending, edge->to);
        }
    }
    return FILLS;
}

bool liveness_is_dead_at(arena *memory, ir_object *object, const ir_block *block)
{
    uint32_t callees_left = MOST_CALLEES;
    view own = {memory, ir_address(object, 0), object->size, NULL, &callees_left};
    return usage_in_function(&own, block->function, block) == FILLS;
}
