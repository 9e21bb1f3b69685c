/* Lowers the statements that a draft makes up. */
#include "gcc/lower_parts.h"

#include "gcc/summaries.h"

#include <memmodel.h>

namespace lower
{
namespace
{

const unsigned promised_alignment_bits = 8 * BITS_PER_UNIT;

const std::map<ir_op, tree_code> operators = {
    {IR_ADD, PLUS_EXPR},      {IR_SUB, MINUS_EXPR},     {IR_MUL, MULT_EXPR},   {IR_DIV, TRUNC_DIV_EXPR},
    {IR_MOD, TRUNC_MOD_EXPR}, {IR_NEGATE, NEGATE_EXPR}, {IR_ABS, ABS_EXPR},    {IR_MIN, MIN_EXPR},
    {IR_MAX, MAX_EXPR},       {IR_AND, BIT_AND_EXPR},   {IR_OR, BIT_IOR_EXPR}, {IR_XOR, BIT_XOR_EXPR},
    {IR_NOT, BIT_NOT_EXPR},   {IR_SHL, LSHIFT_EXPR},    {IR_SHR, RSHIFT_EXPR}};

tree operand_of(body &into, const draft_stmt *stmt, unsigned position)
{
    return position < stmt->operands.count ? lower_operand(into, stmt->operands.at[position]) : NULL_TREE;
}

void assign_result(body &into, const draft_stmt *stmt, tree value)
{
    tree result = assigned_value(into, stmt->result);
    append(into, quiet(gimple_build_assign(result, convert_to(into, TREE_TYPE(result), value))));
}

tree moved_pointer(body &into, ir_op op, tree pointer, tree bytes)
{
    bytes = convert_to(into, sizetype, bytes);
    if (op == IR_SUB)
        bytes = compute(into, NEGATE_EXPR, sizetype, bytes);
    return compute(into, POINTER_PLUS_EXPR, ptr_type_node, convert_to(into, ptr_type_node, pointer), bytes);
}

tree working_type(ir_op op, ir_type result)
{
    tree type = type_of(result);
    if (POINTER_TYPE_P(type))
        return pointer_sized_int_node;
    bool may_overflow = op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_NEGATE;
    if (INTEGRAL_TYPE_P(type) && may_overflow && result.wraps)
        return build_nonstandard_integer_type(TYPE_PRECISION(type), true);
    return type;
}

tree computed(body &into, const draft_stmt *stmt)
{
    tree a = operand_of(into, stmt, 0);
    tree b = operand_of(into, stmt, 1);
    if (stmt->op == IR_CONVERT)
        return a;
    if (stmt->result->type.kind == IR_POINTER && (stmt->op == IR_ADD || stmt->op == IR_SUB))
        return moved_pointer(into, stmt->op, a, b);
    tree type = working_type(stmt->op, stmt->result->type);
    tree_code code = stmt->op == IR_DIV && FLOAT_TYPE_P(type) ? RDIV_EXPR : operators.at(stmt->op);
    a = convert_to(into, type, a);
    return compute(into, code, type, a, b ? convert_to(into, type, b) : NULL_TREE);
}

tree any_memory(body &into, tree type, tree address, int64_t offset)
{
    tree aliases_all = build_pointer_type_for_mode(char_type_node, ptr_mode, true);
    type = TYPE_MAIN_VARIANT(type);
    if (TYPE_ALIGN(type) > promised_alignment_bits)
        type = build_aligned_type(type, promised_alignment_bits);
    return memory_at(into, type, address, build_int_cst(aliases_all, offset));
}

void load(body &into, const draft_stmt *stmt)
{
    tree result = assigned_value(into, stmt->result);
    tree memory = any_memory(into, TREE_TYPE(result), operand_of(into, stmt, 0), stmt->number);
    append(into, quiet(gimple_build_assign(result, memory)));
}

void store(body &into, const draft_stmt *stmt)
{
    tree value = operand_of(into, stmt, 1);
    tree memory = any_memory(into, TREE_TYPE(value), operand_of(into, stmt, 0), stmt->number);
    VEC_EACH(change, stmt->classes)
        classify(into, &memory, change.operand);
    append(into, quiet(gimple_build_assign(memory, value)));
}

void copy_bytes(body &into, const draft_stmt *stmt)
{
    tree bytes = build_array_type_nelts(unsigned_char_type_node, stmt->number);
    tree to = any_memory(into, bytes, operand_of(into, stmt, 0), 0);
    tree from = any_memory(into, bytes, operand_of(into, stmt, 1), 0);
    append(into, quiet(gimple_build_assign(to, from)));
}

tree call_atomic(body &into, built_in_function which, std::initializer_list<tree> given)
{
    tree decl = builtin_decl_explicit(which);
    tree types = TYPE_ARG_TYPES(TREE_TYPE(decl));
    auto_vec<tree> arguments;
    for (tree argument : given) {
        arguments.safe_push(convert_to(into, TREE_VALUE(types), argument));
        types = TREE_CHAIN(types);
    }
    gcall *call = gimple_build_call_vec(decl, arguments);
    gimple_call_set_lhs(call, new_variable(TREE_TYPE(TREE_TYPE(decl))));
    gimple_call_set_nothrow(call, true);
    append(into, quiet(call));
    return gimple_call_lhs(call);
}

void publish(body &into, const draft_stmt *stmt)
{
    call_atomic(into, BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_8,
                {operand_of(into, stmt, 0), null_pointer_node, operand_of(into, stmt, 1)});
}

tree acquired(body &into, const draft_stmt *stmt)
{
    return call_atomic(into, BUILT_IN_ATOMIC_LOAD_8,
                       {operand_of(into, stmt, 0), build_int_cst(integer_type_node, MEMMODEL_ACQUIRE)});
}

/* In a "fn spec", two characters describe the result and two each argument; X is one that is not used. */
tree keeping_nothing(tree function_type, const vec<tree> &arguments)
{
    std::string spec = ". ";
    for (tree argument : arguments)
        spec += POINTER_TYPE_P(TREE_TYPE(argument)) ? "X " : ". ";
    tree value = build_tree_list(NULL_TREE, build_string(static_cast<unsigned>(spec.size()), spec.c_str()));
    return build_type_attribute_variant(function_type,
                                        tree_cons(get_identifier("fn spec"), value, NULL_TREE));
}

void call(body &into, const draft_stmt *stmt)
{
    tree callee = lower_callee(into, stmt->callee);
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < stmt->operands.count; i++)
        arguments.safe_push(fit_argument(into, callee, i, operand_of(into, stmt, i)));
    tree type = prototype_of(callee);
    if (!type)
        type = type_for_call(stmt->result ? type_of(stmt->result->type) : void_type_node, arguments);
    if (stmt->traits & DRAFT_KEEPS_NOTHING)
        type = keeping_nothing(type, arguments);
    gcall *made = build_call(callee, type, arguments);
    gimple_call_set_nothrow(made, true);
    if (stmt->result && !gimple_call_noreturn_p(made))
        gimple_call_set_lhs(made, new_variable(TREE_TYPE(type)));
    append(into, quiet(made));
    if (gimple_call_lhs(made))
        assign_result(into, stmt, gimple_call_lhs(made));
    end_if_no_return(into, made);
    if (into.current && (stmt->traits & DRAFT_NO_RETURN))
        append_unreachable(into);
}

} // namespace

tree lower_callee(body &into, ir_operand callee)
{
    if (callee.kind == IR_FUNCTION)
        return callee.function->origin ? summaries_real_function(callee.function)
                                       : into.globals.at(callee.function);
    tree pointer = build_pointer_type(build_function_type(void_type_node, NULL_TREE));
    return compute(into, NOP_EXPR, pointer, convert_to(into, ptr_type_node, lower_operand(into, callee)));
}

tree prototype_of(tree callee)
{
    return TREE_CODE(callee) == FUNCTION_DECL && prototype_p(TREE_TYPE(callee)) ? TREE_TYPE(callee)
                                                                                : NULL_TREE;
}

/* A variadic call passes its named arguments as a plain one does, so it suits either kind of callee. */
tree type_for_call(tree result, const vec<tree> &arguments)
{
    std::vector<tree> types;
    for (tree argument : arguments)
        types.push_back(TYPE_MAIN_VARIANT(TREE_TYPE(argument)));
    return build_varargs_function_type_array(result, static_cast<int>(types.size()), types.data());
}

gcall *build_call(tree callee, tree type, const vec<tree> &arguments)
{
    gcall *made = gimple_build_call_vec(callee, arguments);
    gimple_call_set_fntype(made, type);
    return made;
}

/* A local callee relies on its callers to promote narrow arguments. */
tree fit_argument(body &into, tree callee, unsigned position, tree argument)
{
    tree given = TREE_TYPE(argument);
    if (TREE_CODE(callee) != FUNCTION_DECL || !(INTEGRAL_TYPE_P(given) || POINTER_TYPE_P(given)))
        return argument;
    tree parameter = chain_index(static_cast<int>(position), DECL_ARGUMENTS(callee));
    if (!parameter)
        return argument;
    return convert_to(into, DECL_ARG_TYPE(parameter), convert_to(into, TREE_TYPE(parameter), argument));
}

void end_if_no_return(body &into, gcall *call)
{
    if (!gimple_call_noreturn_p(call))
        return;
    gimple_call_set_ctrl_altering(call, true);
    into.current = nullptr;
}

void append_unreachable(body &into)
{
    gcall *call = gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0);
    append(into, quiet(call));
    end_if_no_return(into, call);
}

void lower_stmt(body &into, const draft_stmt *stmt)
{
    switch (stmt->kind) {
    case DRAFT_COPY:
        return lower_copy(into, stmt);
    case DRAFT_COMPUTE:
        return assign_result(into, stmt, computed(into, stmt));
    case DRAFT_LOAD:
        return load(into, stmt);
    case DRAFT_STORE:
        return store(into, stmt);
    case DRAFT_COPY_BYTES:
        return copy_bytes(into, stmt);
    case DRAFT_PUBLISH:
        return publish(into, stmt);
    case DRAFT_ACQUIRE:
        return assign_result(into, stmt, acquired(into, stmt));
    case DRAFT_CALL:
        return call(into, stmt);
    }
}

} // namespace lower
