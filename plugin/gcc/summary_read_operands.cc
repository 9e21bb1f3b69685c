/* Rebuilds the operands that summary_write_operands.cc describes, and the symbols that they name. */
#include "gcc/summary_reader.h"

#include "gcc/attributes.h"
#include "gcc/lifter.h"

namespace summaries
{
namespace
{

tree declared_already(tree name)
{
    symtab_node *node = symtab_node::get_for_asmname(name);
    return node ? node->decl : NULL_TREE;
}

/* Weak, so that the link succeeds wherever it would have without us. */
tree declare_weakly(location_t where, tree name, tree symbol, tree type)
{
    tree decl =
        build_decl(where, FUNC_OR_METHOD_TYPE_P(type) ? FUNCTION_DECL : VAR_DECL, name ? name : symbol, type);
    SET_DECL_ASSEMBLER_NAME(decl, symbol);
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_IGNORED_P(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
    TREE_USED(decl) = TREE_ADDRESSABLE(decl) = 1;
    suppress_warning(decl);
    declare_weak(decl);
    symtab_node::get_create(decl);
    return decl;
}

/* GCC's own declaration of it, unless that has another name here. */
tree read_builtin(item written)
{
    int code = written.member("builtin").number();
    switch (written.member("builtin class").number()) {
    case BUILT_IN_MD:
        return targetm.builtin_decl(code, true);
    case BUILT_IN_NORMAL: {
        tree decl = builtin_decl_explicit(static_cast<built_in_function>(code));
        bool is_same = decl && get_identifier(linker_name(decl)) == written.member("symbol").identifier();
        return written.member("trusted").is_true() || (is_same && !computes_with_reals(decl)) ? decl
                                                                                              : NULL_TREE;
    }
    default:
        return NULL_TREE;
    }
}

tree declare_symbol(unit_reader &in, int number)
{
    item written = in.symbol(number);
    tree symbol = get_identifier(summary_linker_name(in.source, number));
    if (tree known = declared_already(symbol))
        return known;
    if (tree builtin = read_builtin(written))
        return builtin;
    location_t where =
        written.member("system").is_true() ? BUILTINS_LOCATION : read_location(in, written.member("at"));
    tree decl = declare_weakly(where, written.member("name").identifier(), symbol,
                               read_type(in, written.member("type")));
    set_flags(decl, VAR_P(decl) ? global_flags : function_flags, written.member("flags").wide());
    if (!VAR_P(decl))
        attributes_add(decl, written.member("traits").number());
    return decl;
}

std::string read_bytes(item written)
{
    gsize size = 0;
    guchar *bytes = g_base64_decode(json_string_value(written.json), &size);
    std::string decoded(reinterpret_cast<const char *>(bytes), size);
    g_free(bytes);
    return decoded;
}

tree read_string(tree type, const std::string &bytes)
{
    tree string = build_string(bytes.size(), bytes.data());
    TREE_TYPE(string) = type;
    TREE_READONLY(string) = TREE_STATIC(string) = 1;
    return string;
}

tree read_number(tree type, const std::string &bytes)
{
    return native_interpret_expr(type, reinterpret_cast<const unsigned char *>(bytes.data()),
                                 static_cast<int>(bytes.size()));
}

tree read_named_constant(tree value)
{
    tree decl = build_decl(UNKNOWN_LOCATION, CONST_DECL, create_tmp_var_name("C"), TREE_TYPE(value));
    DECL_INITIAL(decl) = value;
    TREE_STATIC(decl) = TREE_READONLY(decl) = DECL_ARTIFICIAL(decl) = 1;
    return decl;
}

tree read_constructor(unit_reader &in, item written)
{
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (size_t i = 4; i < written.size(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, read_operand(in, written[i]));
    tree constructor = build_constructor(read_type(in, written[1]), elements);
    TREE_THIS_VOLATILE(constructor) = written[2].is_true();
    CLOBBER_KIND_BITS(constructor) = written[3].number();
    return constructor;
}

tree address_of(tree target)
{
    if (DECL_P(target) && TREE_CODE(target) != CONST_DECL)
        TREE_ADDRESSABLE(target) = 1;
    return build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(target)), target);
}

tree read_dereference(unit_reader &in, item written)
{
    tree aliases = build_pointer_type(alias_types()[written[4].number()]);
    tree address = read_operand(in, written[2]);
    tree access =
        build2(MEM_REF, read_type(in, written[1]), address, build_int_cst(aliases, written[3].wide()));
    MR_DEPENDENCE_CLIQUE(access) = written[5].number();
    MR_DEPENDENCE_BASE(access) = written[6].number();
    return access;
}

tree compute_first(unit_reader &in, tree value)
{
    tree name = make_ssa_name(ptr_type_node);
    gimple_seq_add_stmt(&in.prologue, gimple_build_assign(name, value));
    return name;
}

tree read_literal_address(unit_reader &in, item written)
{
    tree slot =
        build_int_cst(build_pointer_type(ptr_type_node), summary_slot_offset(written[1].number(), false));
    tree start =
        compute_first(in, build2(MEM_REF, ptr_type_node, address_of(declare_table(in.source)), slot));
    return compute_first(in, build2(POINTER_PLUS_EXPR, ptr_type_node, start, size_int(written[2].wide())));
}

tree read_expression(unit_reader &in, item written)
{
    tree expression = make_node(static_cast<tree_code>(written[0].number()));
    TREE_TYPE(expression) = read_type(in, written[1]);
    for (int i = 0; i < TREE_OPERAND_LENGTH(expression); i++) {
        bool is_field = TREE_CODE(expression) == COMPONENT_REF && i == 1;
        TREE_OPERAND(expression, i) = (is_field ? read_field : read_operand)(in, written[i + 2]);
    }
    return expression;
}

} // namespace

location_t read_location(const unit_reader &in, item place)
{
    if (!place.exists())
        return UNKNOWN_LOCATION;
    const char *file = IDENTIFIER_POINTER(item{in.source->files}[place[0].number()].identifier());
    linemap_add(line_table, LC_ENTER, false, ggc_strdup(file), place[1].number());
    linemap_line_start(line_table, place[1].number(), place[2].number() + 1);
    location_t where = linemap_position_for_column(line_table, place[2].number());
    linemap_add(line_table, LC_LEAVE, false, nullptr, 0);
    return where;
}

tree declare_table(const summary *source)
{
    tree symbol = get_identifier(source->table), table = declared_already(symbol);
    if (!table)
        table = declare_weakly(BUILTINS_LOCATION, symbol, symbol, build_array_type(ptr_type_node, NULL_TREE));
    TREE_READONLY(table) = DECL_ARTIFICIAL(table) = 1;
    return table;
}

tree read_symbol(unit_reader &in, int number)
{
    tree &decl = in.symbols[number];
    if (!decl)
        decl = declare_symbol(in, number);
    return decl;
}

tree read_operand(unit_reader &in, item operand)
{
    if (!operand.exists())
        return NULL_TREE;
    switch (operand[0].number()) {
    case SSA_NAME:
        return in.values[operand[1].number()];
    case CODE_LOCAL:
        return in.locals[operand[1].number()];
    case CODE_SYMBOL:
        return read_symbol(in, operand[1].number());
    case CODE_LITERAL_ADDRESS:
        return read_literal_address(in, operand);
    case INTEGER_CST:
        return build_int_cst(read_type(in, operand[1]), operand[2].wide());
    case REAL_CST:
        return read_number(read_type(in, operand[1]), read_bytes(operand[2]));
    case STRING_CST:
        return read_string(read_type(in, operand[1]), read_bytes(operand[2]));
    case CONST_DECL:
        return read_named_constant(read_operand(in, operand[1]));
    case CONSTRUCTOR:
        return read_constructor(in, operand);
    case ADDR_EXPR:
        return address_of(read_operand(in, operand[1]));
    case MEM_REF:
        return read_dereference(in, operand);
    default:
        return read_expression(in, operand);
    }
}

} // namespace summaries
