/* Writes types as far as code and calling conventions depend on them. Pointers lose their targets, so no
   type leads back to itself. */
#include "gcc/summary_writer.h"

#include "gcc/lifter.h"

namespace summaries
{
namespace
{

json_int_t bits_of(tree size)
{
    return constant_or(size, -1);
}

/* Compatible records become one. */
tree representative_of(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    return RECORD_OR_UNION_TYPE_P(type) && TYPE_CANONICAL(type) ? TYPE_MAIN_VARIANT(TYPE_CANONICAL(type))
                                                                : type;
}

std::vector<tree> fields_of(tree record)
{
    std::vector<tree> fields;
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL)
            fields.push_back(field);
    return fields;
}

json_t *describe_field(unit_writer &out, tree field)
{
    if (!DECL_FIELD_OFFSET(field) || TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
        return out.fail();
    tree container = DECL_BIT_FIELD_REPRESENTATIVE(field), declared = DECL_BIT_FIELD_TYPE(field);
    return json_pack("[oiIIiiiio]", write_name(field), write_type(out, TREE_TYPE(field)),
                     json_int_t{int_bit_position(field)}, bits_of(DECL_SIZE(field)), DECL_ALIGN(field),
                     DECL_MODE(field), get_flags(field, field_flags),
                     declared ? write_type(out, declared) : -1,
                     declared && container ? describe_field(out, container) : json_null());
}

json_t *describe_record(unit_writer &out, tree record)
{
    if (TYPE_REVERSE_STORAGE_ORDER(record))
        return out.fail();
    json_t *fields = json_array();
    for (tree field : fields_of(record))
        json_array_append_new(fields, describe_field(out, field));
    return json_pack("[iIiiio]", TREE_CODE(record), bits_of(TYPE_SIZE(record)), TYPE_ALIGN(record),
                     TYPE_MODE(record), get_flags(record, record_flags), fields);
}

/* A bound that varies is left out: each access of such an array carries what it needs. */
json_t *describe_array(unit_writer &out, tree array)
{
    tree domain = TYPE_DOMAIN(array);
    tree first = domain ? TYPE_MIN_VALUE(domain) : size_zero_node;
    if (!first || !cst_and_fits_in_hwi(first) || TYPE_REVERSE_STORAGE_ORDER(array))
        return out.fail();
    tree last = domain ? TYPE_MAX_VALUE(domain) : NULL_TREE;
    return json_pack("[iiIo]", ARRAY_TYPE, write_type(out, TREE_TYPE(array)), bits_of(first),
                     last && cst_and_fits_in_hwi(last) ? json_integer(bits_of(last)) : json_null());
}

json_t *describe_signature(unit_writer &out, tree signature)
{
    for (tree attribute = TYPE_ATTRIBUTES(signature); attribute; attribute = TREE_CHAIN(attribute)) {
        const attribute_spec *known = lookup_attribute_spec(get_attribute_name(attribute));
        out.failed |= known && known->affects_type_identity;
    }
    json_t *parameters = json_array();
    for (tree next = TYPE_ARG_TYPES(signature); next && !VOID_TYPE_P(TREE_VALUE(next));
         next = TREE_CHAIN(next))
        json_array_append_new(parameters, json_integer(write_type(out, TREE_VALUE(next))));
    return json_pack("[iiob]", FUNCTION_TYPE, write_type(out, TREE_TYPE(signature)), parameters,
                     stdarg_p(signature) || !prototype_p(signature));
}

json_t *describe_plain(unit_writer &out, tree type)
{
    switch (TREE_CODE(type)) {
    case VOID_TYPE:
        return json_pack("[i]", VOID_TYPE);
    case BOOLEAN_TYPE:
    case ENUMERAL_TYPE:
    case INTEGER_TYPE:
        return json_pack("[iibi]", TREE_CODE(type) == BOOLEAN_TYPE ? BOOLEAN_TYPE : INTEGER_TYPE,
                         TYPE_PRECISION(type), TYPE_UNSIGNED(type), TYPE_MODE(type));
    case REAL_TYPE:
        return DECIMAL_FLOAT_TYPE_P(type) ? out.fail() : json_pack("[ii]", REAL_TYPE, TYPE_MODE(type));
    case POINTER_TYPE:
    case REFERENCE_TYPE:
        return json_pack("[ibb]", POINTER_TYPE, FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)), TYPE_RESTRICT(type));
    case COMPLEX_TYPE:
        return json_pack("[ii]", COMPLEX_TYPE, write_type(out, TREE_TYPE(type)));
    case VECTOR_TYPE:
        return VECTOR_BOOLEAN_TYPE_P(type) || !TYPE_VECTOR_SUBPARTS(type).is_constant()
                   ? out.fail()
                   : json_pack("[iii]", VECTOR_TYPE, write_type(out, TREE_TYPE(type)),
                               static_cast<int>(TYPE_VECTOR_SUBPARTS(type).to_constant()));
    case ARRAY_TYPE:
        return describe_array(out, type);
    case RECORD_TYPE:
    case UNION_TYPE:
        return describe_record(out, representative_of(type));
    case FUNCTION_TYPE:
    case METHOD_TYPE:
        return describe_signature(out, type);
    default:
        return out.fail();
    }
}

int add_type(unit_writer &out, json_t *description)
{
    char *text = json_dumps(description, JSON_COMPACT | JSON_ENCODE_ANY);
    int number = out.type_texts(text);
    free(text);
    if (static_cast<size_t>(number) == json_array_size(out.types))
        json_array_append(out.types, description);
    json_decref(description);
    return number;
}

} // namespace

int write_type(unit_writer &out, tree type)
{
    if (!out.type_numbers.count(type)) {
        bool had_failed = std::exchange(out.failed, !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(type)));
        int number = add_type(out, describe_plain(out, type));
        if (COMPLETE_TYPE_P(type) && TYPE_ALIGN(type) != TYPE_ALIGN(representative_of(type)))
            number = add_type(out, json_pack("[iii]", CODE_ALIGNED, number, TYPE_ALIGN(type)));
        out.type_numbers[type] = std::exchange(out.failed, had_failed) ? -1 : number;
    }
    out.failed |= out.type_numbers[type] < 0;
    return out.type_numbers[type];
}

json_t *write_field(unit_writer &out, tree field)
{
    std::vector<tree> own = fields_of(DECL_CONTEXT(field));
    std::vector<tree> written = fields_of(representative_of(DECL_CONTEXT(field)));
    size_t position = std::find(own.begin(), own.end(), field) - own.begin();
    int record = write_type(out, DECL_CONTEXT(field));
    if (out.failed || position >= std::min(own.size(), written.size()) ||
        int_bit_position(written[position]) != int_bit_position(field) ||
        !types_compatible_p(TREE_TYPE(written[position]), TREE_TYPE(field)))
        return out.fail();
    return json_pack("[ii]", record, static_cast<int>(position));
}

json_t *write_name(tree decl)
{
    json_t *name = user_name(decl) ? json_string(user_name(decl)) : nullptr;
    return name ? name : json_null();
}

} // namespace summaries
