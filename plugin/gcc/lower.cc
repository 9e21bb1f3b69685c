/* Lowers a draft: declares its symbols, writes its new functions, and only then edits the user's, so that
   every copy is taken from untouched code.

   Each value becomes a plain register variable, which update_ssa renames. An edit keeps the SSA names of the
   original code, but for those that it must demote to variables too. */
#include "gcc/lower.h"

#include "gcc/lower_parts.h"

namespace lower
{
namespace
{

/* Large enough for rare blocks to keep counts above zero. */
const gcov_type guessed_entry_count = 10000;

void inherit_properties(const function *source)
{
    cfun->curr_properties = source->curr_properties;
    cfun->can_throw_non_call_exceptions = source->can_throw_non_call_exceptions;
    cfun->can_delete_dead_exceptions = source->can_delete_dead_exceptions;
    cfun->function_start_locus = source->function_start_locus;
    cfun->function_end_locus = source->function_end_locus;
}

void bind_parameters(body &into)
{
    const draft_function *drafted = into.drafted;
    tree parameter = DECL_ARGUMENTS(cfun->decl);
    if (drafted->kind == DRAFT_CLONE) {
        tree source = tree_of(*drafted->source);
        for (tree old = DECL_ARGUMENTS(source); old; old = DECL_CHAIN(old), parameter = DECL_CHAIN(parameter))
            into.locals[old] = parameter;
        into.locals[DECL_RESULT(source)] = DECL_RESULT(cfun->decl);
        if (tree chain = DECL_STRUCT_FUNCTION(source)->static_chain_decl) {
            into.locals[chain] = cfun->static_chain_decl = copy_node(chain);
            DECL_CONTEXT(cfun->static_chain_decl) = cfun->decl;
        }
    }
    VEC_EACH(added, drafted->parameters) {
        into.locals[added] = parameter;
        parameter = DECL_CHAIN(parameter);
    }
    VEC_EACH(sharing, drafted->shared)
        into.shared[tree_of(*sharing.object)] = sharing.address;
}

void estimate_counts(cgraph_node *node, bool is_cold)
{
    if (flag_guess_branch_prob) {
        profile_status_for_fn(cfun) = PROFILE_GUESSED;
        rebuild_frequencies();
    }
    node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    node->frequency = is_cold ? NODE_FREQUENCY_UNLIKELY_EXECUTED : NODE_FREQUENCY_NORMAL;
}

/* The most that anything which it copies ran in training; 0 for a reordered nest, whose loops are new. */
profile_count hottest_original(const body &into)
{
    profile_count most = profile_count::zero();
    VEC_EACH(block, into.order) {
        if (block->vectorises || block->stays_scalar)
            return profile_count::zero();
        VEC_EACH(stmt, block->stmts) {
            profile_count count = stmt->original ? block_of(stmt->original->block)->count.ipa() : most;
            most = count.nonzero_p() && count > most ? count : most;
        }
    }
    return most;
}

bool has_only_one_loop()
{
    return number_of_loops(cfun) == 2; /* the function itself counts as one */
}

/* GCC inlines, unrolls and peels by measured counts only. A body's own loop has a guessed count, which must
   not pass for measured where it is the one to vectorise. */
void adopt_measured_counts(const body &into, cgraph_node *node)
{
    profile_count hottest = hottest_original(into), local = cfun->cfg->count_max;
    if (!hottest.nonzero_p() || !local.nonzero_p() || !maybe_hot_count_p(nullptr, hottest) ||
        (into.drafted->kind != DRAFT_CLONE && has_only_one_loop()))
        return;
    basic_block block = nullptr;
    FOR_ALL_BB_FN(block, cfun)
    {
        sreal count = block->count.to_sreal_scale(local) * hottest.to_gcov_type();
        block->count = profile_count::from_gcov_type(std::max<int64_t>(count.to_int(), 1), ADJUSTED);
    }
    profile_status_for_fn(cfun) = PROFILE_READ;
    update_max_bb_count();
    node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
}

void write_function(const draft_function *drafted, const symbols &globals)
{
    tree decl = globals.at(drafted->handle);
    profile_count count = opt_for_fn(decl, flag_guess_branch_prob)
                              ? profile_count::from_gcov_type(guessed_entry_count).guessed_local()
                              : profile_count::uninitialized();
    push_cfun(nullptr);
    basic_block start = init_lowered_empty_function(decl, true, count);
    TREE_USED(DECL_INITIAL(decl)) = 1;
    if (drafted->source)
        inherit_properties(DECL_STRUCT_FUNCTION(tree_of(*drafted->source)));

    body into{drafted, globals};
    bind_parameters(into);
    lower_blocks(into);
    redirect_edge_succ(single_succ_edge(start), into.first[0]);
    single_succ_edge(start)->flags = EDGE_FALLTHRU;
    for (basic_block block = start; block != EXIT_BLOCK_PTR_FOR_FN(cfun); block = block->next_bb)
        block->count = count;
    delete_unreachable_blocks();
    settle(into);

    cgraph_node::add_new_function(decl, true);
    cgraph_node *node = cgraph_node::get(decl);
    node->force_output = false;
    estimate_counts(node, drafted->is_cold);
    if (flag_guess_branch_prob && !drafted->is_cold)
        adopt_measured_counts(into, node);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

/* An edited function writes memory, and so does whatever calls it. Returns the functions with a call that
   used to be const or pure. */
std::vector<cgraph_node *> drop_purity(const draft *code)
{
    std::vector<cgraph_node *> impure, stale;
    hash_set<cgraph_node *> seen, seen_stale;
    VEC_EACH(drafted, code->functions)
        if (drafted->kind == DRAFT_EDIT && drafted->places.count > 0)
            impure.push_back(cgraph_node::get(tree_of(*drafted->source)));
    while (!impure.empty()) {
        cgraph_node *node = impure.back();
        impure.pop_back();
        if (seen.add(node))
            continue;
        auto callers = node->collect_callers();
        bool was_pure = node->set_const_flag(false, false);
        was_pure |= node->set_pure_flag(false, false);
        for (cgraph_edge *call : callers) {
            impure.push_back(call->caller);
            if (was_pure && call->caller->has_gimple_body_p() && !seen_stale.add(call->caller))
                stale.push_back(call->caller);
        }
    }
    return stale;
}

void refresh_calls(cgraph_node *node)
{
    push_cfun(DECL_STRUCT_FUNCTION(node->decl));
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (is_gimple_call(gsi_stmt(at)))
            update_stmt(gsi_stmt(at));
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
}

/* A call that was written before its callee had a body is taken for one that can never be inlined. */
void reconsider_calls(cgraph_node *node)
{
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        initialize_inline_failed(call);
}

void edit_function(const draft_function *drafted, const symbols &globals)
{
    push_cfun(DECL_STRUCT_FUNCTION(tree_of(*drafted->source)));
    body into{drafted, globals};
    lower_edit(into);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

} // namespace
} // namespace lower

void lower_draft(const draft *code)
{
    if (const char *fault = draft_check(code))
        internal_error("libpar: %s", fault);
    gimple_register_cfg_hooks();
    lower::symbols globals = lower::declare_symbols(code);
    std::vector<cgraph_node *> stale = lower::drop_purity(code);
    VEC_EACH(drafted, code->functions)
        if (drafted->kind != DRAFT_EDIT)
            lower::write_function(drafted, globals);
    VEC_EACH(drafted, code->functions)
        if (drafted->kind == DRAFT_EDIT && drafted->places.count > 0)
            lower::edit_function(drafted, globals);
    for (cgraph_node *node : stale)
        lower::refresh_calls(node);
    symtab->process_new_functions();
    VEC_EACH(drafted, code->functions)
        if (drafted->kind != DRAFT_EDIT)
            lower::reconsider_calls(cgraph_node::get(globals.at(drafted->handle)));
}
