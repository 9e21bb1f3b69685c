/* Lifts the unit's symbols: its functions, its variables and what their initialisers point to. */
#include "gcc/lifter.h"

#include "gcc/attributes.h"

namespace
{

const char *function_symbol(tree decl)
{
    static const char prefix[] = "__builtin_";
    const char *symbol = linker_name(decl);
    return strncmp(symbol, prefix, strlen(prefix)) == 0 ? symbol + strlen(prefix) : symbol;
}

/* A Fortran module's procedures have no context in GCC, so only their symbols tell. */
const char *module_name(arena *memory, tree function)
{
    const char *path = nullptr;
    for (tree scope = function; scope && TREE_CODE(scope) != TRANSLATION_UNIT_DECL;
         scope = get_containing_scope(scope)) {
        if (TREE_CODE(scope) == FUNCTION_DECL && lang_GNU_Fortran()) {
            const char *symbol = linker_name(scope), *mark = strstr(symbol, "_MOD_");
            if (mark && strncmp(symbol, "__", 2) == 0)
                return arena_printf(memory, "%.*s", static_cast<int>(mark - symbol - 2), symbol + 2);
        }
        const char *name = TREE_CODE(scope) == NAMESPACE_DECL && DECL_NAME(scope)
                               ? IDENTIFIER_POINTER(DECL_NAME(scope))
                               : "::";
        if (strcmp(name, "::") != 0)
            path = path ? arena_printf(memory, "%s::%s", name, path) : name;
    }
    return path;
}

/* Whether code that we cannot see may name it: by linkage, from assembly, or by its section's bounds. */
bool is_reachable_from_outside(symtab_node *node)
{
    tree decl = node->decl;
    return TREE_PUBLIC(decl) || node->externally_visible || DECL_PRESERVE_P(decl) || node->has_aliases_p() ||
           decl_has_attribute(decl, "section");
}

bool is_visible(cgraph_node *node)
{
    if (is_reachable_from_outside(node) || DECL_STATIC_CONSTRUCTOR(node->decl) ||
        DECL_STATIC_DESTRUCTOR(node->decl))
        return true;
    /* Thunks have no blocks, so their calls come from outside as far as the IR knows. */
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (call->caller->thunk)
            return true;
    return false;
}

bool is_address_taken(cgraph_node *node)
{
    return node->call_for_symbol_and_aliases(
        [](cgraph_node *name, void *) { return static_cast<bool>(name->address_taken); }, nullptr, true);
}

uint32_t declared_traits(tree decl, cgraph_node *node)
{
    int flags = flags_from_decl_or_type(decl);
    bool is_defined = node && node->definition;
    const std::pair<bool, ir_trait> traits[] = {
        {flags & ECF_NORETURN, IR_NO_RETURN},
        {(flags & ECF_NOTHROW) || !flag_exceptions, IR_NO_THROW},
        {flags & ECF_RETURNS_TWICE, IR_RETURNS_TWICE},
        {stdarg_p(TREE_TYPE(decl)), IR_VARIADIC},
        {!node || is_visible(node), IR_VISIBLE},
        {node && is_address_taken(node), IR_ADDRESS_TAKEN},
        {fndecl_built_in_p(decl), IR_BUILTIN},
        {DECL_IN_SYSTEM_HEADER(decl) || DECL_IS_UNDECLARED_BUILTIN(decl) ||
             (DECL_ARTIFICIAL(decl) && !is_defined && !DECL_VIRTUAL_P(decl)),
         IR_FROM_SYSTEM},
        {DECL_COMDAT(decl) != 0, IR_COMDAT}};
    uint32_t found = attribute_traits(decl);
    for (const auto &trait : traits)
        if (trait.first)
            found |= trait.second;
    return found;
}

varpool_node *variable_node(tree base)
{
    return VAR_P(base) && is_global_var(base) ? varpool_node::get(base) : nullptr;
}

/* Only text that ends inside its object counts, so that strlen of it is what the program would find. */
const char *narrow_text(tree string, int64_t size)
{
    if (!string || TREE_CODE(string) != STRING_CST || TREE_CODE(TREE_TYPE(string)) != ARRAY_TYPE ||
        int_size_in_bytes(TREE_TYPE(TREE_TYPE(string))) != 1)
        return nullptr;
    const char *text = TREE_STRING_POINTER(string);
    return static_cast<int64_t>(strnlen(text, TREE_STRING_LENGTH(string))) < size ? text : nullptr;
}

void describe_literal(ir_object *object, tree base)
{
    object->name = "a literal";
    object->size = int_size_in_bytes(TREE_TYPE(base));
    object->is_constant = true;
    object->address_taken = true;
    object->text = narrow_text(TREE_CODE(base) == CONST_DECL ? DECL_INITIAL(base) : base, object->size);
}

void describe_global(ir_object *object, tree decl)
{
    varpool_node *node = variable_node(decl);
    object->symbol = linker_name(decl);
    if (DECL_EXTERNAL(decl))
        object->storage = IR_IMPORTED;
    else if (TREE_PUBLIC(decl) || (node && is_reachable_from_outside(node)))
        object->storage = IR_EXPORTED;
    object->is_constant = TREE_READONLY(decl) && !TREE_THIS_VOLATILE(decl);
    object->is_thread_local = DECL_THREAD_LOCAL_P(decl);
    object->may_be_aliased =
        (DECL_WEAK(decl) && !DECL_COMDAT(decl)) || (DECL_COMMON(decl) && TREE_PUBLIC(decl)) ||
        decl_has_attribute(decl, "section") || (node && (node->alias || node->has_aliases_p()));
    if (object->is_constant)
        object->text = narrow_text(ctor_for_folding(decl), object->size);
}

/* A declaration does not show how much of a flexible array member the definition has. */
int64_t var_size(tree decl)
{
    tree type = TREE_TYPE(decl);
    if (DECL_EXTERNAL(decl) && RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && !DECL_SIZE(field))
                return IR_UNKNOWN_SIZE;
    return constant_or(DECL_SIZE_UNIT(decl), IR_UNKNOWN_SIZE);
}

void describe_variable(ir_object *object, tree decl)
{
    object->is_result = TREE_CODE(decl) == RESULT_DECL;
    const char *unnamed = object->is_result ? "the result" : "a temporary";
    object->name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : unnamed;
    object->location = lift_location(DECL_SOURCE_LOCATION(decl));
    object->size = var_size(decl);
    object->address_taken = TREE_ADDRESSABLE(decl);
    if (!object->function)
        describe_global(object, decl);
}

bool is_variable(tree base)
{
    return VAR_P(base) || TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL;
}

struct initialiser_walk {
    lifter &state;
    ir_object *object;
};

tree collect_address(tree *node, int *descend, void *context)
{
    auto &walk = *static_cast<initialiser_walk *>(context);
    tree address = *node;
    int64_t offset = 0;
    if (TREE_CODE(address) == POINTER_PLUS_EXPR && TREE_CODE(TREE_OPERAND(address, 1)) == INTEGER_CST) {
        offset = static_cast<int64_t>(TREE_INT_CST_LOW(TREE_OPERAND(address, 1)));
        address = tree_strip_nop_conversions(TREE_OPERAND(address, 0));
    }
    if (TREE_CODE(address) != ADDR_EXPR)
        return NULL_TREE;
    *descend = false;
    ir_operand target = lift_operand(walk.state, address);
    if (target.kind == IR_ADDRESS)
        target.number += offset;
    if (target.kind == IR_ADDRESS || target.kind == IR_FUNCTION)
        VEC_PUSH(walk.state.unit->memory, walk.object->initial_addresses, target);
    return NULL_TREE;
}

void lift_initialiser(lifter &state, ir_object *object)
{
    tree base = static_cast<tree>(object->origin);
    if (object->function)
        return;
    tree initialiser = DECL_P(base) ? DECL_INITIAL(base) : base;
    initialiser_walk walk = {state, object};
    walk_tree(&initialiser, collect_address, &walk, nullptr);
}

/* In source order, which -g does not affect. */
std::vector<symtab_node *> definitions()
{
    std::vector<symtab_node *> nodes;
    symtab_node *node = nullptr;
    FOR_EACH_DEFINED_SYMBOL(node)
    if (!node->alias)
        nodes.push_back(node);
    std::sort(nodes.begin(), nodes.end(), [](symtab_node *a, symtab_node *b) { return a->order < b->order; });
    return nodes;
}

} // namespace

const char *linker_name(tree decl)
{
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

/* An alias that the linker may replace, or an ifunc, stays a function of its own, with no blocks. */
tree resolve_function(tree decl)
{
    cgraph_node *node = cgraph_node::get(decl);
    if (!node || !node->alias || node->ifunc_resolver)
        return decl;
    availability known = AVAIL_UNSET;
    cgraph_node *target = node->ultimate_alias_target(&known);
    return known > AVAIL_INTERPOSABLE || node->cpp_implicit_alias ? target->decl : decl;
}

ir_location lift_location(location_t where)
{
    expanded_location place = expand_location(where);
    return {place.file, static_cast<uint32_t>(place.line), static_cast<uint32_t>(place.column)};
}

const char *user_name(tree node)
{
    tree decl = TREE_CODE(node) == SSA_NAME ? SSA_NAME_VAR(node) : node;
    tree identifier = decl ? DECL_NAME(decl) : SSA_NAME_IDENTIFIER(node);
    if (!identifier)
        return nullptr;
    /* The compiler's own names, such as "n.0" and "s$x", are not identifiers. */
    const char *name = IDENTIFIER_POINTER(identifier);
    bool is_made_up = strpbrk(name, ".$ <") || (decl && VAR_P(decl) && DECL_ARTIFICIAL(decl));
    return is_made_up ? nullptr : name;
}

ir_function *lift_function(lifter &state, tree decl)
{
    decl = resolve_function(decl);
    ir_function *&lifted = state.functions[decl];
    if (lifted)
        return lifted;
    cgraph_node *node = cgraph_node::get(decl);
    lifted = ir_function_new(state.unit);
    lifted->origin = decl;
    lifted->name =
        arena_printf(state.unit->memory, "%s", lang_hooks.decl_printable_name(DECL_ORIGIN(decl), 1));
    lifted->module = module_name(state.unit->memory, DECL_ORIGIN(decl));
    lifted->symbol = function_symbol(decl);
    lifted->location = lift_location(DECL_SOURCE_LOCATION(decl));
    lifted->traits = declared_traits(decl, node);
    lifted->replaceable = node && node->definition && node->get_availability() <= AVAIL_INTERPOSABLE;
    lifted->result = lift_type(TREE_TYPE(TREE_TYPE(decl)));
    return lifted;
}

ir_object *lift_object(lifter &state, tree base)
{
    if (TREE_CODE(base) == COMPOUND_LITERAL_EXPR)
        base = COMPOUND_LITERAL_EXPR_DECL(base);
    if (varpool_node *node = variable_node(base))
        base = node->ultimate_alias_target()->decl;
    if (VAR_P(base) && DECL_HARD_REGISTER(base))
        state.inexact = true;

    ir_object *&object = state.objects[base];
    if (object)
        return object;
    object = ir_object_new(state.unit, is_variable(base) && !is_global_var(base) ? state.current : nullptr);
    object->origin = base;
    if (is_variable(base))
        describe_variable(object, base);
    else
        describe_literal(object, base);
    return object;
}

ir_unit *lift_unit()
{
    lifter state;
    state.unit = ir_unit_new(main_input_filename);
    state.unit->spell = spell_ref;

    ir_functions bodies = {};
    for (symtab_node *node : definitions()) {
        auto *code = dyn_cast<cgraph_node *>(node);
        if (!code)
            lift_object(state, node->decl);
        else if (code->has_gimple_body_p() && gimple_in_ssa_p(DECL_STRUCT_FUNCTION(code->decl)))
            VEC_PUSH(state.unit->memory, bodies, lift_function(state, code->decl));
    }
    VEC_EACH(lifted, bodies)
        lift_body(state, lifted);
    VEC_EACH(object, state.unit->objects)
        lift_initialiser(state, object);
    return state.unit;
}
