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

/* The assignment that defines an unnamed temporary, or NULL. */
gassign *temporary_definition(tree node)
{
    if (TREE_CODE(node) != SSA_NAME || user_name(node))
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

spelling spell_dereference(tree reference, int depth)
{
    tree pointer = strip_conversions(TREE_OPERAND(reference, 0));
    int64_t size = std::max<int64_t>(int_size_in_bytes(TREE_TYPE(reference)), 1);
    int64_t skipped = constant_or(TREE_OPERAND(reference, 1), 0) / size;
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return spell(TREE_OPERAND(pointer, 0), depth);

    gassign *sum = temporary_definition(pointer);
    if (sum && gimple_assign_rhs_code(sum) == POINTER_PLUS_EXPR) {
        spelling index = spell_sum(spell_elements(gimple_assign_rhs2(sum), size, depth + 1), skipped);
        return {spell(gimple_assign_rhs1(sum), depth + 1).at_least(POSTFIX) + "[" + index.text + "]", POSTFIX};
    }
    spelling base = spell(pointer, depth);
    if (skipped != 0)
        return {base.at_least(POSTFIX) + "[" + std::to_string(skipped) + "]", POSTFIX};
    return {"*" + base.at_least(PREFIX), PREFIX};
}

/* Base classes and anonymous members have no name to write. */
spelling spell_member(tree reference, int depth)
{
    spelling whole = spell(TREE_OPERAND(reference, 0), depth);
    const char *member = user_name(TREE_OPERAND(reference, 1));
    if (!member)
        return whole;
    if (whole.strength == PREFIX && whole.text[0] == '*') {
        spelling pointer = {whole.text.substr(1), whole.text[1] == '*' ? PREFIX : POSTFIX};
        return {pointer.at_least(POSTFIX) + "->" + member, POSTFIX};
    }
    return {whole.at_least(POSTFIX) + "." + member, POSTFIX};
}

spelling spell_address(tree target, int depth)
{
    spelling place = spell(target, depth);
    return TREE_CODE(TREE_TYPE(target)) == ARRAY_TYPE ? place : spelling{"&" + place.at_least(PREFIX), PREFIX};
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
        return spell_sum(spell(left, depth), constant_or(right, 0));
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
        return spell_member(node, depth);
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
