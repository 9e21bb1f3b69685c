/* Defines the table that summary/summary.h describes. */
#include "gcc/summary_table.h"

namespace summaries
{
namespace
{

tree declare_like(tree original, tree symbol)
{
    tree decl = build_decl(BUILTINS_LOCATION, TREE_CODE(original), symbol, TREE_TYPE(original));
    SET_DECL_ASSEMBLER_NAME(decl, symbol);
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = TREE_STATIC(decl) = TREE_ADDRESSABLE(decl) = 1;
    TREE_READONLY(decl) = TREE_READONLY(original);
    return decl;
}

/* Weak, in case the unit is linked twice. Whoever uses it checks that it is the right one. */
void publish(tree decl)
{
    TREE_PUBLIC(decl) = DECL_VISIBILITY_SPECIFIED(decl) = 1;
    declare_weak(decl);
}

void define_alias(tree alias, symtab_node *target)
{
    symtab_node *node = VAR_P(alias)
                            ? static_cast<symtab_node *>(varpool_node::create_alias(alias, target->decl))
                            : cgraph_node::create_alias(alias, target->decl);
    node->resolve_alias(target);
    node->externally_visible = TREE_PUBLIC(alias);
}

/* GCC would find this out next, were the variable not about to get a public name. */
void note_if_constant(symtab_node *variable)
{
    ipa_ref *use = nullptr;
    for (unsigned i = 0; variable->iterate_referring(i, use); i++)
        if (use->use != IPA_REF_LOAD)
            return;
    if (!variable->force_output && !variable->get_section() && optimize)
        TREE_READONLY(variable->decl) = 1;
}

/* Unlike a plain mention, it cannot make the link need a symbol that only dead code uses. */
tree weak_reference_to(symtab_node *target)
{
    tree reference = declare_like(target->decl, clone_function_name_numbered(target->decl, "par_reference"));
    decl_add_attribute(reference, "weakref");
    DECL_WEAK(reference) = 1;
    define_alias(reference, target);
    return reference;
}

tree bound_symbol(const summary *own, int number, symtab_node *node)
{
    if (DECL_EXTERNAL(node->decl))
        return weak_reference_to(node);
    if (TREE_PUBLIC(node->decl))
        return node->decl;
    if (VAR_P(node->decl))
        note_if_constant(node);
    tree alias = declare_like(node->decl, get_identifier(summary_linker_name(own, number)));
    publish(alias);
    define_alias(alias, node);
    return node->decl;
}

void fill(std::vector<tree> &slots, int number, bool is_own_body, tree target)
{
    if (DECL_P(target))
        TREE_ADDRESSABLE(target) = 1;
    slots[summary_slot_offset(number, is_own_body) / sizeof(void *)] =
        fold_convert(ptr_type_node, build_fold_addr_expr(target));
}

} // namespace

void define_table(const summary *own, tree symbols)
{
    int count = TREE_VEC_LENGTH(symbols);
    std::vector<tree> slots(summary_slot_offset(count, false) / sizeof(void *), null_pointer_node);
    for (int i = 0; i < count; i++) {
        tree listed = TREE_VEC_ELT(symbols, i);
        symtab_node *node = DECL_P(listed) ? symtab_node::get(listed) : nullptr;
        if (!DECL_P(listed))
            fill(slots, i, false, listed);
        if (node && summary_is_named(own, i))
            fill(slots, i, false, bound_symbol(own, i, node));
        if (node && summary_is_entry(own, i))
            fill(slots, i, true, node->noninterposable_alias()->decl);
    }
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (size_t i = 0; i < slots.size(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), slots[i]);
    tree name = get_identifier(own->table);
    tree table =
        build_decl(BUILTINS_LOCATION, VAR_DECL, name, build_array_type_nelts(ptr_type_node, slots.size()));
    SET_DECL_ASSEMBLER_NAME(table, name);
    DECL_ARTIFICIAL(table) = DECL_IGNORED_P(table) = TREE_STATIC(table) = TREE_READONLY(table) = 1;
    DECL_INITIAL(table) = build_constructor(TREE_TYPE(table), elements);
    TREE_STATIC(DECL_INITIAL(table)) = 1;
    publish(table);
    varpool_node::add(table);
}

} // namespace summaries
