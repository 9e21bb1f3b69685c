#include "gcc/summary_writer.h"

#include "gcc/lifter.h"

namespace summaries
{
namespace
{

/* GCC keeps a function's edge counters in the array __gcov0.NAME, and may add to them atomically. */
int counter_of(gimple *stmt)
{
    bool is_call = is_gimple_call(stmt) && gimple_call_num_args(stmt) > 0;
    tree target = is_call ? gimple_call_arg(stmt, 0) : gimple_get_lhs(stmt);
    if (target && TREE_CODE(target) == ADDR_EXPR)
        target = TREE_OPERAND(target, 0);
    poly_int64 offset = 0;
    tree array = target ? get_addr_base_and_unit_offset(target, &offset) : NULL_TREE;
    bool counts = array && VAR_P(array) && DECL_NAME(array) &&
                  g_str_has_prefix(IDENTIFIER_POINTER(DECL_NAME(array)), "__gcov0.");
    return counts ? static_cast<int>(offset.to_constant() / sizeof(int64_t)) : -1;
}

json_t *write_flow_block(basic_block block, const branch_numbers &branches, numbering<basic_block> &blocks)
{
    int counter = -1, branch = -1;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        counter = std::max(counter, counter_of(gsi_stmt(at)));
        auto found = branches.find(gsi_stmt(at));
        branch = found == branches.end() ? branch : found->second;
    }
    json_t *written = json_pack("[ii]", counter, branch);
    for (edge taken : block->succs)
        json_array_insert_new(written, taken->flags & EDGE_TRUE_VALUE ? 2 : json_array_size(written),
                              json_integer(blocks(taken->dest)));
    return written;
}

} // namespace

json_t *write_flow(tree decl, const branch_numbers &branches)
{
    cgraph_node *node = TREE_CODE(decl) == FUNCTION_DECL ? cgraph_node::get(decl) : nullptr;
    if (!node || !node->has_gimple_body_p())
        return json_null();
    function_scope scope(decl);
    numbering<basic_block> blocks;
    json_t *written = json_array();
    blocks(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    for (size_t i = 0; i < blocks.keys.size(); i++)
        json_array_append_new(written, write_flow_block(blocks.keys[i], branches, blocks));
    return json_pack("{si so}", "id",
                     param_profile_func_internal_id ? cfun->funcdef_no + 1 : node->profile_id, "blocks",
                     written);
}

} // namespace summaries
