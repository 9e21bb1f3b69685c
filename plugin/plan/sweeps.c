#include "plan/sweeps.h"

#include "graph/induction.h"
#include "ir/query.h"

enum { LONGEST_SLICE = 16, LARGEST_SCALE = 1 << 16 };

typedef enum { IS_FIXED, IS_STEADY, IS_NEITHER } motion;

typedef struct {
    const site_facts *facts;
    frame *context;
    const sweep *found;
    object_set written; /* by the loop */
} follower;

static motion motion_of(const follower *state, ir_operand operand, ir_stmts *slice);

/* One moving term, with at most a small constant factor, cannot wrap round and land inside again unseen. */
static motion motion_of_ref(const follower *state, const ir_ref *ref, ir_stmts *slice)
{
    unsigned moving = motion_of(state, ref->base, slice);
    VEC_EACH(index, ref->indices)
        moving += index.scale_by.kind != IR_NONE || index.scale > LARGEST_SCALE
                      ? IS_NEITHER
                      : motion_of(state, index.index, slice);
    return moving < IS_NEITHER ? moving : IS_NEITHER;
}

static motion motion_of_result(const follower *state, const ir_stmt *stmt, ir_stmts *slice)
{
    const ir_operand *args = stmt->args.at;
    if (stmt->op == IR_ADDRESS_OF)
        return motion_of_ref(state, args[0].ref, slice);
    if (stmt->op == IR_COPY && args[0].kind == IR_MEMORY) {
        bool is_left_alone =
            !(privacy_of_ref(state->facts->private, state->context, args[0].ref).objects & state->written);
        return is_left_alone && motion_of_ref(state, args[0].ref, slice) == IS_FIXED ? IS_FIXED : IS_NEITHER;
    }
    if (stmt->op > IR_MUL || stmt->dest.type.kind == IR_FLOAT || stmt->dest.type.kind == IR_OTHER)
        return IS_NEITHER;
    unsigned moving = 0;
    VEC_EACH(argument, stmt->args)
        moving += motion_of(state, argument, slice);
    bool keeps_steady = stmt->op != IR_MUL ? stmt->dest.type.bits >= 32
                                           : stmt->dest.type.bits == 64 && args[1].kind == IR_INT &&
                                                 args[1].number > 0 && args[1].number <= LARGEST_SCALE;
    return moving == IS_FIXED || (moving == IS_STEADY && keeps_steady) ? moving : IS_NEITHER;
}

static motion motion_of(const follower *state, ir_operand operand, ir_stmts *slice)
{
    ir_stmt *source = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!source || !ir_loop_contains(state->found->loop, source->block))
        return IS_FIXED;
    if (source == state->found->counter)
        return IS_STEADY;
    motion found = slice->count < LONGEST_SLICE ? motion_of_result(state, source, slice) : IS_NEITHER;
    VEC_PUSH(state->facts->area->memory, *slice, source);
    return found;
}

/* A call may move a window or free a block, or never return. */
static bool makes_calls(const ir_loop *loop)
{
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->op == IR_CALL || stmt->op == IR_OPAQUE)
                return true;
    return false;
}

/* Every object, if the loop stores to older memory. */
static object_set written_by(const site_facts *facts, const frame *context, const ir_loop *loop)
{
    object_set written = privacy_held_by(facts->private, OLDER_MEMORY) ? OLDER_MEMORY : 0;
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->dest.kind == IR_MEMORY)
                written |= privacy_of_ref(facts->private, context, stmt->dest.ref).objects;
    return written & OLDER_MEMORY ? ALL_MEMORY : written;
}

const sweep *sweep_find(const site_facts *facts, occurrence at, const ir_ref *ref)
{
    const ir_loop *loop = at.stmt->block->loop;
    if (!loop || !loop->entry || loop->entry->from->successors.count != 1 || loop->exits.count != 1 ||
        (!at.context->parent && !scope_has(facts->area, ir_terminator(loop->entry->from))) ||
        at.stmt->block == loop->header || !ir_dominates(at.stmt->block, loop->latch->from))
        return NULL;
    const loop_count *count = induction_count(facts->symbols, at.context, loop);
    if (!count || !count->counter || count->test->block != loop->header || count->stays == IR_NE ||
        count->counter->dest.type.kind != IR_INTEGER)
        return NULL;
    sweep *found = ARENA_NEW(facts->area->memory, sweep);
    *found = (sweep){
        .loop = loop, .ref = ref, .counter = count->counter, .stays = count->stays, .limit = count->limit};
    follower state = {facts, at.context, found, written_by(facts, at.context, loop)};
    bool is_steady = !makes_calls(loop) && motion_of(&state, found->limit, &found->for_limit) == IS_FIXED &&
                     motion_of_ref(&state, ref, &found->for_address) == IS_STEADY;
    return is_steady ? found : NULL;
}
