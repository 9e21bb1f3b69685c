/* Demotes SSA names to variables where an edit broke SSA form: those that the draft assigns, and those whose
   definitions it goes round. The definition stays, and is copied to the variable; every use reads that.

       x_1 = a_2 + 1;            x_1 = a_2 + 1;  x = x_1;
       y_3 = PHI <x_1, 0>        t_4 = x;  (on the edge)  y_3 = PHI <t_4, 0>

   No decision here depends on a debug statement, or the code would differ with -g. */
#include "gcc/lower_parts.h"

namespace lower
{
namespace
{

/* The variables of the names to demote, by SSA version. */
using demotions = std::map<unsigned, tree>;

void copy_definition(tree name, tree variable)
{
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (SSA_NAME_IS_DEFAULT_DEF(name) && !incoming_decl(name))
        return;
    gimple *copy = quiet(gimple_build_assign(variable, name));
    if (SSA_NAME_IS_DEFAULT_DEF(name)) {
        gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), copy);
    } else if (is_a<gphi *>(definition)) {
        gimple_stmt_iterator start = gsi_after_labels(gimple_bb(definition));
        gsi_insert_before(&start, copy, GSI_SAME_STMT);
    } else if (!stmt_ends_bb_p(definition)) {
        gimple_stmt_iterator at = gsi_for_stmt(definition);
        gsi_insert_after(&at, copy, GSI_SAME_STMT);
    } else if (edge onward = find_fallthru_edge(gimple_bb(definition)->succs)) {
        gsi_insert_on_edge(onward, copy);
    }
}

tree variable_for(const demotions &demoted, tree use)
{
    auto found = TREE_CODE(use) == SSA_NAME ? demoted.find(SSA_NAME_VERSION(use)) : demoted.end();
    return found == demoted.end() ? NULL_TREE : found->second;
}

void rewrite_phi(const demotions &demoted, gphi *phi)
{
    for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
        tree variable = variable_for(demoted, gimple_phi_arg_def(phi, i));
        if (!variable)
            continue;
        tree current = make_ssa_name(TREE_TYPE(variable));
        gimple *copy = quiet(gimple_build_assign(current, variable));
        SET_PHI_ARG_DEF(phi, i, current);
        edge along = gimple_phi_arg_edge(phi, i);
        if (along->flags & EDGE_COMPLEX) {
            gimple_stmt_iterator thrower = gsi_last_bb(along->src);
            gsi_insert_before(&thrower, copy, GSI_SAME_STMT);
        } else {
            gsi_insert_on_edge(along, copy);
        }
    }
}

void rewrite_stmt(const demotions &demoted, gimple *stmt)
{
    bool changed = false;
    use_operand_p use;
    ssa_op_iter uses;
    FOR_EACH_SSA_USE_OPERAND(use, stmt, uses, SSA_OP_USE)
    {
        if (tree variable = variable_for(demoted, USE_FROM_PTR(use))) {
            SET_USE(use, variable);
            changed = true;
        }
    }
    if (changed)
        update_stmt(stmt);
}

void demote(const demotions &demoted)
{
    if (demoted.empty())
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        rewrite_stmt(demoted, gsi_stmt(at));
    /* On an edge that needs both, a definition's copy must come before a PHI's. */
    for (const auto &entry : demoted)
        copy_definition(ssa_name(entry.first), entry.second);
    FOR_EACH_BB_FN(block, cfun)
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
        rewrite_phi(demoted, at.phi());
    gsi_commit_edge_inserts();
}

bool is_unreachable(tree name)
{
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
    return block && !(block->flags & BB_REACHABLE);
}

demotions assigned_or_unreachable(body &into)
{
    demotions demoted;
    find_unreachable_blocks();
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME(version, name, cfun)
    {
        if (virtual_operand_p(name) && is_unreachable(name))
            mark_virtual_operand_for_renaming(name);
        else if (into.locals.count(name) || is_unreachable(name))
            demoted[version] = assigned_name(into, name);
    }
    return demoted;
}

/* A draft's blocks hold no original definition, so the order within a block is still good. */
bool is_dominated(use_operand_p use, basic_block definition)
{
    gimple *user = USE_STMT(use);
    gphi *phi = dyn_cast<gphi *>(user);
    basic_block block = phi ? gimple_phi_arg_edge(phi, PHI_ARG_INDEX_FROM_USE(use))->src : gimple_bb(user);
    return dominated_by_p(CDI_DOMINATORS, block, definition);
}

/* Also collects the debug statements that would see it undefined. */
bool is_bypassed(tree name, std::vector<gimple *> &blind)
{
    basic_block definition = gimple_bb(SSA_NAME_DEF_STMT(name));
    if (!definition || virtual_operand_p(name))
        return false;
    bool bypassed = false;
    use_operand_p use;
    imm_use_iterator uses;
    FOR_EACH_IMM_USE_FAST(use, uses, name)
    {
        if (is_dominated(use, definition))
            continue;
        if (is_gimple_debug(USE_STMT(use)))
            blind.push_back(USE_STMT(use));
        else
            bypassed = true;
    }
    return bypassed;
}

demotions bypassed(body &into)
{
    demotions demoted;
    std::vector<gimple *> blind;
    calculate_dominance_info(CDI_DOMINATORS);
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME(version, name, cfun)
    {
        if (is_bypassed(name, blind))
            demoted[version] = assigned_name(into, name);
    }
    free_dominance_info(CDI_DOMINATORS);
    for (gimple *stmt : blind) {
        gimple_debug_bind_reset_value(stmt);
        update_stmt(stmt);
    }
    return demoted;
}

} // namespace

/* Dominators need every block to be reachable, and a block may go only when nothing uses its names. */
void demote_names(body &into)
{
    demote(assigned_or_unreachable(into));
    delete_unreachable_blocks();
    demote(bypassed(into));
}

} // namespace lower
