/* Rebuilds the functions that summary_write.cc describes, as local functions of this unit. Nothing calls
   them but one another, so GCC drops them once they have been cloned. */
#include "gcc/summary_reader.h"

#include "gcc/attributes.h"

extern "C" {
#include "summary/odds.h"
}

namespace summaries
{
namespace
{

tree declare_copy(unit_reader &in, int number)
{
    item written = in.symbol(number);
    tree name = written.member("name").identifier();
    tree symbol = clone_function_name_numbered(summary_linker_name(in.source, number), "par_copy");
    tree decl = build_decl(read_location(in, written.member("at")), FUNCTION_DECL, name ? name : symbol,
                           read_type(in, written.member("type")));
    SET_DECL_ASSEMBLER_NAME(decl, symbol);
    TREE_STATIC(decl) = TREE_USED(decl) = DECL_IGNORED_P(decl) = DECL_NO_INLINE_WARNING_P(decl) = 1;
    set_flags(decl, function_flags, written.member("flags").wide());
    attributes_add(decl, written.member("traits").number());
    for (size_t i = 0; i < ARRAY_SIZE(kept_attributes); i++)
        if (written.member("attributes").number() >> i & 1)
            decl_add_attribute(decl, kept_attributes[i]);
    cgraph_node::get_create(decl);
    return decl;
}

tree copy_of(unit_reader &in, int number)
{
    tree &decl = in.copies[number];
    if (!decl) {
        decl = declare_copy(in, number);
        in.pending_copies.push_back(number);
    }
    return decl;
}

void read_locals(unit_reader &in, item written, tree function)
{
    tree *parameters = &DECL_ARGUMENTS(function);
    in.locals.clear();
    for (size_t i = 0; i < written.size(); i++) {
        item local = written[i];
        tree decl = build_decl(DECL_SOURCE_LOCATION(function), static_cast<tree_code>(local[0].number()),
                               local[1].identifier(), read_type(in, local[2]));
        DECL_CONTEXT(decl) = function;
        TREE_USED(decl) = DECL_IGNORED_P(decl) = 1;
        if (VAR_P(decl))
            DECL_SEEN_IN_BIND_EXPR_P(decl) = 1;
        SET_DECL_ALIGN(decl, local[4].number());
        set_flags(decl, local_flags, local[5].wide());
        if (TREE_CODE(decl) == PARM_DECL) {
            DECL_ARG_TYPE(decl) = read_type(in, local[3]);
            *parameters = decl;
            parameters = &DECL_CHAIN(decl);
        }
        in.locals.push_back(decl);
    }
    DECL_RESULT(function) = in.locals[0];
}

void read_values(unit_reader &in, item written)
{
    in.values.clear();
    for (size_t i = 0; i < written.size(); i++) {
        int local = written[i][1].number();
        tree origin = local >= 0 ? in.locals[local] : read_type(in, written[i][0]);
        in.values.push_back(written[i][2].is_true() ? get_or_create_ssa_default_def(cfun, origin)
                                                    : make_ssa_name(origin));
    }
}

gimple *read_assignment(unit_reader &in, item written)
{
    tree operands[4] = {};
    for (size_t i = 3; i < written.size(); i++)
        operands[i - 3] = read_operand(in, written[i]);
    /* An operand's code may have changed, as when a variable became an access through its address. */
    auto code = static_cast<tree_code>(written[2].number());
    return get_gimple_rhs_class(code) == GIMPLE_SINGLE_RHS
               ? gimple_build_assign(operands[0], operands[1])
               : gimple_build_assign(operands[0], code, operands[1], operands[2], operands[3]);
}

tree read_callee(unit_reader &in, item callee)
{
    bool is_direct = callee[0].number() == CODE_SYMBOL;
    return is_direct && summary_binds_own_body(in.source, callee[1].number())
               ? copy_of(in, callee[1].number())
               : read_operand(in, callee);
}

gimple *read_call(unit_reader &in, item written)
{
    auto_vec<tree> arguments;
    for (size_t i = 6; i < written.size(); i++)
        arguments.safe_push(read_operand(in, written[i]));
    gcall *call =
        written[4].exists()
            ? gimple_build_call_vec(read_callee(in, written[4]), arguments)
            : gimple_build_call_internal_vec(static_cast<internal_fn>(written[3].number()), arguments);
    call->subcode |= written[2].number();
    gimple_call_set_lhs(call, read_operand(in, written[5]));
    tree callee = gimple_call_fndecl(call);
    if (written[4].exists() && !(callee && fndecl_built_in_p(callee)))
        gimple_call_set_fntype(call, read_type(in, written[3]));
    notice_special_calls(call);
    return call;
}

gimple *read_switch(unit_reader &in, item written, const std::vector<basic_block> &blocks)
{
    auto label = [&](item choice) {
        return build_case_label(read_operand(in, choice[1]), read_operand(in, choice[2]),
                                gimple_block_label(blocks[choice[0].number()]));
    };
    auto_vec<tree> labels;
    for (size_t i = 4; i < written.size(); i++)
        labels.safe_push(label(written[i]));
    return gimple_build_switch(read_operand(in, written[2]), label(written[3]), labels);
}

/* Only clean-ups are written, and one region can stand for them all. */
eh_region cleanup_region()
{
    return cfun->eh->region_tree ? cfun->eh->region_tree : gen_eh_region_cleanup(nullptr);
}

gimple *read_stmt(unit_reader &in, item written, const std::vector<basic_block> &blocks)
{
    switch (written[0].number()) {
    case GIMPLE_ASSIGN:
        return read_assignment(in, written);
    case GIMPLE_CALL:
        return read_call(in, written);
    case GIMPLE_COND:
        return gimple_build_cond(static_cast<tree_code>(written[2].number()), read_operand(in, written[3]),
                                 read_operand(in, written[4]), NULL_TREE, NULL_TREE);
    case GIMPLE_SWITCH:
        return read_switch(in, written, blocks);
    case GIMPLE_RETURN:
        return gimple_build_return(read_operand(in, written[2]));
    default:
        return gimple_build_resx(cleanup_region()->index);
    }
}

void add_landing_pad(edge thrown)
{
    tree label = gimple_block_label(thrown->dest);
    if (EH_LANDING_PAD_NR(label) == 0) {
        eh_landing_pad pad = gen_eh_landing_pad(cleanup_region());
        pad->post_landing_pad = label;
        EH_LANDING_PAD_NR(label) = pad->index;
    }
    add_stmt_to_eh_lp(gsi_stmt(gsi_last_bb(thrown->src)), EH_LANDING_PAD_NR(label));
}

void read_edge(unit_reader &in, item written, basic_block from, const std::vector<basic_block> &blocks,
               double odds)
{
    basic_block to = written[0].number() < 0 ? EXIT_BLOCK_PTR_FOR_FN(cfun) : blocks[written[0].number()];
    edge made = make_edge(from, to, written[1].number());
    int measured = static_cast<int>(REG_BR_PROB_BASE * odds);
    int chance = odds == 0                       ? written[2].number()
                 : made->flags & EDGE_TRUE_VALUE ? measured
                                                 : REG_BR_PROB_BASE - measured;
    if (chance >= 0)
        made->probability = profile_probability::from_reg_br_prob_base(chance).guessed();
    size_t next = 3;
    for (gphi_iterator at = gsi_start_phis(to); !gsi_end_p(at); gsi_next(&at))
        add_phi_arg(at.phi(), read_operand(in, written[next++]), made, UNKNOWN_LOCATION);
    if (made->flags & EDGE_EH)
        add_landing_pad(made);
}

/* `start` stands for the entry of the original. */
void read_blocks(unit_reader &in, item written, basic_block start, const double *odds)
{
    std::vector<basic_block> blocks = {start};
    for (size_t i = 1; i < written.size(); i++) {
        blocks.push_back(create_empty_bb(blocks.back()));
        add_bb_to_loop(blocks.back(), start->loop_father);
        for (size_t phi = 0; phi < written[i][0].size(); phi++)
            create_phi_node(read_operand(in, written[i][0][phi]), blocks.back());
    }
    for (size_t i = 0; i < written.size(); i++) {
        item stmts = written[i][1], edges = written[i][2];
        for (size_t next = 0; next < stmts.size(); next++) {
            gimple *stmt = read_stmt(in, stmts[next], blocks);
            gimple_set_location(stmt, read_location(in, stmts[next][1]));
            suppress_warning(stmt);
            gimple_stmt_iterator end = gsi_last_bb(blocks[i]);
            gsi_insert_after(&end, stmt, GSI_NEW_STMT);
        }
        for (size_t next = 0; next < edges.size(); next++)
            read_edge(in, edges[next], blocks[i], blocks, odds[i]);
    }
    gimple_stmt_iterator first = gsi_last_bb(start);
    gsi_insert_seq_after(&first, std::exchange(in.prologue, nullptr), GSI_NEW_STMT);
}

void read_body(unit_reader &in, int number, tree decl)
{
    item body = in.symbol(number).member("body");
    read_locals(in, body.member("locals"), decl);
    DECL_UNINLINABLE(decl) = decl_has_attribute(decl, "noinline");
    push_cfun(nullptr);
    basic_block start = init_lowered_empty_function(decl, true, profile_count::uninitialized());
    remove_edge(single_succ_edge(start));
    cfun->last_clique = body.member("cliques").number();
    for (tree local : in.locals)
        if (VAR_P(local))
            add_local_decl(cfun, local);
    read_values(in, body.member("values"));
    read_blocks(in, body.member("blocks"), start,
                odds_of_branches(in.source, number, body.member("blocks").size()));

    calculate_dominance_info(CDI_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
    fix_loop_structure(nullptr);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_node::add_new_function(decl, true);
    cgraph_node::get(decl)->force_output = false;
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

bool is_passed_alike(tree a, tree b)
{
    if (VOID_TYPE_P(a) || VOID_TYPE_P(b) || POINTER_TYPE_P(a) || POINTER_TYPE_P(b))
        return VOID_TYPE_P(a) == VOID_TYPE_P(b) && POINTER_TYPE_P(a) == POINTER_TYPE_P(b);
    if (AGGREGATE_TYPE_P(a) && AGGREGATE_TYPE_P(b))
        return int_size_in_bytes(a) == int_size_in_bytes(b);
    return useless_type_conversion_p(a, b);
}

/* Units may disagree about a function, as old C does. */
bool fits(tree declared, tree defined)
{
    tree a = TYPE_ARG_TYPES(declared), b = TYPE_ARG_TYPES(defined);
    while (a && b && is_passed_alike(TREE_VALUE(a), TREE_VALUE(b)))
        a = TREE_CHAIN(a), b = TREE_CHAIN(b);
    return !a && !b && is_passed_alike(TREE_TYPE(declared), TREE_TYPE(defined));
}

} // namespace

/* No code was ever moved across this call, and none may be now: fusing or folding could change a result's
   bits. So the summary's own calls, which may be inlined, go to another copy, unless it is a recursion. */
tree read_entry(unit_reader &in, int number)
{
    tree symbol = read_symbol(in, number);
    if (VAR_P(symbol) || fndecl_built_in_p(symbol) ||
        !fits(TREE_TYPE(symbol), read_type(in, in.symbol(number).member("type"))))
        return NULL_TREE;
    bool is_shared = summary_calls_itself(in.source, number);
    tree entry = is_shared ? copy_of(in, number) : declare_copy(in, number);
    for (const char *attribute : kept_attributes)
        decl_add_attribute(entry, attribute);
    if (!is_shared)
        read_body(in, number, entry);
    while (!in.pending_copies.empty()) {
        int next = in.pending_copies.back();
        in.pending_copies.pop_back();
        read_body(in, next, in.copies[next]);
    }
    return entry;
}

} // namespace summaries
