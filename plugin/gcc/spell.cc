/* Writes an access as the user would, following GCC's temporaries back to named variables.
   It reads no debug statements, so the text is the same with and without -g. */
#include "gcc/lifter.h"

namespace
{

/* Definitions share operands, so the text could otherwise grow exponentially. */
constexpr int MAX_DEPTH = 8;
const char UNKNOWN[] = "...";

/* How tightly a spelling binds. */
enum binding { BINARY, PREFIX, POSTFIX };

struct spelling {
    std::string text;
    binding strength;

    std::string at_least(binding needed) const
    {
        return strength < needed ? "(" + text + ")" : text;
    }
};

spelling spell(tree node, int depth);

/* The member or element that GCC has made a variable of its own, or NULL. It is noted without -g too. */
tree scalarised_part(tree node)
{
    tree decl = TREE_CODE(node) == SSA_NAME ? SSA_NAME_VAR(node) : node;
    return decl && VAR_P(decl) && DECL_HAS_DEBUG_EXPR_P(decl) ? DECL_DEBUG_EXPR(decl) : NULL_TREE;
}

/* The assignment that defines an unnamed temporary, or NULL. */
gassign *temporary_definition(tree node)
{
    if (TREE_CODE(node) != SSA_NAME || user_name(node) || scalarised_part(node))
        return nullptr;
    return safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(node));
}

tree strip_conversions(tree node)
{
    gassign *definition = temporary_definition(node);
    while (definition && (gimple_assign_cast_p(definition) || gimple_assign_ssa_name_copy_p(definition))) {
        node = gimple_assign_rhs1(definition);
        definition = temporary_definition(node);
    }
    return node;
}

spelling spell_number(int64_t number)
{
    return {std::to_string(number), number < 0 ? PREFIX : POSTFIX};
}

spelling spell_sum(const spelling &left, int64_t addend)
{
    if (addend == 0)
        return left;
    return {left.text + (addend < 0 ? " - " : " + ") + std::to_string(absu_hwi(addend)), BINARY};
}

/* The number of elements that an offset in bytes stands for. */
spelling spell_elements(tree bytes, int64_t size, int depth)
{
    bytes = strip_conversions(bytes);
    if (TREE_CODE(bytes) == INTEGER_CST)
        return spell_number(constant_or(bytes, 0) / size);
    if (size == 1)
        return spell(bytes, depth);
    gassign *definition = temporary_definition(bytes);
    if (!definition || depth > MAX_DEPTH || gimple_num_ops(definition) != 3)
        return {UNKNOWN, POSTFIX};
    tree left = gimple_assign_rhs1(definition);
    int64_t right = constant_or(gimple_assign_rhs2(definition), 0);
    if (right == 0 || right % size != 0)
        return {UNKNOWN, POSTFIX};
    if (gimple_assign_rhs_code(definition) == PLUS_EXPR)
        return spell_sum(spell_elements(left, size, depth + 1), right / size);
    if (gimple_assign_rhs_code(definition) != MULT_EXPR)
        return {UNKNOWN, POSTFIX};
    spelling count = spell(left, depth + 1);
    return right == size ? count
                         : spelling{count.at_least(PREFIX) + " * " + std::to_string(right / size), BINARY};
}

/* Base classes and anonymous members have no name to write. */
spelling spell_member(const spelling &whole, tree field)
{
    const char *member = user_name(field);
    if (!member)
        return whole;
    if (whole.strength == PREFIX && whole.text[0] == '*') {
        spelling pointer = {whole.text.substr(1), whole.text[1] == '*' ? PREFIX : POSTFIX};
        return {pointer.at_least(POSTFIX) + "->" + member, POSTFIX};
    }
    return {whole.at_least(POSTFIX) + "." + member, POSTFIX};
}

/* The member of a struct that holds all of these bytes, or NULL. A flexible array has no end. */
tree member_at(tree type, int64_t offset, int64_t size)
{
    if (TREE_CODE(type) != RECORD_TYPE)
        return NULL_TREE;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL || DECL_BIT_FIELD_TYPE(field))
            continue;
        int64_t start = constant_or(byte_position(field), INT64_MAX);
        if (start <= offset && offset - start <= constant_or(DECL_SIZE_UNIT(field), INT64_MAX) - size)
            return field;
    }
    return NULL_TREE;
}

/* A folded memcpy keeps only the offset of the member that it names. */
spelling spell_part(const spelling &whole, tree type, int64_t offset, tree accessed)
{
    tree field = member_at(type, offset, std::max<int64_t>(int_size_in_bytes(accessed), 1));
    if (!field || TYPE_MAIN_VARIANT(type) == TYPE_MAIN_VARIANT(accessed))
        return whole;
    return spell_part(spell_member(whole, field), TREE_TYPE(field), offset - int_byte_position(field),
                      accessed);
}

/* What a pointer counts in: the struct that it points to, or else what is accessed through it. */
tree element_type(tree pointer, tree accessed)
{
    tree target = POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer)) : accessed;
    return TREE_CODE(target) == RECORD_TYPE && COMPLETE_TYPE_P(target) ? target : accessed;
}

spelling spell_dereference(tree reference, int depth)
{
    tree pointer = strip_conversions(TREE_OPERAND(reference, 0));
    tree accessed = TREE_TYPE(reference);
    int64_t offset = constant_or(TREE_OPERAND(reference, 1), 0);
    gassign *definition = temporary_definition(pointer);
    if (definition && gimple_assign_rhs_code(definition) == ADDR_EXPR && offset == 0)
        pointer = gimple_assign_rhs1(definition);
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree whole = TREE_OPERAND(pointer, 0);
        return spell_part(spell(whole, depth + 1), TREE_TYPE(whole), offset, accessed);
    }

    bool is_sum = definition && gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR;
    tree start = is_sum ? gimple_assign_rhs1(definition) : pointer;
    tree type = element_type(start, accessed);
    int64_t size = std::max<int64_t>(int_size_in_bytes(type), 1);
    int64_t skipped = member_at(type, offset, 1) ? 0 : offset / size - (offset % size < 0);
    spelling base = spell(start, depth + is_sum);
    spelling element = {"*" + base.at_least(PREFIX), PREFIX};
    if (is_sum || skipped != 0) {
        spelling index =
            is_sum ? spell_sum(spell_elements(gimple_assign_rhs2(definition), size, depth + 1), skipped)
                   : spell_number(skipped);
        element = {base.at_least(POSTFIX) + "[" + index.text + "]", POSTFIX};
    }
    return spell_part(element, type, offset - skipped * size, accessed);
}

spelling spell_address(tree target, int depth)
{
    spelling place = spell(target, depth);
    return TREE_CODE(TREE_TYPE(target)) == ARRAY_TYPE ? place
                                                      : spelling{"&" + place.at_least(PREFIX), PREFIX};
}

/* GCC turns an unsigned i - 1 into i + 4294967295. */
int64_t signed_addend(tree constant)
{
    unsigned bits = std::clamp<unsigned>(TYPE_PRECISION(TREE_TYPE(constant)), 32, 64);
    return sext_hwi(constant_or(constant, 0), bits);
}

spelling spell_assignment(gassign *definition, int depth)
{
    tree left = gimple_assign_rhs1(definition);
    if (gimple_assign_single_p(definition))
        return spell(left, depth);
    tree_code code = gimple_assign_rhs_code(definition);
    if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
        return {op_symbol_code(code) + spell(left, depth).at_least(POSTFIX), PREFIX};
    if (gimple_num_ops(definition) != 3 || code == POINTER_PLUS_EXPR || ISALPHA(*op_symbol_code(code)))
        return {UNKNOWN, POSTFIX};
    tree right = gimple_assign_rhs2(definition);
    if (code == PLUS_EXPR && TREE_CODE(right) == INTEGER_CST)
        return spell_sum(spell(left, depth), signed_addend(right));
    return {spell(left, depth).at_least(PREFIX) + " " + op_symbol_code(code) + " " +
                spell(right, depth).at_least(PREFIX),
            BINARY};
}

spelling spell_temporary(tree name, int depth)
{
    tree source = strip_conversions(name);
    if (source != name)
        return spell(source, depth);
    if (gassign *definition = temporary_definition(name))
        return spell_assignment(definition, depth + 1);
    auto *call = safe_dyn_cast<gcall *>(SSA_NAME_DEF_STMT(name));
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    if (!callee || !user_name(callee))
        return {UNKNOWN, POSTFIX};
    if (strcmp(user_name(callee), "__errno_location") == 0)
        return {"&errno", PREFIX};
    return {std::string(user_name(callee)) + "(...)", POSTFIX};
}

spelling spell(tree node, int depth)
{
    if (const char *name = DECL_P(node) || TREE_CODE(node) == SSA_NAME ? user_name(node) : nullptr)
        return {name, POSTFIX};
    if (depth > MAX_DEPTH)
        return {UNKNOWN, POSTFIX};
    if (tree part = scalarised_part(node))
        return spell(part, depth + 1);
    switch (TREE_CODE(node)) {
    case SSA_NAME:
        return spell_temporary(node, depth);
    case INTEGER_CST:
        return spell_number(constant_or(node, 0));
    case ADDR_EXPR:
        return spell_address(TREE_OPERAND(node, 0), depth);
    case MEM_REF: {
        spelling target = spell_dereference(node, depth);
        return target.text.compare(0, 2, "*&") == 0 ? spelling{target.text.substr(2), POSTFIX} : target;
    }
    case COMPONENT_REF:
        return spell_member(spell(TREE_OPERAND(node, 0), depth), TREE_OPERAND(node, 1));
    case ARRAY_REF:
    case ARRAY_RANGE_REF:
        return {spell(TREE_OPERAND(node, 0), depth).at_least(POSTFIX) + "[" +
                    spell(TREE_OPERAND(node, 1), depth).text + "]",
                POSTFIX};
    default:
        return handled_component_p(node) ? spell(TREE_OPERAND(node, 0), depth) : spelling{UNKNOWN, POSTFIX};
    }
}

} // namespace

const char *spell_ref(const ir_unit *unit, const ir_ref *ref)
{
    std::string text = ref->origin ? spell(static_cast<tree>(ref->origin), 0).text : UNKNOWN;
    return arena_printf(unit->memory, "%s", text == UNKNOWN ? "a temporary" : text.c_str());
}

const char *spell_value(const ir_unit *unit, tree name)
{
    if (!scalarised_part(name))
        return user_name(name);
    std::string text = spell(name, 0).text;
    return text.find(UNKNOWN) == std::string::npos ? arena_printf(unit->memory, "%s", text.c_str()) : nullptr;
}
