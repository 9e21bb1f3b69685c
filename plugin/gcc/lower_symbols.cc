/* Declares the functions of a draft, and defines its data. */
#include "gcc/lower_parts.h"

#include "gcc/summaries.h"

namespace lower
{
namespace
{

const unsigned cache_line_bits = 64 * BITS_PER_UNIT;

/* These say how to compile any code of the source, and these whether to inline the whole of it. */
const char *const code_attributes[] = {
    "target",        "optimize",      "no_sanitize", "no_sanitize_coverage", "no_stack_protector",
    "stack_protect", "no_split_stack"};
const char *const inlining_attributes[] = {"noinline", "noclone", "noipa", "no_icf", "flatten"};

void add_attribute(tree decl, const char *name, tree arguments = NULL_TREE)
{
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), arguments, DECL_ATTRIBUTES(decl));
}

template <size_t Count> void inherit_attributes(tree decl, tree source, const char *const (&names)[Count])
{
    for (const char *name : names)
        if (tree found = lookup_attribute(name, DECL_ATTRIBUTES(source)))
            add_attribute(decl, name, TREE_VALUE(found));
}

tree artificial(tree decl)
{
    DECL_ARTIFICIAL(decl) = 1;
    DECL_IGNORED_P(decl) = 1;
    TREE_USED(decl) = 1;
    return decl;
}

tree copy_for_clone(tree decl)
{
    tree copy = artificial(copy_node(decl));
    DECL_ABSTRACT_ORIGIN(copy) = NULL_TREE;
    DECL_LANG_SPECIFIC(copy) = nullptr;
    SET_DECL_RTL(copy, nullptr);
    return copy;
}

std::vector<tree> declare_parameters(const draft_function *drafted, tree cloned)
{
    std::vector<tree> parameters;
    if (cloned)
        for (tree old = DECL_ARGUMENTS(cloned); old; old = DECL_CHAIN(old))
            parameters.push_back(copy_for_clone(old));
    VEC_EACH(added, drafted->parameters) {
        tree type = type_of(added->type);
        parameters.push_back(artificial(build_decl(UNKNOWN_LOCATION, PARM_DECL, NULL_TREE, type)));
        DECL_ARG_TYPE(parameters.back()) = type;
    }
    return parameters;
}

void give_signature(tree decl, const draft_function *drafted, tree cloned)
{
    tree returned = cloned ? TREE_TYPE(TREE_TYPE(cloned)) : type_of(drafted->handle->result);
    DECL_RESULT(decl) = cloned ? copy_for_clone(DECL_RESULT(cloned))
                               : artificial(build_decl(UNKNOWN_LOCATION, RESULT_DECL, NULL_TREE, returned));
    DECL_CONTEXT(DECL_RESULT(decl)) = decl;
    std::vector<tree> types;
    tree *link = &DECL_ARGUMENTS(decl);
    for (tree parameter : declare_parameters(drafted, cloned)) {
        DECL_CONTEXT(parameter) = decl;
        types.push_back(TREE_TYPE(parameter));
        *link = parameter;
        link = &DECL_CHAIN(parameter);
    }
    *link = NULL_TREE;
    TREE_TYPE(decl) = build_function_type_array(returned, static_cast<int>(types.size()), types.data());
}

/* -O2 vectorises only loops whose counts it knows, and a task's counts are its inputs. */
tree eager_to_vectorise(tree given)
{
    const cl_optimization *options = TREE_OPTIMIZATION(given ? given : optimization_default_node);
    if (options->x_flag_vect_cost_model != VECT_COST_MODEL_VERY_CHEAP || options->x_flag_associative_math ||
        global_options_set.x_flag_vect_cost_model)
        return given;
    tree eager = copy_node(given ? given : optimization_default_node);
    TREE_OPTIMIZATION(eager)->x_flag_vect_cost_model = VECT_COST_MODEL_CHEAP;
    /* Where accesses may overlap they are often near, and vectors would wait for stores. */
    TREE_OPTIMIZATION(eager)->x_param_vect_max_version_for_alias_checks = 0;
    return eager;
}

void inherit_options(tree decl, tree source, bool is_clone)
{
    DECL_SOURCE_LOCATION(decl) = DECL_SOURCE_LOCATION(source);
    /* It is too late for debug information of its own, so debuggers see a part of the source. */
    DECL_ABSTRACT_ORIGIN(decl) = DECL_ORIGIN(source);
    DECL_IGNORED_P(decl) = DECL_IGNORED_P(source);
    DECL_FUNCTION_SPECIFIC_TARGET(decl) = DECL_FUNCTION_SPECIFIC_TARGET(source);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) =
        eager_to_vectorise(DECL_FUNCTION_SPECIFIC_OPTIMIZATION(source));
    inherit_attributes(decl, source, code_attributes);
    if (!is_clone)
        return;
    inherit_attributes(decl, source, inlining_attributes);
    /* Fusing or folding across a call that GCC had to keep could change a result's bits. */
    if (cgraph_node::get(source)->get_availability() <= AVAIL_INTERPOSABLE)
        for (const char *name : {"noinline", "noclone"})
            add_attribute(decl, name);
    DECL_DECLARED_INLINE_P(decl) = DECL_DECLARED_INLINE_P(source);
    DECL_STATIC_CHAIN(decl) = DECL_STATIC_CHAIN(source);
}

tree declare_function(const draft_function *drafted)
{
    const char *symbol = drafted->handle->symbol;
    tree source = drafted->source ? tree_of(*drafted->source) : NULL_TREE;
    tree name =
        source ? clone_function_name_numbered(source, symbol) : clone_function_name_numbered(symbol, "stub");
    tree placeholder = build_function_type_list(void_type_node, NULL_TREE);
    tree decl = artificial(build_decl(BUILTINS_LOCATION, FUNCTION_DECL, name, placeholder));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    TREE_STATIC(decl) = 1;
    TREE_NOTHROW(decl) = 1;
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = 1;
    DECL_NO_INLINE_WARNING_P(decl) = 1;
    /* GCC gave every function these before our pass. Without them, -flto would use the link's options. */
    DECL_FUNCTION_SPECIFIC_TARGET(decl) = target_option_default_node;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = optimization_default_node;
    give_signature(decl, drafted, drafted->kind == DRAFT_CLONE ? source : NULL_TREE);
    if (source)
        inherit_options(decl, source, drafted->kind == DRAFT_CLONE);
    else
        add_attribute(decl, "noinline");
    if (drafted->is_cold)
        add_attribute(decl, "cold");
    DECL_STATIC_CONSTRUCTOR(decl) = drafted->is_constructor;
    DECL_UNINLINABLE(decl) = lookup_attribute("noinline", DECL_ATTRIBUTES(decl)) != NULL_TREE;
    DECL_DISREGARD_INLINE_LIMITS(decl) |= drafted->is_inlined && !DECL_UNINLINABLE(decl);
    cgraph_node::get_create(decl);
    return decl;
}

/* A second declaration would change the user's own: a weak one would make it weak. */
tree known_symbol(const char *symbol)
{
    symtab_node *node = symtab_node::get_for_asmname(get_identifier(symbol));
    return node ? node->decl : NULL_TREE;
}

tree declare_external(tree_code code, const char *symbol, tree type, bool is_weak)
{
    if (tree known = known_symbol(symbol))
        return known;
    tree decl = artificial(build_decl(BUILTINS_LOCATION, code, get_identifier(symbol), type));
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_PUBLIC(decl) = 1;
    DECL_EXTERNAL(decl) = 1;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    if (is_weak)
        declare_weak(decl);
    return decl;
}

/* Data is an array of pointers, so that any word of it can be relocated. */
size_t word_size()
{
    return tree_to_uhwi(TYPE_SIZE_UNIT(ptr_type_node));
}

size_t word_count(const draft_datum *datum)
{
    return std::max<size_t>(1, CEIL(static_cast<size_t>(datum->object.size), word_size()));
}

tree declare_datum(const draft_datum *datum)
{
    const char *symbol = datum->object.name;
    if (datum->linkage == DRAFT_WEAK_DATA)
        return declare_external(VAR_DECL, symbol, build_array_type(ptr_type_node, NULL_TREE), true);
    bool is_common = datum->linkage == DRAFT_COMMON_DATA;
    tree name = is_common ? get_identifier(symbol) : clone_function_name_numbered("par", symbol);
    tree type = build_array_type_nelts(ptr_type_node, word_count(datum));
    tree decl = artificial(build_decl(BUILTINS_LOCATION, VAR_DECL, name, type));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    TREE_STATIC(decl) = 1;
    TREE_ADDRESSABLE(decl) = 1;
    SET_DECL_ALIGN(decl, cache_line_bits);
    DECL_USER_ALIGN(decl) = 1;
    if (is_common) {
        TREE_PUBLIC(decl) = 1;
        DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
        DECL_VISIBILITY_SPECIFIED(decl) = 1;
        DECL_COMDAT(decl) = 1;
        make_decl_one_only(decl, name);
    }
    return decl;
}

void define_datum(const draft_datum *datum, const symbols &globals)
{
    std::vector<tree> words(word_count(datum), null_pointer_node);
    for (size_t i = 0; datum->bytes && i < words.size(); i++)
        words[i] = native_interpret_expr(ptr_type_node, datum->bytes + i * word_size(),
                                         static_cast<int>(word_size()));
    VEC_EACH(relocation, datum->relocations)
        words[relocation.offset / word_size()] =
            fold_convert(ptr_type_node, global_address(globals, relocation.address));
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (size_t i = 0; i < words.size(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), words[i]);
    tree decl = globals.at(&datum->object);
    DECL_INITIAL(decl) = build_constructor(TREE_TYPE(decl), elements);
    TREE_STATIC(DECL_INITIAL(decl)) = 1;
    varpool_node::add(decl);
}

tree plain_float(unsigned bits)
{
    for (tree type : {float_type_node, double_type_node})
        if (TYPE_PRECISION(type) == bits)
            return type;
    return long_double_type_node;
}

tree literal(const char *text)
{
    return get_base_address(TREE_OPERAND(build_string_literal(strlen(text) + 1, text), 0));
}

} // namespace

tree type_of(ir_type type)
{
    if (type.origin)
        return TYPE_MAIN_VARIANT(tree_of(type));
    switch (type.kind) {
    case IR_VOID:
        return void_type_node;
    case IR_INTEGER:
        return build_nonstandard_integer_type(type.bits, !type.is_signed);
    case IR_POINTER:
        return ptr_type_node;
    case IR_FLOAT:
        return plain_float(type.bits);
    default:
        gcc_unreachable();
    }
}

symbols declare_symbols(const draft *code)
{
    symbols globals;
    /* With no prototype, it agrees with any other unit's declaration under -flto. */
    tree import_type = build_function_type(ptr_type_node, NULL_TREE);
    VEC_EACH(import, code->imports)
        globals[&import->handle] =
            declare_external(FUNCTION_DECL, import->handle.symbol, import_type, import->is_weak);
    VEC_EACH(drafted, code->functions)
        if (drafted->kind != DRAFT_EDIT)
            globals[drafted->handle] = declare_function(drafted);
    VEC_EACH(datum, code->data)
        globals[&datum->object] = declare_datum(datum);
    VEC_EACH(datum, code->data)
        if (datum->linkage != DRAFT_WEAK_DATA)
            define_datum(datum, globals);
    return globals;
}

tree address_within(tree object, int64_t offset)
{
    if (DECL_P(object))
        TREE_ADDRESSABLE(object) = 1;
    tree address = build_fold_addr_expr(object);
    if (offset == 0)
        return address;
    return build_fold_addr_expr_with_type(
        build2(MEM_REF, unsigned_char_type_node, address, build_int_cst(ptr_type_node, offset)),
        build_pointer_type(unsigned_char_type_node));
}

tree global_address(const symbols &globals, ir_operand address)
{
    if (address.kind == IR_FUNCTION)
        return address_within(address.function->origin ? summaries_real_function(address.function)
                                                       : globals.at(address.function),
                              0);
    const ir_object *object = address.object;
    if (object->origin)
        return address_within(tree_of(*object), address.number);
    return address_within(object->text ? literal(object->text) : globals.at(object), address.number);
}

} // namespace lower
