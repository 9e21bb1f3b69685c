/* Copies of the lifted code's control flow: edges, terminators and whole bodies. */
#include "ir/draft_parts.h"

#include "ir/query.h"

void draft_move_phis(draft_block *block, const ir_edge *edge, draft_phi_filter *wanted, const void *context)
{
    draft_function *function = draft_owner(block);
    ir_value **held = ARENA_ARRAY(function->code->memory, ir_value *,
                                  ir_first_stmt(edge->to)->id - edge->to->stmts.at[0]->id + 1);
    VEC_EACH(phi, edge->to->stmts) {
        if (phi->op != IR_PHI)
            break;
        if (wanted && !wanted(phi, context))
            continue;
        held[phi_index] = draft_variable(function, phi->dest.type);
        draft_assign(block, held[phi_index], ir_phi_argument(phi, edge));
    }
    for (uint32_t i = 0; edge->to->stmts.at[i]->op == IR_PHI; i++)
        if (held[i])
            draft_assign(block, ir_result(edge->to->stmts.at[i]), ir_use(held[i]));
}

bool draft_copy_terminator(draft_block *block, const ir_stmt *original, draft_block **targets)
{
    uint32_t count = original->block->successors.count, taken = 0;
    draft_block *any = NULL;
    for (uint32_t i = 0; i < count; i++) {
        taken += targets[i] != NULL;
        any = targets[i] ? targets[i] : any;
    }
    for (uint32_t i = 0; i < count; i++)
        targets[i] = targets[i] ? targets[i] : any;
    if (taken > 1)
        draft_copy_branch(block, original, targets);
    else if (any)
        draft_jump(block, any);
    return any != NULL;
}

static void copy_ending(draft_block *block, const ir_block *original, draft_block *const *starts,
                        const draft_copier *copier)
{
    const ir_stmt *last = ir_terminator(original);
    if (last->op == IR_RETURN) {
        draft_copy_return(block, last);
        return;
    }
    draft_function *function = draft_owner(block);
    draft_block **targets = ARENA_ARRAY(function->code->memory, draft_block *, original->successors.count);
    VEC_EACH(edge, original->successors) {
        if (edge->kind != IR_NORMAL_EDGE)
            continue;
        draft_block *crossing = targets[edge_index] = draft_block_new(function);
        if (starts[edge->to->id])
            draft_move_phis(crossing, edge, NULL, NULL);
        draft_jump(crossing, starts[edge->to->id] ? starts[edge->to->id] : copier->escape);
    }
    if (draft_copy_terminator(block, last, targets))
        return;
    if (copier->escape)
        draft_jump(block, copier->escape);
    else
        draft_unreachable(block);
}

void draft_copy_body(draft_block *entry, const draft_copier *copier)
{
    draft_function *clone = draft_owner(entry);
    ir_blocks blocks = clone->source->blocks;
    draft_block **starts = ARENA_ARRAY(clone->code->memory, draft_block *, blocks.count);
    VEC_EACH(block, blocks)
        if (!copier->drops || !copier->drops(block, copier->context))
            starts[block->id] = draft_block_new(clone);
    draft_jump(entry, starts[0] ? starts[0] : copier->escape);
    VEC_EACH(block, blocks)
        if (starts[block->id])
            copy_ending(copier->fill(starts[block->id], block, copier->context), block, starts, copier);
}
