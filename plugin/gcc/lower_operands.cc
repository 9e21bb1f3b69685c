/* Finds what a draft's operands, and those of the statements that it copies, mean in the function at hand.

   Variably modified types are not remapped: GIMPLE has already made their sizes explicit operands. */
#include "gcc/lower_parts.h"

namespace lower
{
namespace
{

const unsigned scalar_alignment_bits = 16 * BITS_PER_UNIT;

/* It may be read where nothing has assigned it, which is no fault of the user's. */
tree never_warned(tree decl)
{
    suppress_warning(decl);
    return decl;
}

tree new_object(tree type, const char *name, unsigned alignment)
{
    tree object = create_tmp_var_raw(type, name);
    gimple_add_tmp_var(object);
    DECL_SOURCE_LOCATION(object) = UNKNOWN_LOCATION;
    SET_DECL_ALIGN(object, std::max(alignment, DECL_ALIGN(object)));
    return never_warned(object);
}

bool is_source_local(const body &into, tree node)
{
    return !into.is_edit() && into.drafted->source && auto_var_in_fn_p(node, tree_of(*into.drafted->source));
}

tree own_copy(body &into, tree local)
{
    tree &copy = into.locals[local];
    if (!copy) {
        copy = new_object(TYPE_MAIN_VARIANT(TREE_TYPE(local)), nullptr, DECL_ALIGN(local));
        TREE_TYPE(copy) = TREE_TYPE(local);
        DECL_USER_ALIGN(copy) = DECL_USER_ALIGN(local);
        TREE_ADDRESSABLE(copy) = TREE_ADDRESSABLE(local);
        TREE_THIS_VOLATILE(copy) = TREE_THIS_VOLATILE(local);
        TREE_SIDE_EFFECTS(copy) = TREE_SIDE_EFFECTS(local);
        DECL_NOT_GIMPLE_REG_P(copy) = !is_gimple_reg(local) && is_gimple_reg_type(TREE_TYPE(local));
    }
    return copy;
}

tree draft_object(body &into, const ir_object *object)
{
    tree &local = into.locals[object];
    if (!local) {
        tree bytes = build_index_type(size_int(std::max<int64_t>(object->size, 1) - 1));
        local = new_object(build_array_type(unsigned_char_type_node, bytes, true), object->name,
                           scalar_alignment_bits);
    }
    return local;
}

/* A clone's parameters, static chain and result slot are variables in their own right. */
const void *variable_key(const body &into, tree name)
{
    tree incoming = into.drafted->kind == DRAFT_CLONE ? incoming_decl(name) : NULL_TREE;
    return incoming ? incoming : name;
}

tree read_name(body &into, tree name)
{
    return into.is_edit() ? name : assigned_name(into, name);
}

tree read_value(body &into, const ir_value *value)
{
    return value->origin ? read_name(into, tree_of(*value)) : assigned_value(into, value);
}

tree local_address(body &into, const ir_object *object, int64_t offset)
{
    if (!object->origin)
        return address_within(draft_object(into, object), offset);
    tree local = tree_of(*object);
    auto shared = into.shared.find(local);
    if (shared == into.shared.end())
        return address_within(into.is_edit() ? local : own_copy(into, local), offset);
    tree start = convert_to(into, ptr_type_node, read_value(into, shared->second));
    return compute(into, POINTER_PLUS_EXPR, ptr_type_node, start, size_int(offset));
}

tree copy_local(body &into, tree local)
{
    auto shared = into.shared.find(local);
    if (shared == into.shared.end())
        return own_copy(into, local);
    return object_at(into, local, read_value(into, shared->second));
}

tree copy_constructor(body &into, tree original)
{
    tree copy = copy_node(original);
    CONSTRUCTOR_ELTS(copy) = vec_safe_copy(CONSTRUCTOR_ELTS(original));
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(copy); i++)
        CONSTRUCTOR_ELT(copy, i)->value = copy_operand(into, CONSTRUCTOR_ELT(copy, i)->value);
    return copy;
}

tree copy_expression(body &into, tree original)
{
    tree copy = copy_node(original);
    for (int i = 0; i < TREE_OPERAND_LENGTH(copy); i++)
        TREE_OPERAND(copy, i) = copy_operand(into, TREE_OPERAND(copy, i));
    /* The source's scopes are not ours, and any warning is given at the original. */
    SET_EXPR_LOCATION(copy, UNKNOWN_LOCATION);
    never_warned(copy);
    if (TREE_CODE(copy) == MEM_REF)
        MR_DEPENDENCE_CLIQUE(copy) = copy_clique(into, MR_DEPENDENCE_CLIQUE(copy));
    if (TREE_CODE(copy) != ADDR_EXPR)
        return copy;
    recompute_tree_invariant_for_addr_expr(copy);
    return is_gimple_min_invariant(copy) ? copy : compute(into, ADDR_EXPR, TREE_TYPE(copy), copy);
}

} // namespace

tree incoming_decl(tree name)
{
    tree decl = SSA_NAME_VAR(name);
    return decl && SSA_NAME_IS_DEFAULT_DEF(name) && !VAR_P(decl) ? decl : NULL_TREE;
}

tree new_variable(tree type)
{
    return new_object(TYPE_MAIN_VARIANT(type), nullptr, 0);
}

gimple *quiet(gimple *stmt)
{
    stmt->no_warning = 1;
    gimple_set_block(stmt, DECL_INITIAL(cfun->decl));
    return stmt;
}

void append(body &into, gimple *stmt)
{
    gimple_stmt_iterator end = gsi_last_bb(into.current);
    gsi_insert_after(&end, stmt, GSI_NEW_STMT);
}

tree compute(body &into, tree_code code, tree type, tree a, tree b)
{
    tree result = new_variable(type);
    append(into, quiet(gimple_build_assign(result, code, a, b)));
    return result;
}

tree convert_to(body &into, tree type, tree value)
{
    tree from = TREE_TYPE(value);
    if (useless_type_conversion_p(type, from))
        return value;
    if (TREE_CODE(value) == INTEGER_CST && (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)))
        return wide_int_to_tree(type, wi::to_widest(value));
    if (POINTER_TYPE_P(type) != POINTER_TYPE_P(from) && TYPE_PRECISION(type) != TYPE_PRECISION(from))
        return convert_to(into, type, convert_to(into, pointer_sized_int_node, value));
    tree_code code = NOP_EXPR;
    if (SCALAR_FLOAT_TYPE_P(type) != SCALAR_FLOAT_TYPE_P(from))
        code = SCALAR_FLOAT_TYPE_P(type) ? FLOAT_EXPR : FIX_TRUNC_EXPR;
    return compute(into, code, type, value);
}

tree memory_at(body &into, tree type, tree address, tree offset)
{
    if (!POINTER_TYPE_P(TREE_TYPE(address)))
        address = convert_to(into, ptr_type_node, address);
    if (!is_gimple_mem_ref_addr(address))
        address = compute(into, TREE_CODE(address), TREE_TYPE(address), address);
    return build2(MEM_REF, type, address, offset);
}

tree object_at(body &into, tree object, tree address)
{
    tree type = TREE_TYPE(object);
    if (DECL_P(object) && DECL_ALIGN(object) < TYPE_ALIGN(type))
        type = build_aligned_type(type, DECL_ALIGN(object));
    tree memory = memory_at(into, type, address, build_int_cst(reference_alias_ptr_type(object), 0));
    TREE_THIS_VOLATILE(memory) = TREE_THIS_VOLATILE(object);
    TREE_SIDE_EFFECTS(memory) = TREE_SIDE_EFFECTS(object);
    return memory;
}

tree assigned_name(body &into, tree name)
{
    tree &variable = into.locals[variable_key(into, name)];
    if (!variable)
        variable = new_variable(TREE_TYPE(name));
    return variable;
}

tree assigned_value(body &into, const ir_value *value)
{
    if (value->origin)
        return assigned_name(into, tree_of(*value));
    tree &variable = into.locals[value];
    if (!variable)
        variable = new_variable(type_of(value->type));
    return variable;
}

tree lower_operand(body &into, ir_operand operand)
{
    switch (operand.kind) {
    case IR_VALUE:
        return read_value(into, operand.value);
    case IR_INT:
        return operand.type.is_signed ? build_int_cst(type_of(operand.type), operand.number)
                                      : build_int_cstu(type_of(operand.type), operand.number);
    case IR_ADDRESS:
        if (operand.object->storage == IR_LOCAL)
            return local_address(into, operand.object, operand.number);
        return global_address(into.globals, operand);
    case IR_FUNCTION:
        return global_address(into.globals, operand);
    case IR_CONSTANT:
        return copy_operand(into, tree_of(operand));
    case IR_MEMORY:
        return copy_operand(into, tree_of(*operand.ref));
    default:
        gcc_unreachable();
    }
}

tree copy_operand(body &into, tree original)
{
    if (!original)
        return NULL_TREE;
    switch (TREE_CODE(original)) {
    case SSA_NAME:
        return read_name(into, original);
    case CONSTRUCTOR:
        return copy_constructor(into, original);
    case TREE_LIST:
        return build_tree_list(TREE_PURPOSE(original), copy_operand(into, TREE_VALUE(original)));
    default:
        if (is_source_local(into, original))
            return copy_local(into, original);
        return EXPR_P(original) ? copy_expression(into, original) : original;
    }
}

/* Clique 1 is what a function's own restrict parameters promise, and GCC derives it afresh. Elsewhere it
   needs a number of its own. The others last for one inlined call, so a copy must not share them. */
unsigned copy_clique(body &into, unsigned clique)
{
    if (clique == 0 || (clique == 1 && into.is_edit()))
        return clique;
    unsigned &copy = into.cliques[clique];
    if (!copy)
        copy = new_clique();
    return copy;
}

unsigned new_clique()
{
    if (cfun->last_clique == USHRT_MAX)
        return 0;
    cfun->last_clique = std::max<unsigned short>(cfun->last_clique, 1) + 1;
    return cfun->last_clique;
}

} // namespace lower
