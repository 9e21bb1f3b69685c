/* Rebuilds the types that summary_write_types.cc describes. */
#include "gcc/summary_reader.h"

namespace summaries
{
namespace
{

machine_mode mode_of(item number)
{
    return static_cast<machine_mode>(number.number());
}

/* A negative number of bits leaves the sizes unknown. */
void set_sizes(tree &bits, tree &bytes, json_int_t size)
{
    bits = size < 0 ? NULL_TREE : bitsize_int(size);
    bytes = size < 0 ? NULL_TREE : size_int(CEIL(size, BITS_PER_UNIT));
}

tree build_field(unit_reader &in, item written, tree record)
{
    tree field = build_decl(UNKNOWN_LOCATION, FIELD_DECL, written[0].identifier(), read_type(in, written[1]));
    DECL_CONTEXT(field) = record;
    DECL_UNSIGNED(field) = TYPE_UNSIGNED(TREE_TYPE(field));
    SET_DECL_OFFSET_ALIGN(field, BIGGEST_ALIGNMENT);
    pos_from_bit(&DECL_FIELD_OFFSET(field), &DECL_FIELD_BIT_OFFSET(field), DECL_OFFSET_ALIGN(field),
                 bitsize_int(written[2].wide()));
    set_sizes(DECL_SIZE(field), DECL_SIZE_UNIT(field), written[3].wide());
    SET_DECL_ALIGN(field, written[4].number());
    SET_DECL_MODE(field, mode_of(written[5]));
    set_flags(field, field_flags, written[6].wide());
    if (written[7].number() >= 0)
        DECL_BIT_FIELD_TYPE(field) = read_type(in, written[7]);
    if (written[8].exists())
        DECL_BIT_FIELD_REPRESENTATIVE(field) = build_field(in, written[8], record);
    return field;
}

/* GCC takes bit-fields with different containers to be apart, so neighbours must share theirs. */
void share_container(tree field, tree previous)
{
    tree own = DECL_BIT_FIELD_REPRESENTATIVE(field), other = DECL_BIT_FIELD_REPRESENTATIVE(previous);
    if (own && other && int_bit_position(own) == int_bit_position(other))
        DECL_BIT_FIELD_REPRESENTATIVE(field) = other;
}

tree build_record(unit_reader &in, item written)
{
    tree record = make_node(static_cast<tree_code>(written[0].number())), last = NULL_TREE;
    set_sizes(TYPE_SIZE(record), TYPE_SIZE_UNIT(record), written[1].wide());
    SET_TYPE_ALIGN(record, written[2].number());
    SET_TYPE_MODE(record, mode_of(written[3]));
    TYPE_ALIAS_SET(record) = 0; /* it is no relative of the same type in this unit */
    set_flags(record, record_flags, written[4].wide());
    for (size_t i = 0; i < written[5].size(); i++) {
        tree field = build_field(in, written[5][i], record);
        if (last)
            share_container(field, last);
        last = (last ? DECL_CHAIN(last) : TYPE_FIELDS(record)) = field;
    }
    return record;
}

tree build_integer(item written)
{
    unsigned bits = written[1].number();
    bool is_unsigned = written[2].is_true();
    machine_mode mode = mode_of(written[3]);
    if (written[0].number() == BOOLEAN_TYPE && bits == 1 && mode == TYPE_MODE(boolean_type_node))
        return boolean_type_node;
    for (tree type :
         {signed_char_type_node, short_integer_type_node, integer_type_node, long_integer_type_node})
        if (written[0].number() == INTEGER_TYPE && TYPE_PRECISION(type) == bits && TYPE_MODE(type) == mode)
            return is_unsigned ? unsigned_type_for(type) : type;
    tree type = make_node(static_cast<tree_code>(written[0].number()));
    TYPE_PRECISION(type) = GET_MODE_BITSIZE(mode).to_constant();
    (is_unsigned ? fixup_unsigned_type : fixup_signed_type)(type);
    TYPE_PRECISION(type) = bits;
    set_min_and_max_values_for_integral_type(type, static_cast<int>(bits), is_unsigned ? UNSIGNED : SIGNED);
    return type;
}

tree build_pointer(item written)
{
    tree code = build_function_type(void_type_node, NULL_TREE);
    tree pointer = written[1].is_true() ? build_pointer_type(code) : ptr_type_node;
    return written[2].is_true() ? build_qualified_type(pointer, TYPE_QUAL_RESTRICT) : pointer;
}

tree build_array(unit_reader &in, item written)
{
    tree last = written[3].exists() ? ssize_int(written[3].wide()) : NULL_TREE;
    return build_array_type(read_type(in, written[1]),
                            build_range_type(ssizetype, ssize_int(written[2].wide()), last));
}

tree build_signature(unit_reader &in, item written)
{
    std::vector<tree> parameters;
    for (size_t i = 0; i < written[2].size(); i++)
        parameters.push_back(read_type(in, written[2][i]));
    auto build = written[3].is_true() ? build_varargs_function_type_array : build_function_type_array;
    return build(read_type(in, written[1]), static_cast<int>(parameters.size()), parameters.data());
}

tree build_type(unit_reader &in, item written)
{
    switch (written[0].number()) {
    case CODE_ALIGNED:
        return build_aligned_type(read_type(in, written[1]), written[2].number());
    case BOOLEAN_TYPE:
    case INTEGER_TYPE:
        return build_integer(written);
    case REAL_TYPE:
        return lang_hooks.types.type_for_mode(mode_of(written[1]), false);
    case POINTER_TYPE:
        return build_pointer(written);
    case COMPLEX_TYPE:
        return build_complex_type(read_type(in, written[1]));
    case VECTOR_TYPE:
        return build_vector_type(read_type(in, written[1]), written[2].number());
    case ARRAY_TYPE:
        return build_array(in, written);
    case RECORD_TYPE:
    case UNION_TYPE:
        return build_record(in, written);
    case FUNCTION_TYPE:
        return build_signature(in, written);
    default:
        return void_type_node;
    }
}

} // namespace

tree read_type(unit_reader &in, item number)
{
    tree &type = in.types[number.number()];
    if (!type)
        type = build_type(in, item{in.source->code}.member("types")[number.number()]);
    return type;
}

tree read_field(unit_reader &in, item field)
{
    return chain_index(field[1].number(), TYPE_FIELDS(read_type(in, field[0])));
}

} // namespace summaries
