/* The blocks of a draft, and how control passes between them and the user's code. */
#include "ir/draft_parts.h"

#include <assert.h>

draft_block *draft_block_new(draft_function *function)
{
    draft_block *block = ARENA_NEW(function->code->memory, draft_block);
    block->id = function->blocks.count;
    block->owner = function;
    VEC_PUSH(function->code->memory, function->blocks, block);
    return block;
}

draft_function *draft_owner(const draft_block *block)
{
    return block->owner;
}

static void terminate(draft_block *block, draft_ending ending, draft_block *const *targets, size_t count)
{
    assert(block->ending == DRAFT_OPEN);
    block->ending = ending;
    for (size_t i = 0; i < count; i++) {
        assert(targets[i]->owner == block->owner);
        VEC_PUSH(block->owner->code->memory, block->targets, targets[i]);
    }
}

void draft_jump(draft_block *block, draft_block *target)
{
    terminate(block, DRAFT_JUMP, &target, 1);
}

void draft_branch(draft_block *block, ir_operand a, ir_relation relation, ir_operand b, draft_odds odds,
                  draft_block *if_true, draft_block *if_false)
{
    terminate(block, DRAFT_BRANCH, (draft_block *[]){if_true, if_false}, 2);
    block->a = a;
    block->b = b;
    block->relation = relation;
    block->odds = odds;
}

void draft_keep_scalar(draft_block *test)
{
    test->stays_scalar = true;
}

void draft_vectorise(draft_block *test)
{
    test->vectorises = true;
}

void draft_copy_branch(draft_block *block, const ir_stmt *original, draft_block *const *targets)
{
    assert(original->op == IR_BRANCH || original->op == IR_SWITCH);
    terminate(block, DRAFT_COPIED_BRANCH, targets, original->block->successors.count);
    block->original = original;
}

void draft_copy_return(draft_block *block, const ir_stmt *original)
{
    assert(original->op == IR_RETURN && block->owner->kind == DRAFT_CLONE);
    terminate(block, DRAFT_COPIED_RETURN, NULL, 0);
    block->original = original;
}

void draft_return(draft_block *block, ir_operand value)
{
    terminate(block, DRAFT_RETURN, NULL, 0);
    block->a = value;
}

void draft_unreachable(draft_block *block)
{
    terminate(block, DRAFT_UNREACHABLE, NULL, 0);
}

static draft_place *place_at(draft_function *edit, const ir_stmt *before, const ir_edge *along)
{
    assert(edit->kind == DRAFT_EDIT);
    assert(!before || (before->op != IR_PHI && before->block->function == edit->source));
    assert(!along || (along->kind == IR_NORMAL_EDGE && along->from->function == edit->source));
    VEC_EACH(known, edit->places)
        if (known->before == before && known->along == along)
            return known;
    draft_place *place = ARENA_NEW(edit->code->memory, draft_place);
    draft_block *gate = draft_block_new(edit);
    terminate(gate, DRAFT_GO_ON, NULL, 0);
    *place = (draft_place){before, along, gate, gate};
    VEC_PUSH(edit->code->memory, edit->places, place);
    return place;
}

static draft_detour add_detour(draft_place *place)
{
    draft_detour detour;
    detour.enter = draft_block_new(place->gate->owner);
    detour.leave = draft_block_new(place->gate->owner);
    place->last->ending = DRAFT_OPEN;
    draft_jump(place->last, detour.enter);
    place->last = detour.leave;
    terminate(detour.leave, DRAFT_GO_ON, NULL, 0);
    return detour;
}

draft_detour draft_divert(draft_function *edit, const ir_stmt *before)
{
    return add_detour(place_at(edit, before, NULL));
}

draft_detour draft_divert_edge(draft_function *edit, const ir_edge *edge)
{
    return add_detour(place_at(edit, NULL, edge));
}

void draft_take_edge(draft_block *block, const ir_edge *edge)
{
    draft_jump(block, place_at(block->owner, NULL, edge)->gate);
}

void draft_reach(draft_block *block, const ir_stmt *stmt)
{
    draft_jump(block, place_at(block->owner, stmt, NULL)->gate);
}

void draft_resume(draft_block *block, const ir_loop *loop)
{
    assert(block->owner->kind == DRAFT_EDIT && loop->entry);
    terminate(block, DRAFT_RESUME, NULL, 0);
    block->resumed = loop;
}

typedef struct {
    draft_block *block;
    uint32_t next_target;
} visit;

/* Keeps its own stack, as a copy of a long function may be thousands of blocks deep. */
static void add_in_postorder(draft_block *root, bool *seen, visit *stack, draft_blocks *order)
{
    size_t depth = 0;
    if (!seen[root->id])
        stack[depth++] = (visit){root, 0};
    while (depth > 0) {
        visit *top = &stack[depth - 1];
        seen[top->block->id] = true;
        if (top->next_target == top->block->targets.count) {
            VEC_PUSH(root->owner->code->memory, *order, top->block);
            depth--;
            continue;
        }
        draft_block *target = top->block->targets.at[top->next_target++];
        if (!seen[target->id])
            stack[depth++] = (visit){target, 0};
    }
}

draft_blocks draft_reachable(const draft_function *function)
{
    arena *memory = function->code->memory;
    draft_blocks postorder = {0};
    draft_blocks order = {0};
    if (function->blocks.count == 0)
        return order;
    bool *seen = ARENA_ARRAY(memory, bool, function->blocks.count);
    visit *stack = ARENA_ARRAY(memory, visit, function->blocks.count);
    if (function->kind != DRAFT_EDIT)
        add_in_postorder(function->blocks.at[0], seen, stack, &postorder);
    VEC_EACH(place, function->places)
        add_in_postorder(place->gate, seen, stack, &postorder);
    while (postorder.count > 0)
        VEC_PUSH(memory, order, postorder.at[--postorder.count]);
    return order;
}

const char *draft_check(const draft *code)
{
    VEC_EACH(function, code->functions) {
        const char *name = function->handle->name;
        const char *source = function->source ? function->source->name : name;
        if (function->kind != DRAFT_EDIT && function->blocks.count == 0)
            return arena_printf(code->memory, "draft %s of %s has no entry", name, source);
        draft_blocks reachable = draft_reachable(function);
        VEC_EACH(block, reachable)
            if (block->ending == DRAFT_OPEN)
                return arena_printf(code->memory, "block %u in draft %s of %s has no terminator", block->id,
                                    name, source);
    }
    return NULL;
}
