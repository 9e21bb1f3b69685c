/* Lifts a function's parameters, blocks, edges and PHIs. */
#include "gcc/lifter.h"

namespace
{

/* The blocks that this adds are empty, and GCC's next clean-up removes them. */
void normalise()
{
    if (number_of_loops(cfun) > 1 || loops_state_satisfies_p(LOOPS_NEED_FIXUP)) {
        loop_optimizer_init(LOOPS_NORMAL);
        loop_optimizer_finalize();
    }
    edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    if (!single_pred_p(entry->dest) || phi_nodes(entry->dest))
        split_edge(entry);
    free_dominance_info(CDI_DOMINATORS);
}

ir_value *incoming_value(lifter &state, tree decl)
{
    return lift_value(state, get_or_create_ssa_default_def(cfun, decl));
}

void lift_parameters(lifter &state, ir_function *lifted)
{
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        VEC_PUSH(state.unit->memory, lifted->parameters,
                 is_gimple_reg(parameter) ? ir_use(incoming_value(state, parameter))
                                          : ir_address(lift_object(state, parameter), 0));
    VEC_EACH(parameter, lifted->parameters)
        if (parameter.kind == IR_VALUE)
            parameter.value->is_restrict = TYPE_RESTRICT(static_cast<tree>(parameter.type.origin));
    if (cfun->static_chain_decl && is_gimple_reg(cfun->static_chain_decl))
        lifted->chain = incoming_value(state, cfun->static_chain_decl);
    tree result = DECL_RESULT(cfun->decl);
    if (DECL_BY_REFERENCE(result) && is_gimple_reg(result))
        lifted->result_slot = incoming_value(state, result);
}

bool inspects_own_frame(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
        for (built_in_function code :
             {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS, BUILT_IN_APPLY_ARGS, BUILT_IN_RETURN,
              BUILT_IN_SETJMP_SETUP, BUILT_IN_DWARF_CFA, BUILT_IN_UNWIND_INIT, BUILT_IN_EH_RETURN,
              BUILT_IN_VA_ARG_PACK, BUILT_IN_VA_ARG_PACK_LEN})
            if (fndecl_built_in_p(call->callee->decl, code))
                return true;
    return false;
}

bool may_fuse()
{
    return flag_fp_contract_mode == FP_CONTRACT_FAST &&
           (direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_BOTH) ||
            direct_internal_fn_supported_p(IFN_FMA, float_type_node, OPTIMIZE_FOR_BOTH));
}

uint32_t body_traits()
{
    return (is_uncopyable() ? IR_UNCOPYABLE : 0) | (may_fuse() ? IR_FUSES : 0) |
           (flag_associative_math ? IR_REASSOCIATES : 0);
}

/* The current function's lifted blocks, by GCC's index. */
using block_map = std::vector<ir_block *>;

ir_block *reach_block(ir_function *lifted, block_map &blocks, basic_block original)
{
    ir_block *&block = blocks[original->index];
    if (!block) {
        block = ir_block_new(lifted);
        block->origin = original;
        profile_count count = original->count.ipa();
        if (profile_status_for_fn(cfun) == PROFILE_READ && count.initialized_p())
            block->count = count.to_gcov_type();
    }
    return block;
}

ir_edge_kind kind_of(const_edge original)
{
    if (original->flags & EDGE_EH)
        return IR_EXCEPTION_EDGE;
    return original->flags & EDGE_ABNORMAL ? IR_ABNORMAL_EDGE : IR_NORMAL_EDGE;
}

/* Without a profile or an estimate, as at -O0, normal edges are equally likely. */
void estimate_probabilities(const ir_block *block)
{
    unsigned normal = 0;
    VEC_EACH(out, block->successors)
        normal += out->kind == IR_NORMAL_EDGE;
    VEC_EACH(out, block->successors) {
        profile_probability known = static_cast<edge>(out->origin)->probability;
        if (known.initialized_p())
            out->probability = static_cast<float>(known.to_reg_br_prob_base()) / REG_BR_PROB_BASE;
        else if (out->kind == IR_NORMAL_EDGE)
            out->probability = 1.0F / static_cast<float>(normal);
    }
}

/* A branch's true edge comes first, and so does the normal edge after a call that may throw. */
void lift_successors(ir_block *block, block_map &blocks)
{
    for (bool leading : {true, false}) {
        edge out = nullptr;
        edge_iterator at;
        FOR_EACH_EDGE(out, at, static_cast<basic_block>(block->origin)->succs)
        {
            bool leads = !(out->flags & (EDGE_FALSE_VALUE | EDGE_EH | EDGE_ABNORMAL));
            if (leads == leading && out->dest != EXIT_BLOCK_PTR_FOR_FN(cfun))
                ir_connect(block, reach_block(block->function, blocks, out->dest), kind_of(out))->origin =
                    out;
        }
    }
    estimate_probabilities(block);
}

void lift_phi(lifter &state, ir_block *block, gphi *original)
{
    ir_stmt *phi = ir_append(block, IR_PHI);
    phi->origin = original;
    phi->location = lift_location(gimple_location(original));
    phi->dest = lift_operand(state, gimple_phi_result(original));
    VEC_EACH(in, block->predecessors)
        VEC_PUSH(state.unit->memory, phi->args,
                 lift_operand(state, PHI_ARG_DEF_FROM_EDGE(original, static_cast<edge>(in->origin))));
}

bool is_address_taken_label(gimple *stmt)
{
    auto *label = dyn_cast<glabel *>(stmt);
    return label && FORCED_LABEL(gimple_label_label(label));
}

void lift_stmts(lifter &state, ir_block *block)
{
    auto *original = static_cast<basic_block>(block->origin);
    for (gphi_iterator at = gsi_start_phis(original); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())))
            lift_phi(state, block, at.phi());
    for (gimple_stmt_iterator at = gsi_start_bb(original); !gsi_end_p(at); gsi_next(&at)) {
        if (is_address_taken_label(gsi_stmt(at)))
            block->function->traits |= IR_UNCOPYABLE;
        lift_stmt(state, block, gsi_stmt(at));
    }
    if (block->stmts.count == 0 || ir_terminator(block)->op < IR_JUMP)
        ir_append(block, IR_JUMP);
}

} // namespace

bool is_uncopyable()
{
    tree decl = cfun->decl;
    return stdarg_p(TREE_TYPE(decl)) || cfun->static_chain_decl || cfun->has_forced_label_in_static ||
           cfun->has_nonlocal_label || cfun->calls_setjmp || decl_has_attribute(decl, "naked") ||
           decl_has_attribute(decl, "target_clones") || DECL_FUNCTION_VERSIONED(decl) ||
           inspects_own_frame(cgraph_node::get(decl));
}

void lift_body(lifter &state, ir_function *lifted)
{
    function_scope scope(static_cast<tree>(lifted->origin));
    normalise();
    state.current = lifted;
    state.values.clear();
    lifted->traits |= body_traits();
    lift_parameters(state, lifted);

    block_map blocks(last_basic_block_for_fn(cfun));
    reach_block(lifted, blocks, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    VEC_EACH(block, lifted->blocks)
        lift_successors(block, blocks);
    VEC_EACH(block, lifted->blocks)
        lift_stmts(state, block);
    ir_finish(lifted);
    state.current = nullptr;
}
