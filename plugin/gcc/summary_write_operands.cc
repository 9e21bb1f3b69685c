/* Writes constants, memory references and addresses. */
#include "gcc/summary_writer.h"

#include "gcc/lifter.h"

namespace summaries
{
namespace
{

json_t *write_bytes(const unsigned char *bytes, size_t size)
{
    char *text = g_base64_encode(bytes, size);
    json_t *written = json_string(text);
    g_free(text);
    return written;
}

json_t *write_constant(unit_writer &out, tree constant)
{
    int type = write_type(out, TREE_TYPE(constant));
    if (cst_and_fits_in_hwi(constant) &&
        (TYPE_PRECISION(TREE_TYPE(constant)) <= 64 || tree_fits_shwi_p(constant)))
        return json_pack("[iiI]", INTEGER_CST, type, json_int_t{constant_or(constant, 0)});
    if (TREE_CODE(constant) == STRING_CST)
        return json_pack("[iio]", STRING_CST, type,
                         write_bytes(reinterpret_cast<const unsigned char *>(TREE_STRING_POINTER(constant)),
                                     TREE_STRING_LENGTH(constant)));
    unsigned char bytes[64] = {};
    int size = native_encode_expr(constant, bytes, sizeof bytes);
    return size ? json_pack("[iio]", REAL_CST, type, write_bytes(bytes, size)) : out.fail();
}

json_t *write_constructor(unit_writer &out, tree constructor)
{
    json_t *written = json_pack("[iibi]", CONSTRUCTOR, write_type(out, TREE_TYPE(constructor)),
                                TREE_CLOBBER_P(constructor), CLOBBER_KIND_BITS(constructor));
    out.failed |= CONSTRUCTOR_NELTS(constructor) > 0 && !VECTOR_TYPE_P(TREE_TYPE(constructor));
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(constructor) && !out.failed; i++)
        json_array_append_new(written, write_operand(out, CONSTRUCTOR_ELT(constructor, i)->value));
    return written;
}

json_t *write_symbol(unit_writer &out, tree decl, std::set<int> &uses)
{
    write_type(out, TREE_TYPE(decl));
    varpool_node *variable = VAR_P(decl) ? varpool_node::get(decl) : nullptr;
    out.failed |= VAR_P(decl) && (DECL_THREAD_LOCAL_P(decl) || DECL_HARD_REGISTER(decl));
    out.failed |= variable && (variable->alias || variable->has_aliases_p());
    out.failed |= lookup_attribute("weakref", DECL_ATTRIBUTES(decl)) != NULL_TREE;
    if (out.failed)
        return json_null();
    uses.insert(out.symbols(decl));
    return json_pack("[ii]", CODE_SYMBOL, out.symbols(decl));
}

json_t *write_declaration(unit_writer &out, tree decl)
{
    if (TREE_CODE(decl) == CONST_DECL && DECL_INITIAL(decl) && CONSTANT_CLASS_P(DECL_INITIAL(decl)))
        return json_pack("[io]", CONST_DECL, write_constant(out, DECL_INITIAL(decl)));
    if (auto_var_in_fn_p(decl, cfun->decl) && TREE_CODE(decl) != LABEL_DECL)
        return json_pack("[ii]", CODE_LOCAL, out.locals(decl));
    bool has_symbol = TREE_CODE(decl) == FUNCTION_DECL ||
                      (VAR_P(decl) && is_global_var(decl) && !DECL_IN_CONSTANT_POOL(decl));
    return has_symbol ? write_symbol(out, decl, out.named) : out.fail();
}

int alias_class(tree access)
{
    std::vector<tree> types = alias_types();
    alias_set_type set = get_alias_set(access);
    if (set != 0 && POINTER_TYPE_P(TREE_TYPE(access)) && set == get_alias_set(TREE_TYPE(access)))
        set = get_alias_set(ptr_type_node);
    for (size_t i = 0; i < types.size(); i++)
        if (set == get_alias_set(types[i]))
            return static_cast<int>(i);
    return 0;
}

json_t *write_dereference(unit_writer &out, tree base, json_t *address, int64_t offset, int aliases)
{
    bool is_indirect = TREE_CODE(base) == MEM_REF;
    tree type = TREE_TYPE(base);
    if (DECL_P(base) && DECL_ALIGN(base) < TYPE_ALIGN(type))
        type = build_aligned_type(type, DECL_ALIGN(base));
    return json_pack("[iioIiii]", MEM_REF, write_type(out, type), address, json_int_t{offset}, aliases,
                     is_indirect ? MR_DEPENDENCE_CLIQUE(base) : 0,
                     is_indirect ? MR_DEPENDENCE_BASE(base) : 0);
}

json_t *write_expression(unit_writer &out, tree expression, json_t *first)
{
    json_t *written =
        json_pack("[iio]", TREE_CODE(expression), write_type(out, TREE_TYPE(expression)), first);
    for (int i = 1; i < TREE_OPERAND_LENGTH(expression); i++) {
        tree operand = TREE_OPERAND(expression, i);
        bool is_field = operand && TREE_CODE(operand) == FIELD_DECL;
        json_array_append_new(written, is_field ? write_field(out, operand) : write_operand(out, operand));
    }
    return written;
}

json_t *write_copied_address(unit_writer &out, tree address);

/* An object that a pointer could reach is accessed through its address, with the same class of aliases. */
json_t *write_place(unit_writer &out, tree place, int aliases)
{
    out.failed |= TREE_THIS_VOLATILE(place) || storage_order_barrier_p(place);
    if (handled_component_p(place))
        return write_expression(out, place, write_place(out, TREE_OPERAND(place, 0), aliases));
    if (TREE_CODE(place) == MEM_REF) {
        tree address = TREE_OPERAND(place, 0);
        out.failed |= REF_REVERSE_STORAGE_ORDER(place);
        return write_dereference(out, place, write_copied_address(out, address),
                                 constant_or(TREE_OPERAND(place, 1), 0), aliases);
    }
    if (!DECL_P(place))
        return CONSTANT_CLASS_P(place) || TREE_CODE(place) == SSA_NAME ? write_operand(out, place)
                                                                       : out.fail();
    json_t *object = write_declaration(out, place);
    if (!TREE_ADDRESSABLE(place) && !is_global_var(place))
        return object;
    return write_dereference(out, place, json_pack("[io]", ADDR_EXPR, object), 0, aliases);
}

json_t *write_copied_address(unit_writer &out, tree address)
{
    if (TREE_CODE(address) != ADDR_EXPR)
        return write_operand(out, address);
    tree target = TREE_OPERAND(address, 0);
    return json_pack("[io]", ADDR_EXPR,
                     DECL_P(target) ? write_declaration(out, target) : write_place(out, target, 0));
}

/* A pointer to a literal may be kept and compared, so it has to lead to the unit's own, not to a copy. */
json_t *write_address(unit_writer &out, tree address)
{
    tree base = get_base_address(TREE_OPERAND(address, 0));
    if (!base || TREE_CODE(base) != STRING_CST)
        return write_copied_address(out, address);
    poly_int64 offset = 0;
    if (!get_addr_base_and_unit_offset(TREE_OPERAND(address, 0), &offset))
        return out.fail();
    out.named.insert(out.symbols(base));
    return json_pack("[iiI]", CODE_LITERAL_ADDRESS, out.symbols(base), json_int_t{offset.to_constant()});
}

} // namespace

bool is_trusted_builtin(tree decl)
{
    if (TREE_CODE(decl) != FUNCTION_DECL || !fndecl_built_in_p(decl) || !DECL_EXTERNAL(decl))
        return false;
    /* A program that is linked with a shared library need not be linked with that library's libm. */
    return !fndecl_built_in_p(decl, BUILT_IN_NORMAL) ||
           g_regex_match_simple("^__(builtin|atomic|sync)_", linker_name(decl), GRegexCompileFlags(),
                                GRegexMatchFlags()) ||
           (computes_with_reals(decl) && !flag_shlib);
}

json_t *write_operand(unit_writer &out, tree operand)
{
    if (!operand)
        return json_null();
    if (CONSTANT_CLASS_P(operand))
        return write_constant(out, operand);
    if (handled_component_p(operand) || is_in_memory(operand))
        return write_place(out, operand, is_in_memory(operand) ? alias_class(operand) : 0);
    switch (TREE_CODE(operand)) {
    case SSA_NAME:
        return json_pack("[ii]", SSA_NAME, out.values(operand));
    case ADDR_EXPR:
        return write_address(out, operand);
    case CONSTRUCTOR:
        return write_constructor(out, operand);
    case OBJ_TYPE_REF:
        return write_operand(out, OBJ_TYPE_REF_EXPR(operand));
    default:
        return COMPARISON_CLASS_P(operand)
                   ? write_expression(out, operand, write_operand(out, TREE_OPERAND(operand, 0)))
                   : out.fail();
    }
}

/* A builtin that returns no pointer keeps none, so a copy of a literal will do, and shows its text. */
json_t *write_argument(unit_writer &out, const gcall *call, tree argument)
{
    tree callee = gimple_call_fndecl(call), result = gimple_call_lhs(call);
    bool only_reads = callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
                      !(result && POINTER_TYPE_P(TREE_TYPE(result))) &&
                      DECL_FUNCTION_CODE(callee) != BUILT_IN_EXPECT;
    return only_reads ? write_copied_address(out, argument) : write_operand(out, argument);
}

json_t *write_callee(unit_writer &out, const gcall *call)
{
    tree decl = gimple_call_fndecl(call);
    if (!decl)
        return write_operand(out, gimple_call_fn(call));
    decl = resolve_function(decl);
    out.failed |= fndecl_built_in_p(decl, BUILT_IN_FRONTEND);
    return write_symbol(out, decl, out.called);
}

} // namespace summaries
