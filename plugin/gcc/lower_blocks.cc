/* Lowers the blocks of a draft function and the branches between them. */
#include "gcc/lower_parts.h"

namespace lower
{
namespace
{

const tree_code comparisons[] = {EQ_EXPR, NE_EXPR, LT_EXPR, LE_EXPR, GT_EXPR, GE_EXPR, UNORDERED_EXPR};

/* By draft_odds. Mild, since GCC optimises for size what it thinks runs once in a thousand times. */
const int percent_taken[] = {50, 90, 10};

basic_block target_of(const body &into, const draft_block *block, unsigned position)
{
    return into.first[block->targets.at[position]->id];
}

bool has_one_target(const draft_block *block)
{
    draft_block **first = block->targets.at;
    return std::all_of(first, first + block->targets.count,
                       [=](draft_block *target) { return target == *first; });
}

void add_edge(basic_block from, basic_block to, int flags, profile_probability probability)
{
    if (edge known = find_edge(from, to))
        known->probability += probability;
    else
        make_edge(from, to, flags)->probability = probability;
}

void branch(body &into, const draft_block *block)
{
    tree a = lower_operand(into, block->a);
    tree type = POINTER_TYPE_P(TREE_TYPE(a)) ? ptr_type_node : TREE_TYPE(a);
    a = convert_to(into, type, a);
    tree b = convert_to(into, type, lower_operand(into, block->b));
    append(into, quiet(gimple_build_cond(comparisons[block->relation], a, b, NULL_TREE, NULL_TREE)));
    profile_probability taken =
        profile_probability::guessed_always().apply_scale(percent_taken[block->odds], 100);
    add_edge(into.current, target_of(into, block, 0), EDGE_TRUE_VALUE, taken);
    add_edge(into.current, target_of(into, block, 1), EDGE_FALSE_VALUE, taken.invert());
}

gimple *copy_switch(body &into, const draft_block *block, gswitch *original)
{
    function *source = DECL_STRUCT_FUNCTION(tree_of(*into.drafted->source));
    std::unordered_map<basic_block, basic_block> targets;
    VEC_EACH(successor, block->original->block->successors)
        targets[edge_of(successor)->dest] = target_of(into, block, successor_index);
    auto copy_case = [&](unsigned position) {
        tree old = gimple_switch_label(original, position);
        tree label = gimple_block_label(targets.at(label_to_block(source, CASE_LABEL(old))));
        return build_case_label(CASE_LOW(old), CASE_HIGH(old), label);
    };
    auto_vec<tree> cases;
    for (unsigned i = 1; i < gimple_switch_num_labels(original); i++)
        cases.safe_push(copy_case(i));
    return gimple_build_switch(copy_operand(into, gimple_switch_index(original)), copy_case(0), cases);
}

void copy_branch(body &into, const draft_block *block)
{
    gimple *original = gimple_of(block->original);
    gswitch *cases = dyn_cast<gswitch *>(original);
    append_copy(into, cases ? copy_switch(into, block, cases) : copy_stmt(into, original), original);
    VEC_EACH(successor, block->original->block->successors) {
        edge old = edge_of(successor);
        add_edge(into.current, target_of(into, block, successor_index),
                 old->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE), old->probability);
    }
}

void leave_function(body &into, const draft_block *block)
{
    if (block->ending == DRAFT_COPIED_RETURN) {
        append_copy(into, copy_stmt(into, gimple_of(block->original)), gimple_of(block->original));
    } else {
        tree result = DECL_RESULT(cfun->decl);
        tree value = NULL_TREE;
        if (block->a.kind != IR_NONE)
            value = convert_to(into, TREE_TYPE(result), lower_operand(into, block->a));
        append(into, quiet(gimple_build_return(value)));
    }
    make_single_succ_edge(into.current, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
}

void terminate(body &into, const draft_block *block)
{
    if (block->targets.count > 0 && has_one_target(block))
        connect(into.current, target_of(into, block, 0));
    else if (block->ending == DRAFT_BRANCH)
        branch(into, block);
    else if (block->ending == DRAFT_COPIED_BRANCH)
        copy_branch(into, block);
    else if (block->ending == DRAFT_RETURN || block->ending == DRAFT_COPIED_RETURN)
        leave_function(into, block);
    else if (block->ending == DRAFT_UNREACHABLE)
        append_unreachable(into);
}

/* The user's promise that iterations are independent does not cover accesses and calls that we added. */
bool only_copies_touch_memory(const body &into, const class loop *copy)
{
    VEC_EACH(block, into.order) {
        basic_block lowered = BASIC_BLOCK_FOR_FN(cfun, into.first_index[block->id]);
        if (!lowered || !flow_bb_inside_loop_p(copy, lowered))
            continue;
        VEC_EACH(stmt, block->stmts)
            if (stmt->kind != DRAFT_COPY && stmt->kind != DRAFT_COMPUTE)
                return false;
    }
    return true;
}

void inherit_hints(body &into, class loop *copy, const loop_hints &original)
{
    copy->unroll = original.unroll;
    copy->dont_vectorize = original.dont_vectorize;
    copy->finite_p = original.is_finite;
    cfun->has_unroll |= copy->unroll != 0;
    if (original.owned_clique > 1)
        copy->owned_clique = copy_clique(into, original.owned_clique);
    if (original.safelen > 0 && (original.is_proved || only_copies_touch_memory(into, copy))) {
        copy->safelen = original.safelen;
        copy->force_vectorize = original.force_vectorize;
        cfun->has_force_vectorize_loops |= copy->force_vectorize;
    }
}

/* A new loop is a copy of an old one if a copy of the old one's exit test leaves it. */
void describe_new_loops(body &into, int first_new)
{
    /* Across iterations, GCC trusts only the one clique that the loop owns. */
    unsigned owned = into.cliques.count(1) ? into.cliques.at(1) : into.classes_clique;
    for (unsigned i = first_new; i < number_of_loops(cfun); i++)
        if (class loop *found = get_loop(cfun, i))
            found->owned_clique = owned;
    for (const auto &test : into.exit_tests) {
        basic_block block = BASIC_BLOCK_FOR_FN(cfun, test.first);
        if (block && block->loop_father->num >= first_new && loop_exits_from_bb_p(block->loop_father, block))
            inherit_hints(into, block->loop_father, test.second);
    }
}

void note_exit_test(body &into, const draft_block *block)
{
    basic_block original = gimple_bb(gimple_of(block->original));
    class loop *left = original->loop_father;
    if (loop_outer(left) && loop_exits_from_bb_p(left, original))
        into.exit_tests[into.current->index] = {left->unroll,
                                                left->owned_clique,
                                                left->safelen,
                                                left->dont_vectorize != 0,
                                                left->force_vectorize != 0,
                                                left->finite_p != 0,
                                                false};
}

} // namespace

basic_block new_block(basic_block after)
{
    basic_block block = create_empty_bb(after);
    add_bb_to_loop(block, current_loops->tree_root);
    return block;
}

edge connect(basic_block from, basic_block to)
{
    return make_single_succ_edge(from, to, EDGE_FALLTHRU);
}

void lower_blocks(body &into)
{
    into.order = draft_reachable(into.drafted);
    into.first.resize(into.drafted->blocks.count);
    into.last.resize(into.drafted->blocks.count);
    into.first_index.resize(into.drafted->blocks.count);
    VEC_EACH(block, into.order) {
        into.first[block->id] = new_block(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
        into.first_index[block->id] = into.first[block->id]->index;
    }
    VEC_EACH(block, into.order) {
        into.current = into.first[block->id];
        VEC_EACH(stmt, block->stmts)
            if (into.current)
                lower_stmt(into, stmt);
        if (into.current && block->ending == DRAFT_COPIED_BRANCH)
            note_exit_test(into, block);
        if (into.current && block->vectorises)
            into.exit_tests[into.current->index] = {0, 0, INT_MAX, false, true, true, true};
        if (into.current && block->stays_scalar)
            into.exit_tests[into.current->index] = {0, 0, 0, true, false, true, true};
        if (into.current)
            terminate(into, block);
        into.last[block->id] = into.current;
    }
}

void settle(body &into)
{
    int first_new_loop = static_cast<int>(number_of_loops(cfun));
    calculate_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
    fix_loop_structure(nullptr);
    describe_new_loops(into, first_new_loop);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    cleanup_tree_cfg(TODO_update_ssa);
}

} // namespace lower
