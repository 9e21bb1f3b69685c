/* Writes the unit's public functions, and whatever they call. A function with a part that has no written
   form stays a bare symbol. */
#include "gcc/summary_writer.h"

#include "gcc/attributes.h"
#include "gcc/lifter.h"

namespace summaries
{
namespace
{

using block_numbers = numbering<basic_block>;

json_t *write_location(unit_writer &out, location_t where)
{
    expanded_location place = expand_location(where);
    return place.file && place.line ? json_pack("[iii]", out.files(place.file), place.line, place.column)
                                    : json_null();
}

/* A clobber or a return names a local as a whole. */
json_t *write_whole(unit_writer &out, tree operand)
{
    bool is_local = operand && auto_var_in_fn_p(operand, cfun->decl);
    return is_local ? json_pack("[ii]", CODE_LOCAL, out.locals(operand)) : write_operand(out, operand);
}

void write_assignment(unit_writer &out, gassign *assignment, json_t *written)
{
    json_array_append_new(written, json_integer(gimple_assign_rhs_code(assignment)));
    for (unsigned i = 0; i < gimple_num_ops(assignment); i++)
        json_array_append_new(written, (gimple_clobber_p(assignment) ? write_whole : write_operand)(
                                           out, gimple_op(assignment, i)));
}

/* These name the function's regions of exception handling, which are not written. */
bool handles_exceptions(const gcall *call)
{
    return gimple_call_builtin_p(call, BUILT_IN_EH_POINTER) ||
           gimple_call_builtin_p(call, BUILT_IN_EH_FILTER);
}

void write_call(unit_writer &out, gcall *call, json_t *written)
{
    bool is_internal = gimple_call_internal_p(call);
    out.failed |= gimple_call_chain(call) || gimple_call_va_arg_pack_p(call) || handles_exceptions(call) ||
                  (is_internal && !(gimple_call_flags(call) & ECF_CONST));
    json_array_append_new(written, json_integer(call->subcode & ~GF_CALL_INTERNAL));
    json_array_append_new(written, json_integer(is_internal ? gimple_call_internal_fn(call)
                                                            : write_type(out, gimple_call_fntype(call))));
    json_array_append_new(written, is_internal ? json_null() : write_callee(out, call));
    json_array_append_new(written, write_operand(out, gimple_call_lhs(call)));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        json_array_append_new(written, write_argument(out, call, gimple_call_arg(call, i)));
}

void write_switch(unit_writer &out, gswitch *choice, block_numbers &blocks, json_t *written)
{
    json_array_append_new(written, write_operand(out, gimple_switch_index(choice)));
    for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++) {
        tree label = gimple_switch_label(choice, i);
        json_t *low = write_operand(out, CASE_LOW(label)), *high = write_operand(out, CASE_HIGH(label));
        json_array_append_new(written,
                              json_pack("[ioo]", blocks(gimple_switch_label_bb(cfun, choice, i)), low, high));
    }
}

json_t *write_stmt(unit_writer &out, gimple *stmt, block_numbers &blocks)
{
    json_t *written = json_pack("[io]", gimple_code(stmt), write_location(out, gimple_location(stmt)));
    if (auto *assignment = dyn_cast<gassign *>(stmt)) {
        write_assignment(out, assignment, written);
    } else if (auto *call = dyn_cast<gcall *>(stmt)) {
        write_call(out, call, written);
    } else if (auto *branch = dyn_cast<gcond *>(stmt)) {
        out.branches[branch] = blocks(gimple_bb(branch));
        json_array_append_new(written, json_integer(gimple_cond_code(branch)));
        json_array_append_new(written, write_operand(out, gimple_cond_lhs(branch)));
        json_array_append_new(written, write_operand(out, gimple_cond_rhs(branch)));
    } else if (auto *choice = dyn_cast<gswitch *>(stmt)) {
        write_switch(out, choice, blocks, written);
    } else if (auto *exit = dyn_cast<greturn *>(stmt)) {
        json_array_append_new(written, write_whole(out, gimple_return_retval(exit)));
    } else {
        out.failed |= gimple_code(stmt) != GIMPLE_RESX;
    }
    return written;
}

bool means_nothing(unit_writer &out, gimple *stmt)
{
    if (auto *label = dyn_cast<glabel *>(stmt))
        out.failed |= FORCED_LABEL(gimple_label_label(label));
    enum gimple_code code = gimple_code(stmt);
    return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP || code == GIMPLE_PREDICT ||
           gimple_call_builtin_p(stmt, BUILT_IN_EH_COPY_VALUES);
}

/* Its target, its kind, its odds, and what it brings to the PHIs there. */
json_t *write_edge(unit_writer &out, edge taken, block_numbers &blocks)
{
    out.failed |= (taken->flags & EDGE_ABNORMAL) != 0;
    bool leaves = taken->dest == EXIT_BLOCK_PTR_FOR_FN(cfun);
    json_t *written =
        json_pack("[iii]", leaves ? -1 : blocks(taken->dest),
                  taken->flags & (EDGE_FALLTHRU | EDGE_TRUE_VALUE | EDGE_FALSE_VALUE | EDGE_EH),
                  taken->probability.initialized_p() ? taken->probability.to_reg_br_prob_base() : -1);
    for (gphi_iterator at = gsi_start_phis(taken->dest); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())))
            json_array_append_new(written, write_operand(out, PHI_ARG_DEF_FROM_EDGE(at.phi(), taken)));
    return written;
}

json_t *write_block(unit_writer &out, basic_block block, block_numbers &blocks, int &size)
{
    json_t *phis = json_array(), *stmts = json_array(), *edges = json_array();
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())))
            json_array_append_new(phis, write_operand(out, gimple_phi_result(at.phi())));
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (!means_nothing(out, gsi_stmt(at)))
            json_array_append_new(stmts, write_stmt(out, gsi_stmt(at), blocks));
    for (edge taken : block->succs)
        json_array_append_new(edges, write_edge(out, taken, blocks));
    size += static_cast<int>(json_array_size(stmts));
    out.failed |= size > SUMMARY_LARGEST_CLOSURE;
    return json_pack("[ooo]", phis, stmts, edges);
}

/* The first block is GCC's entry, which has an edge and nothing else. */
json_t *write_blocks(unit_writer &out, int &size)
{
    block_numbers blocks;
    json_t *written = json_array();
    blocks(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    for (size_t i = 0; i < blocks.keys.size() && !out.failed; i++)
        json_array_append_new(written, write_block(out, blocks.keys[i], blocks, size));
    return written;
}

json_t *write_values(unit_writer &out)
{
    json_t *written = json_array();
    for (tree name : out.values.keys) {
        tree variable = SSA_NAME_VAR(name);
        json_array_append_new(written,
                              json_pack("[iib]", write_type(out, TREE_TYPE(name)),
                                        variable ? out.locals(variable) : -1, SSA_NAME_IS_DEFAULT_DEF(name)));
    }
    return written;
}

json_t *write_locals(unit_writer &out)
{
    json_t *written = json_array();
    for (tree decl : out.locals.keys) {
        out.failed |= TREE_THIS_VOLATILE(decl) || (VAR_P(decl) && DECL_HARD_REGISTER(decl)) ||
                      (DECL_SIZE(decl) && TREE_CODE(DECL_SIZE(decl)) != INTEGER_CST);
        int type = write_type(out, TREE_TYPE(decl));
        int passed = TREE_CODE(decl) == PARM_DECL ? write_type(out, DECL_ARG_TYPE(decl)) : -1;
        json_array_append_new(written, json_pack("[ioiiii]", TREE_CODE(decl), write_name(decl), type, passed,
                                                 DECL_ALIGN(decl), get_flags(decl, local_flags)));
    }
    return written;
}

json_t *write_set(const std::set<int> &numbers)
{
    json_t *written = json_array();
    for (int number : numbers)
        json_array_append_new(written, json_integer(number));
    return written;
}

bool has_plain_body(tree decl)
{
    cgraph_node *node = TREE_CODE(decl) == FUNCTION_DECL ? cgraph_node::get(decl) : nullptr;
    if (!node || !node->has_gimple_body_p() || !gimple_in_ssa_p(DECL_STRUCT_FUNCTION(decl)))
        return false;
    function_scope scope(decl);
    return !is_uncopyable() && !(attribute_traits(decl) & IR_INDEPENDENT) &&
           !decl_has_attribute(decl, "optimize") && !decl_has_attribute(decl, "target");
}

/* The result and the parameters are the first locals. */
json_t *write_body(unit_writer &out, tree decl)
{
    function_scope scope(decl);
    out.values = {}, out.locals = {}, out.called = {}, out.named = {};
    out.locals(DECL_RESULT(decl));
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        out.locals(parameter);
    int size = 0;
    json_t *blocks = write_blocks(out, size), *values = write_values(out), *locals = write_locals(out);
    json_t *body = json_pack("{si si so so so so so}", "size", size, "cliques", cfun->last_clique, "calls",
                             write_set(out.called), "names", write_set(out.named), "locals", locals, "values",
                             values, "blocks", blocks);
    if (!std::exchange(out.failed, false))
        return body;
    json_decref(body);
    return nullptr;
}

bool is_entry(tree decl)
{
    return TREE_CODE(decl) == FUNCTION_DECL && TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl) &&
           !DECL_COMDAT(decl) && !MAIN_NAME_P(DECL_ASSEMBLER_NAME(decl));
}

/* In the order of their names, which nothing else in the unit affects. */
std::vector<tree> public_functions()
{
    std::vector<tree> found;
    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    if (is_entry(node->decl))
        found.push_back(node->decl);
    std::sort(found.begin(), found.end(),
              [](tree a, tree b) { return strcmp(linker_name(a), linker_name(b)) < 0; });
    return found;
}

void describe_function(tree decl, json_t *written)
{
    int attributes = 0;
    for (size_t i = 0; i < ARRAY_SIZE(kept_attributes); i++)
        attributes |= decl_has_attribute(decl, kept_attributes[i]) << i;
    cgraph_node *node = cgraph_node::get(decl);
    bool is_builtin = fndecl_built_in_p(decl) && DECL_EXTERNAL(decl);
    json_object_update_new(
        written,
        json_pack("{sb si si si sb sb si si}", "function", true, "flags", get_flags(decl, function_flags),
                  "attributes", attributes, "traits", attribute_traits(decl), "entry", is_entry(decl), "own",
                  node && node->definition && node->get_availability() > AVAIL_INTERPOSABLE, "builtin class",
                  is_builtin ? DECL_BUILT_IN_CLASS(decl) : NOT_BUILT_IN, "builtin",
                  is_builtin ? DECL_UNCHECKED_FUNCTION_CODE(decl) : 0));
}

json_t *describe_symbol(unit_writer &out, tree decl)
{
    if (!DECL_P(decl))
        return json_pack("{sb}", "trusted", true);
    bool is_system = DECL_IN_SYSTEM_HEADER(decl) || DECL_IS_UNDECLARED_BUILTIN(decl) ||
                     (DECL_ARTIFICIAL(decl) && DECL_EXTERNAL(decl) && !DECL_VIRTUAL_P(decl));
    json_t *written = json_pack(
        "{so? so si so sb sb si}", "symbol", TREE_PUBLIC(decl) ? json_string(linker_name(decl)) : nullptr,
        "name", write_name(decl), "type", write_type(out, TREE_TYPE(decl)), "at",
        is_system ? json_null() : write_location(out, DECL_SOURCE_LOCATION(decl)), "trusted",
        is_trusted_builtin(decl), "system", is_system, "flags", get_flags(decl, global_flags));
    if (TREE_CODE(decl) == FUNCTION_DECL)
        describe_function(decl, written);
    else
        json_object_set_new(written, "unaliased",
                            json_boolean(!DECL_WEAK(decl) && !(DECL_COMMON(decl) && TREE_PUBLIC(decl)) &&
                                         !decl_has_attribute(decl, "section")));
    return written;
}

/* Symbols that only an abandoned body mentioned are not described. */
void write_reachable(unit_writer &out, std::map<int, json_t *> &described, std::vector<int> pending)
{
    while (!pending.empty()) {
        int number = pending.back();
        pending.pop_back();
        if (described.count(number))
            continue;
        tree decl = out.symbols.keys[number];
        described[number] = describe_symbol(out, decl);
        json_t *body =
            !std::exchange(out.failed, false) && has_plain_body(decl) ? write_body(out, decl) : nullptr;
        if (!body)
            continue;
        json_object_set_new(described[number], "body", body);
        pending.insert(pending.end(), out.called.begin(), out.called.end());
        pending.insert(pending.end(), out.named.begin(), out.named.end());
    }
}

} // namespace

json_t *write_unit(unit_writer &out)
{
    std::vector<int> entries;
    for (tree decl : public_functions())
        entries.push_back(out.symbols(decl));
    std::map<int, json_t *> described;
    write_reachable(out, described, entries);
    json_t *symbols = json_array();
    for (size_t i = 0; i < out.symbols.keys.size(); i++) {
        auto found = described.find(static_cast<int>(i));
        json_array_append_new(symbols, found == described.end() ? json_null() : found->second);
    }
    return json_pack("{so so}", "types", out.types, "symbols", symbols);
}

} // namespace summaries
