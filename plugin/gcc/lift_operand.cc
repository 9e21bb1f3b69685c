/* Lifts types, values, constants and memory references. */
#include "gcc/lifter.h"

namespace
{

/* Addresses wrap, and programs do write constant indices that overflow. */
void add_offset(ir_ref *ref, int64_t count, int64_t scale)
{
    ref->offset = static_cast<int64_t>(static_cast<uint64_t>(ref->offset) +
                                       static_cast<uint64_t>(count) * static_cast<uint64_t>(scale));
}

void add_index(lifter &state, ir_ref *ref, const ir_index &term)
{
    if (term.index.kind == IR_INT && term.scale_by.kind == IR_NONE) {
        add_offset(ref, term.index.number, term.scale);
        add_offset(ref, term.first, -term.scale);
    } else if (term.index.kind == IR_INT || term.index.kind == IR_VALUE) {
        VEC_PUSH(state.unit->memory, ref->indices, term);
    } else {
        state.inexact = true;
    }
}

int64_t declared_length(tree element)
{
    tree domain = TYPE_DOMAIN(TREE_TYPE(TREE_OPERAND(element, 0)));
    if (!domain)
        return 0;
    int64_t first = constant_or(TYPE_MIN_VALUE(domain), INT64_MAX);
    int64_t last = constant_or(TYPE_MAX_VALUE(domain), INT64_MIN);
    return last >= first ? last - first + 1 : 0;
}

void add_element(lifter &state, ir_ref *ref, tree element)
{
    ir_index term = {};
    tree type = TREE_TYPE(TREE_TYPE(TREE_OPERAND(element, 0)));
    if (tree aligned_size = TREE_OPERAND(element, 3)) {
        term.scale = TYPE_ALIGN_UNIT(type);
        if (tree_fits_shwi_p(aligned_size))
            term.scale *= tree_to_shwi(aligned_size);
        else
            term.scale_by = lift_operand(state, aligned_size);
    } else {
        term.scale = int_size_in_bytes(type);
        state.inexact |= term.scale < 0;
    }

    tree first = array_ref_low_bound(element);
    if (TREE_CODE(first) == SSA_NAME) {
        ir_index lower_bound = term;
        lower_bound.index = lift_operand(state, first);
        lower_bound.scale = -term.scale;
        add_index(state, ref, lower_bound);
    } else {
        state.inexact |= TREE_CODE(first) != INTEGER_CST;
        term.first = constant_or(first, 0);
        term.declared = declared_length(element);
        term.length = array_may_be_longer(element) ? 0 : term.declared;
    }
    term.index = lift_operand(state, TREE_OPERAND(element, 1));
    add_index(state, ref, term);
}

/* The members of a union all end with it, so each is as good as trailing. */
bool is_inner_array(tree field)
{
    if (TREE_CODE(TREE_TYPE(field)) != ARRAY_TYPE || TREE_CODE(DECL_CONTEXT(field)) != RECORD_TYPE)
        return false;
    for (tree next = DECL_CHAIN(field); next; next = DECL_CHAIN(next))
        if (TREE_CODE(next) == FIELD_DECL)
            return true;
    return false;
}

void add_member(lifter &state, ir_ref *ref, tree member)
{
    tree field = TREE_OPERAND(member, 1);
    if (tree aligned_offset = TREE_OPERAND(member, 2)) {
        auto unit = static_cast<int64_t>(DECL_OFFSET_ALIGN(field) / BITS_PER_UNIT);
        ir_index term = {};
        term.index = lift_operand(state, aligned_offset);
        term.scale = unit;
        add_index(state, ref, term);
    }
    if (DECL_BIT_FIELD_TYPE(field)) {
        ref->is_partial = true;
        if (!DECL_BIT_FIELD_REPRESENTATIVE(field)) {
            /* Only a struct's bit-fields have one. A union's container is the union. */
            ref->size = int_size_in_bytes(DECL_CONTEXT(field));
            return;
        }
        field = DECL_BIT_FIELD_REPRESENTATIVE(field);
        ref->size = constant_or(DECL_SIZE_UNIT(field), IR_UNKNOWN_SIZE);
    }
    if (!TREE_OPERAND(member, 2)) {
        state.inexact |= TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST;
        add_offset(ref, constant_or(DECL_FIELD_OFFSET(field), 0), 1);
    }
    add_offset(ref, tree_to_shwi(DECL_FIELD_BIT_OFFSET(field)) / BITS_PER_UNIT, 1);
    if (ref->member_size == 0 && is_inner_array(field))
        ref->member_size = constant_or(DECL_SIZE_UNIT(field), 0);
}

void add_bit_range(lifter &state, ir_ref *ref, tree range)
{
    int64_t bits = constant_or(TREE_OPERAND(range, 1), -1);
    int64_t start = constant_or(TREE_OPERAND(range, 2), -1);
    state.inexact |= bits < 0 || start < 0;
    add_offset(ref, start / BITS_PER_UNIT, 1);
    ref->size = CEIL(start % BITS_PER_UNIT + bits, BITS_PER_UNIT);
    ref->is_partial |= start % BITS_PER_UNIT != 0 || bits % BITS_PER_UNIT != 0;
}

void add_component(lifter &state, ir_ref *ref, tree component)
{
    switch (TREE_CODE(component)) {
    case ARRAY_REF:
    case ARRAY_RANGE_REF:
        return add_element(state, ref, component);
    case COMPONENT_REF:
        return add_member(state, ref, component);
    case BIT_FIELD_REF:
        return add_bit_range(state, ref, component);
    case IMAGPART_EXPR:
        return add_offset(ref, 1, int_size_in_bytes(TREE_TYPE(component)));
    default:
        return;
    }
}

void set_base(lifter &state, ir_ref *ref, tree base)
{
    if (TREE_CODE(base) != MEM_REF && TREE_CODE(base) != TARGET_MEM_REF && TREE_CODE(base) != INDIRECT_REF) {
        ref->base = ir_address(lift_object(state, base), 0);
        return;
    }
    if (TREE_CODE(base) == MEM_REF)
        add_offset(ref, mem_ref_offset(base).force_shwi().to_constant(), 1);
    else
        state.inexact = true;

    ref->base = lift_operand(state, TREE_OPERAND(base, 0));
    if (ref->base.kind == IR_ADDRESS) {
        add_offset(ref, ref->base.number, 1);
        ref->base.number = 0;
    } else if (ref->base.kind != IR_VALUE && ref->base.kind != IR_INT) {
        state.inexact = true;
        ref->base = ir_int(ir_pointer_type(), 0);
    }
}

void describe_ref(lifter &state, ir_ref *ref, tree reference)
{
    ref->origin = reference;
    ref->size = int_size_in_bytes(TREE_TYPE(reference));
    /* Like a bit-field's, a byte-swapped value is not simply its bytes. */
    ref->is_partial = reverse_storage_order_for_component_p(reference);
    state.inexact |= !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(reference)));

    tree part = reference;
    for (; handled_component_p(part); part = TREE_OPERAND(part, 0)) {
        ref->is_volatile |= TREE_THIS_VOLATILE(part);
        add_component(state, ref, part);
    }
    ref->is_volatile |= TREE_THIS_VOLATILE(part);
    ref->is_packed = get_object_alignment(reference) < TYPE_ALIGN(TYPE_MAIN_VARIANT(TREE_TYPE(reference)));
    ref->is_partial |= TREE_CODE(part) == MEM_REF && REF_REVERSE_STORAGE_ORDER(part);
    std::reverse(ref->indices.at, ref->indices.at + ref->indices.count);
    set_base(state, ref, part);
}

ir_operand other_constant(tree constant)
{
    ir_operand lifted = {};
    lifted.kind = IR_CONSTANT;
    lifted.origin = constant;
    return lifted;
}

ir_operand lift_invariant_address(lifter &state, tree address)
{
    tree target = TREE_OPERAND(address, 0);
    if (TREE_CODE(target) == FUNCTION_DECL)
        return ir_function_address(lift_function(state, target));
    if (TREE_CODE(target) == LABEL_DECL)
        return other_constant(address);
    /* An offset from code, as in a Thumb address or a pointer to a member function. */
    tree base = get_base_address(target);
    if (base && (TREE_CODE(base) == FUNCTION_DECL || TREE_CODE(base) == LABEL_DECL))
        return other_constant(address);

    ir_ref place = {};
    describe_ref(state, &place, target);
    state.inexact |= place.indices.count > 0 || place.base.kind == IR_VALUE;
    if (place.base.kind != IR_VALUE)
        place.base.number += place.offset;
    return place.base;
}

ir_operand lift_untyped(lifter &state, tree operand)
{
    if (is_in_memory(operand))
        return lift_memory(state, operand);
    switch (TREE_CODE(operand)) {
    case SSA_NAME:
        return ir_use(lift_value(state, operand));
    case ADDR_EXPR:
        return lift_invariant_address(state, operand);
    case INTEGER_CST: {
        ir_type type = lift_type(TREE_TYPE(operand));
        return type.kind == IR_OTHER ? other_constant(operand)
                                     : ir_int(type, static_cast<int64_t>(TREE_INT_CST_LOW(operand)));
    }
    case CONSTRUCTOR:
        state.inexact |= CONSTRUCTOR_NELTS(operand) > 0 && !TREE_CONSTANT(operand);
        return other_constant(operand);
    default:
        state.inexact |= !CONSTANT_CLASS_P(operand);
        return other_constant(operand);
    }
}

ir_type_kind kind_of(tree type)
{
    if (VOID_TYPE_P(type))
        return IR_VOID;
    if (POINTER_TYPE_P(type))
        return IR_POINTER;
    if (INTEGRAL_TYPE_P(type) || TREE_CODE(type) == OFFSET_TYPE)
        return TYPE_PRECISION(type) <= 64 ? IR_INTEGER : IR_OTHER;
    return SCALAR_FLOAT_TYPE_P(type) && !DECIMAL_FLOAT_TYPE_P(type) ? IR_FLOAT : IR_OTHER;
}

} // namespace

int64_t constant_or(tree number, int64_t otherwise)
{
    return number && cst_and_fits_in_hwi(number) ? static_cast<int64_t>(TREE_INT_CST_LOW(number)) : otherwise;
}

ir_type lift_type(tree type)
{
    ir_type lifted = {};
    lifted.origin = type;
    lifted.kind = kind_of(type);
    int64_t bytes = constant_or(TYPE_SIZE_UNIT(type), 0);
    lifted.bytes = IN_RANGE(bytes, 0, UINT16_MAX) ? bytes : 0;
    if (lifted.kind != IR_VOID && lifted.kind != IR_OTHER)
        lifted.bits = TYPE_PRECISION(type);
    if (lifted.kind == IR_INTEGER) {
        lifted.is_signed = !TYPE_UNSIGNED(type);
        lifted.wraps = TYPE_UNSIGNED(type) || flag_wrapv;
    } else if (lifted.kind == IR_POINTER) {
        lifted.wraps = flag_wrapv_pointer;
    }
    return lifted;
}

ir_value *lift_value(lifter &state, tree name)
{
    if (SSA_NAME_VERSION(name) >= state.values.size())
        state.values.resize(num_ssa_names);
    ir_value *&value = state.values[SSA_NAME_VERSION(name)];
    if (!value) {
        value = ir_value_new(state.current, lift_type(TREE_TYPE(name)));
        value->name = spell_value(state.unit, name);
        value->origin = name;
    }
    return value;
}

bool is_in_memory(tree operand)
{
    while (handled_component_p(operand))
        operand = TREE_OPERAND(operand, 0);
    switch (TREE_CODE(operand)) {
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
    case CONST_DECL:
    case STRING_CST:
    case MEM_REF:
    case TARGET_MEM_REF:
        return true;
    default:
        return false;
    }
}

ir_operand lift_memory(lifter &state, tree reference)
{
    ir_operand lifted = {};
    lifted.kind = IR_MEMORY;
    lifted.type = lift_type(TREE_TYPE(reference));
    lifted.ref = ARENA_NEW(state.unit->memory, ir_ref);
    describe_ref(state, lifted.ref, reference);
    return lifted;
}

ir_operand lift_operand(lifter &state, tree operand)
{
    if (!operand)
        return {};
    /* A register that is stored or passed as an aggregate. */
    if (TREE_CODE(operand) == VIEW_CONVERT_EXPR && is_gimple_val(TREE_OPERAND(operand, 0)) &&
        !is_in_memory(operand))
        operand = TREE_OPERAND(operand, 0);
    ir_operand lifted = lift_untyped(state, operand);
    if (lifted.kind != IR_VALUE && lifted.kind != IR_MEMORY)
        lifted.type = lift_type(TREE_TYPE(operand));
    return lifted;
}
