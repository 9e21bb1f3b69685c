/* Copies the user's statements, with the changes that a draft asks for. */
#include "gcc/lower_parts.h"

namespace lower
{
namespace
{

/* Displacements are multiples of this. */
const unsigned kept_alignment_bits = 64 * BITS_PER_UNIT;

/* The sum is taken in integers. A pointer sum would tell GCC that it stays within the original object; this
   one may point wherever either term does, and is as regular in a loop as the original address. */
tree displaced_address(body &into, tree address, tree bytes)
{
    tree start = convert_to(into, pointer_sized_int_node, address);
    bytes = convert_to(into, pointer_sized_int_node, bytes);
    return convert_to(into, ptr_type_node, compute(into, PLUS_EXPR, pointer_sized_int_node, start, bytes));
}

tree *base_of(tree *access)
{
    while (handled_component_p(*access) || TREE_CODE(*access) == WITH_SIZE_EXPR)
        access = &TREE_OPERAND(*access, 0);
    return access;
}

/* Only the base moves, so the path to a bit-field or an element stays. */
void displace_base(body &into, tree *access, tree bytes)
{
    tree *base = base_of(access);
    if (TREE_CODE(*base) != MEM_REF)
        *base = object_at(into, *base, address_within(*base, 0));
    TREE_OPERAND(*base, 0) = displaced_address(into, TREE_OPERAND(*base, 0), bytes);
    TREE_THIS_NOTRAP(*base) = 0;
    if (TYPE_ALIGN(TREE_TYPE(*base)) > kept_alignment_bits)
        TREE_TYPE(*base) = build_aligned_type(TREE_TYPE(*base), kept_alignment_bits);
}

tree *operand_at(gimple *stmt, int position)
{
    if (position == DRAFT_DEST)
        return gimple_op_ptr(stmt, 0);
    return is_gimple_call(stmt) ? gimple_call_arg_ptr(stmt, position) : gimple_op_ptr(stmt, position + 1);
}

void displace(body &into, const draft_stmt *stmt, gimple *copy, draft_change change)
{
    tree *operand = operand_at(copy, change.position);
    tree bytes = lower_operand(into, change.operand);
    if (stmt->original->op == IR_ADDRESS_OF)
        *operand = convert_to(into, TREE_TYPE(*operand), displaced_address(into, *operand, bytes));
    else
        displace_base(into, operand, bytes);
}

void replace(body &into, gimple *copy, draft_change change)
{
    tree *operand = operand_at(copy, change.position);
    tree given = lower_operand(into, change.operand);
    bool converts = INTEGRAL_TYPE_P(TREE_TYPE(*operand)) || POINTER_TYPE_P(TREE_TYPE(*operand));
    *operand = converts ? convert_to(into, TREE_TYPE(*operand), given) : given;
}

/* The old type's qualifiers and attributes are promises about the old callee, so they are left behind. */
tree redirected_type(const gcall *old, tree callee, const vec<tree> &arguments)
{
    tree result = gimple_call_return_type(old);
    tree prototype = prototype_of(callee);
    if (prototype && (!gimple_call_lhs(old) || useless_type_conversion_p(result, TREE_TYPE(prototype))))
        return prototype;
    if (arguments.length() == gimple_call_num_args(old))
        return build_function_type(result, TYPE_ARG_TYPES(gimple_call_fntype(old)));
    return type_for_call(result, arguments);
}

gcall *redirect(body &into, const draft_stmt *stmt, gcall *old)
{
    tree callee = gimple_call_fndecl(old) ? gimple_call_fndecl(old) : gimple_call_fn(old);
    if (stmt->callee.kind != IR_NONE)
        callee = lower_callee(into, stmt->callee);
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(old); i++)
        arguments.safe_push(gimple_call_arg(old, i));
    VEC_EACH(added, stmt->operands)
        arguments.safe_push(fit_argument(into, callee, arguments.length(), lower_operand(into, added)));
    gcall *call = build_call(callee, redirected_type(old, callee, arguments), arguments);
    gimple_call_set_return_slot_opt(call, gimple_call_return_slot_opt_p(old));
    if (!gimple_call_noreturn_p(call))
        gimple_call_set_lhs(call, gimple_call_lhs(old));
    if (TREE_CODE(callee) != FUNCTION_DECL || DECL_STATIC_CHAIN(callee))
        gimple_call_set_chain(call, gimple_call_chain(old));
    return call;
}

/* Sends the copy's exceptions where the original's go. */
void catch_like(body &into, gimple *copy, gimple *original)
{
    int landing_pad = lookup_stmt_eh_lp(original);
    if (landing_pad == 0 || !stmt_could_throw_p(cfun, copy))
        return;
    add_stmt_to_eh_lp(copy, landing_pad);
    basic_block thrower = gimple_bb(copy);
    for (edge old : *gimple_bb(original)->succs) {
        if (landing_pad < 0 || !(old->flags & EDGE_EH))
            continue;
        edge thrown = make_edge(thrower, old->dest, old->flags);
        thrown->probability = old->probability;
        for (gphi_iterator at = gsi_start_phis(old->dest); !gsi_end_p(at); gsi_next(&at))
            add_phi_arg(at.phi(), unshare_expr(PHI_ARG_DEF_FROM_EDGE(at.phi(), old)), thrown,
                        UNKNOWN_LOCATION);
        if (into.current) {
            into.current = new_block(thrower);
            connect(thrower, into.current)->probability = thrown->probability.invert();
        }
    }
}

void prepare_call(body &into, gcall *call, gimple *original)
{
    gimple_call_reset_alias_info(call);
    gimple_call_set_tail(call, false);
    gimple_call_set_ctrl_altering(call, false);
    if (!into.is_edit() || !stmt_could_throw_p(cfun, original))
        gimple_call_set_nothrow(call, true);
    notice_special_calls(call);
}

/* Only the owner of an object may declare it dead. */
bool clobbers_borrowed(const body &into, const draft_stmt *stmt)
{
    gimple *original = gimple_of(stmt->original);
    return gimple_clobber_p(original) && (stmt->displacements.count > 0 ||
                                          into.shared.count(get_base_address(gimple_assign_lhs(original))));
}

void assign_variable(body &into, tree *output, tree original)
{
    if (original && TREE_CODE(original) == SSA_NAME)
        *output = assigned_name(into, original);
}

} // namespace

void classify(body &into, tree *access, ir_operand alias_class)
{
    tree *base = base_of(access);
    /* GCC tells named objects apart by itself, but not from pointers. */
    if (VAR_P(*base) && is_global_var(*base) && !DECL_HARD_REGISTER(*base))
        *base = object_at(into, *base, build_fold_addr_expr(*base));
    if (TREE_CODE(*base) != MEM_REF || MR_DEPENDENCE_CLIQUE(*base) != 0)
        return;
    if (into.classes_clique == 0)
        into.classes_clique = new_clique();
    MR_DEPENDENCE_CLIQUE(*base) = into.classes_clique;
    MR_DEPENDENCE_BASE(*base) = alias_class.number;
}

gimple *copy_stmt(body &into, gimple *original)
{
    gimple *copy = gimple_copy(original);
    for (unsigned i = 0; i < gimple_num_ops(copy); i++)
        gimple_set_op(copy, i, copy_operand(into, gimple_op(original, i)));
    if (gimple_has_mem_ops(copy)) {
        gimple_set_vuse(copy, NULL_TREE);
        gimple_set_vdef(copy, NULL_TREE);
    }
    if (gimple_get_lhs(original))
        assign_variable(into, gimple_op_ptr(copy, 0), gimple_get_lhs(original));
    if (gasm *assembly = dyn_cast<gasm *>(copy))
        for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++) {
            tree *output = &TREE_VALUE(gimple_asm_output_op(assembly, i));
            assign_variable(into, output, *output);
        }
    return copy;
}

void append_copy(body &into, gimple *copy, const gimple *original)
{
    copy->location = gimple_location(original);
    if (into.is_edit())
        copy->no_warning = 1;
    else
        quiet(copy);
    append(into, copy);
}

void lower_copy(body &into, const draft_stmt *stmt)
{
    gimple *original = gimple_of(stmt->original);
    if (clobbers_borrowed(into, stmt))
        return;
    gimple *copy = copy_stmt(into, original);
    VEC_EACH(change, stmt->classes)
        classify(into, operand_at(copy, change.position), change.operand);
    VEC_EACH(change, stmt->displacements)
        displace(into, stmt, copy, change);
    VEC_EACH(change, stmt->replacements)
        replace(into, copy, change);
    if (stmt->callee.kind != IR_NONE || stmt->operands.count > 0)
        copy = redirect(into, stmt, as_a<gcall *>(copy));
    gcall *call = dyn_cast<gcall *>(copy);
    if (call)
        prepare_call(into, call, original);
    append_copy(into, copy, original);
    if (call)
        end_if_no_return(into, call);
    if (into.is_edit())
        catch_like(into, copy, original);
}

} // namespace lower
