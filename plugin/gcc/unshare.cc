#include "gcc/unshare.h"

namespace
{

/* A call that is given a variable's address, and does not keep it. */
struct loan {
    gcall *call;
    bool may_write;
};

struct scalar {
    tree variable;
    std::vector<loan> loans;
    bool is_pinned, is_used_in_loop, is_counter, is_written_by_loan_in_loop;
};

/* By DECL_UID, so that the output does not depend on addresses. */
using scalars = std::map<unsigned, scalar>;

scalar *entry_for(scalars &all, tree variable)
{
    if (!variable || !VAR_P(variable) || !TREE_ADDRESSABLE(variable) || TREE_THIS_VOLATILE(variable) ||
        !auto_var_in_fn_p(variable, cfun->decl) || !is_gimple_reg_type(TREE_TYPE(variable)))
        return nullptr;
    scalar &found = all[DECL_UID(variable)];
    found.variable = variable;
    return &found;
}

tree lent_variable(tree argument)
{
    return TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : NULL_TREE;
}

bool is_in_loop(const gimple *stmt)
{
    return loop_outer(gimple_bb(stmt)->loop_father);
}

bool may_return_address(const gcall *call, int flags)
{
    tree result = gimple_call_lhs(call);
    if (!result || (flags & EAF_NOT_RETURNED_DIRECTLY) || SCALAR_FLOAT_TYPE_P(TREE_TYPE(result)))
        return false;
    return !INTEGRAL_TYPE_P(TREE_TYPE(result)) || TYPE_PRECISION(TREE_TYPE(result)) >= POINTER_SIZE;
}

/* Where a call ends its block, only one that reads can be followed up: on its normal edge. */
bool can_lend(gcall *call, int flags, bool may_write)
{
    if (gimple_call_internal_p(call) || !(flags & EAF_NO_DIRECT_ESCAPE) || may_return_address(call, flags))
        return false;
    edge onward = find_fallthru_edge(gimple_bb(call)->succs);
    return !stmt_ends_bb_p(call) || (!may_write && (!onward || single_pred_p(onward->dest)));
}

void note_loan(scalar &lent, gcall *call, unsigned position)
{
    int flags = gimple_call_arg_flags(call, position);
    if (flags & EAF_UNUSED)
        flags |= EAF_NO_DIRECT_CLOBBER | EAF_NO_DIRECT_ESCAPE | EAF_NOT_RETURNED_DIRECTLY;
    bool may_write = !(flags & EAF_NO_DIRECT_CLOBBER);
    if (lent.loans.empty() || lent.loans.back().call != call)
        lent.loans.push_back({call, false});
    lent.loans.back().may_write |= may_write;
    lent.is_written_by_loan_in_loop |= may_write && is_in_loop(call);
    lent.is_pinned |= !can_lend(call, flags, may_write) || gimple_call_lhs(call) == lent.variable;
}

const gassign *assignment_of(tree value)
{
    return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

bool is_increment(const gimple *store)
{
    const gassign *sum = assignment_of(gimple_assign_rhs1(store));
    const gassign *load =
        sum && gimple_assign_rhs_code(sum) == PLUS_EXPR ? assignment_of(gimple_assign_rhs1(sum)) : nullptr;
    return load && gimple_assign_rhs1(load) == gimple_assign_lhs(store) &&
           INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(store)));
}

tree pin(tree *operand, int * /*walk_subtrees*/, void *all)
{
    if (scalar *mentioned = entry_for(*static_cast<scalars *>(all), *operand))
        mentioned->is_pinned = true;
    return NULL_TREE;
}

void note_operand(scalars &all, gimple *stmt, tree operand)
{
    scalar *whole = gimple_assign_single_p(stmt) ? entry_for(all, operand) : nullptr;
    if (!whole) {
        walk_tree(&operand, pin, &all, nullptr);
    } else if (is_in_loop(stmt) && !gimple_clobber_p(stmt)) {
        whole->is_used_in_loop = true;
        whole->is_counter |= is_increment(stmt);
    }
}

void note_statement(scalars &all, gimple *stmt)
{
    gcall *call = dyn_cast<gcall *>(stmt);
    if (!call) {
        for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
            note_operand(all, stmt, gimple_op(stmt, i));
        return;
    }
    note_operand(all, stmt, gimple_call_lhs(call));
    note_operand(all, stmt, gimple_call_chain(call));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        if (scalar *lent = entry_for(all, lent_variable(gimple_call_arg(call, i))))
            note_loan(*lent, call, i);
        else
            note_operand(all, stmt, gimple_call_arg(call, i));
    }
}

scalars find_scalars()
{
    scalars all;
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun)
    {
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
                note_operand(all, at.phi(), gimple_phi_arg_def(at.phi(), i));
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (!is_gimple_debug(gsi_stmt(at)))
                note_statement(all, gsi_stmt(at));
    }
    return all;
}

/* The variable may have no value yet, which is the callee's business. */
gimple_seq copying(tree to, tree from)
{
    tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(from)));
    gimple_seq stmts = nullptr;
    for (gimple *step : {gimple_build_assign(value, from), gimple_build_assign(to, value)}) {
        gimple_set_no_warning(step, true);
        gimple_seq_add_stmt_without_update(&stmts, step);
    }
    return stmts;
}

void insert_after(gcall *call, gimple_seq stmts)
{
    gimple_stmt_iterator at = gsi_for_stmt(call);
    if (!stmt_ends_bb_p(call)) {
        gsi_insert_seq_after(&at, stmts, GSI_SAME_STMT);
    } else if (edge onward = find_fallthru_edge(gimple_bb(call)->succs)) {
        at = gsi_after_labels(onward->dest);
        gsi_insert_seq_before(&at, stmts, GSI_SAME_STMT);
    }
}

void lend_copy(tree variable, loan lending)
{
    tree copy = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(variable)));
    DECL_NAME(copy) = DECL_NAME(variable);
    SET_DECL_ALIGN(copy, DECL_ALIGN(variable));
    DECL_USER_ALIGN(copy) = DECL_USER_ALIGN(variable);
    TREE_ADDRESSABLE(copy) = true;
    suppress_warning(copy);
    gimple_stmt_iterator at = gsi_for_stmt(lending.call);
    gsi_insert_seq_before(&at, copying(copy, variable), GSI_SAME_STMT);
    for (unsigned i = 0; i < gimple_call_num_args(lending.call); i++)
        if (lent_variable(gimple_call_arg(lending.call, i)) == variable)
            gimple_call_set_arg(lending.call, i, build_fold_addr_expr(copy));
    gimple_call_reset_alias_info(lending.call);
    update_stmt(lending.call);

    gimple_seq afterwards = lending.may_write ? copying(variable, copy) : nullptr;
    gimple_seq_add_stmt_without_update(&afterwards,
                                       gimple_build_assign(copy, build_storage_end(TREE_TYPE(copy))));
    insert_after(lending.call, afterwards);
}

} // namespace

void unshare_scalars()
{
    if (cfun->calls_setjmp || cfun->has_nonlocal_label || !current_loops || number_of_loops(cfun) < 2)
        return;
    bool changed = false;
    for (const auto &entry : find_scalars()) {
        const scalar &each = entry.second;
        /* Copying a result in and out would chain the iterations together. */
        if (each.is_pinned || !each.is_used_in_loop || (each.is_written_by_loan_in_loop && !each.is_counter))
            continue;
        for (loan lending : each.loans)
            lend_copy(each.variable, lending);
        changed |= !each.loans.empty();
    }
    if (!changed)
        return;
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    execute_update_addresses_taken();
    cgraph_edge::rebuild_references();
    free_dominance_info(CDI_DOMINATORS);
}
