/* Splices a draft's blocks into the user's function. Each place becomes an edge between two empty blocks,
   which is cut: its start goes to the place's gate, and its last detour goes to its end. */
#include "gcc/lower_parts.h"

#include <tree-ssa-loop-niter.h>

namespace lower
{
namespace
{

struct cut {
    const draft_place *place;
    edge gap;
};

edge normal_successor(const ir_block *block)
{
    VEC_EACH(successor, block->successors)
        if (successor->kind == IR_NORMAL_EDGE)
            return edge_of(successor);
    return nullptr;
}

edge split_before(gimple *stmt)
{
    gimple_stmt_iterator previous = gsi_for_stmt(stmt);
    gsi_prev(&previous);
    if (gsi_end_p(previous))
        return split_block_after_labels(gimple_bb(stmt));
    return split_block(gimple_bb(stmt), gsi_stmt(previous));
}

/* An edge keeps its start when it is split, so a later gap on it comes before an earlier one. */
edge open_gap(edge along)
{
    basic_block end = split_edge(along);
    split_edge(along);
    return single_pred_edge(end);
}

std::vector<cut> open_places(const draft_function *edit)
{
    std::vector<cut> cuts;
    VEC_EACH(place, edit->places)
        if (place->along)
            cuts.push_back({place, open_gap(edge_of(place->along))});
    VEC_EACH(place, edit->places) {
        if (!place->before)
            continue;
        gimple *stmt = gimple_of(place->before);
        if (edge along = stmt ? split_before(stmt) : normal_successor(place->before->block))
            cuts.push_back({place, open_gap(along)});
    }
    return cuts;
}

/* The loop keeps its single entry. Whoever comes to `join` has put the first value of each of the header's
   PHIs in a carrier, which has no other use, so the order of those copies does not matter. */
struct loop_entry {
    basic_block join;
    std::vector<std::pair<tree, tree>> carriers; /* with the PHI's result */
};

loop_entry open_entry(body &into, const ir_loop *resumed)
{
    edge gap = open_gap(edge_of(resumed->entry));
    loop_entry entry{gap->dest, {}};
    edge entering = single_succ_edge(entry.join);
    for (gphi_iterator at = gsi_start_phis(entering->dest); !gsi_end_p(at); gsi_next(&at)) {
        tree result = gimple_phi_result(at.phi());
        if (virtual_operand_p(result))
            continue;
        use_operand_p first = PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), entering);
        tree carrier = new_variable(TREE_TYPE(result));
        into.current = gap->src;
        append(into, quiet(gimple_build_assign(carrier, unshare_expr_without_location(USE_FROM_PTR(first)))));
        into.current = entry.join;
        SET_USE(first, make_ssa_name(TREE_TYPE(result)));
        append(into, quiet(gimple_build_assign(USE_FROM_PTR(first), carrier)));
        entry.carriers.emplace_back(carrier, result);
    }
    return entry;
}

void resume(body &into, basic_block from, const loop_entry &entry)
{
    into.current = from;
    for (const auto &carried : entry.carriers)
        append(into, quiet(gimple_build_assign(carried.first, carried.second)));
    connect(from, entry.join);
}

void splice(body &into)
{
    std::map<const ir_loop *, loop_entry> entries;
    VEC_EACH(block, into.order)
        if (block->ending == DRAFT_RESUME && !entries.count(block->resumed))
            entries[block->resumed] = open_entry(into, block->resumed);
    for (const cut &made : open_places(into.drafted)) {
        if (basic_block last = into.last[made.place->last->id])
            connect(last, made.gap->dest);
        redirect_edge_succ(made.gap, into.first[made.place->gate->id]);
    }
    VEC_EACH(block, into.order)
        if (block->ending == DRAFT_RESUME && into.last[block->id])
            resume(into, into.last[block->id], entries.at(block->resumed));
}

void raise_count(basic_block block, profile_count count)
{
    if (!block->count.initialized_p() || block->count < count)
        block->count = count;
}

/* The original code is as hot as it was, and its copies are too: either may turn out to be what runs. */
void count_copies(const body &into)
{
    VEC_EACH(block, into.order)
        VEC_EACH(stmt, block->stmts)
            if (stmt->original)
                raise_count(into.first[block->id], block_of(stmt->original->block)->count);
}

/* The draft's blocks have the indices from `first_new` up to `past_new`. */
void spread_counts(int first_new, int past_new)
{
    std::vector<int> order(n_basic_blocks_for_fn(cfun));
    order.resize(pre_and_rev_post_order_compute_fn(cfun, nullptr, order.data(), false));
    for (int index : order) {
        basic_block block = BASIC_BLOCK_FOR_FN(cfun, index);
        if (block->count.initialized_p() && (index < first_new || index >= past_new))
            continue;
        for (edge incoming : *block->preds)
            raise_count(block, incoming->count());
    }
}

/* Addresses now reach the runtime, and values arrive along paths that no analysis has seen. */
void forget_analyses()
{
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME(version, name, cfun)
    {
        if (POINTER_TYPE_P(TREE_TYPE(name)) && SSA_NAME_PTR_INFO(name))
            pt_solution_reset(&SSA_NAME_PTR_INFO(name)->pt);
    }
    pt_solution_reset(&cfun->gimple_df->escaped);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)))
            gimple_call_reset_alias_info(call);
    free_numbers_of_iterations_estimates(cfun);
}

} // namespace

void lower_edit(body &into)
{
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    forget_analyses();
    int first_new = last_basic_block_for_fn(cfun);
    lower_blocks(into);
    int past_new = last_basic_block_for_fn(cfun);
    count_copies(into);
    splice(into);
    demote_names(into);
    spread_counts(first_new, past_new);
    settle(into);
    update_max_bb_count();
}

} // namespace lower
