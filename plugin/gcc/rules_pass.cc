#include "gcc/rules_pass.h"

#include "gcc/attributes.h"
#include "gcc/holds.h"
#include "gcc/lift.h"
#include "gcc/lower.h"
#include "gcc/remarks.h"

#include <cpplib.h>

extern "C" {
#include "rules/early.h"
#include "rules/files.h"
}

/* GCC does not install mkdeps.h. */
void deps_add_dep(mkdeps *dependencies, const char *path);
/* Only the C family has this preprocessor. */
extern cpp_reader *parse_in __attribute__((weak));

namespace
{

void add_dependencies(void * /*event*/, void *rules)
{
    VEC_EACH(file, static_cast<rule_set *>(rules)->files)
        add_dependency(file->name);
}

/* This flag is gfortran's GFC_DESCRIPTOR_TYPE_P. */
bool is_descriptor(tree type)
{
    return lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);
}

/* Only its name, such as "array02_real(kind=8)", tells what a descriptor's elements are. */
bool describes_numbers(tree type)
{
    tree name = is_descriptor(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    return name && strstr(IDENTIFIER_POINTER(name), "(kind=");
}

bool holds_pointers(tree type)
{
    type = strip_array_types(type);
    if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && holds_pointers(TREE_TYPE(field)))
                return true;
    return POINTER_TYPE_P(type);
}

void add_parts(arena *memory, variable_layout &layout, tree type, int64_t offset)
{
    if (!holds_pointers(type))
        return;
    if (!is_descriptor(type) && TREE_CODE(type) == RECORD_TYPE) {
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && tree_fits_shwi_p(byte_position(field)))
                add_parts(memory, layout, TREE_TYPE(field), offset + int_byte_position(field));
        return;
    }
    part_kind kind = POINTER_TYPE_P(strip_array_types(type)) ? PART_POINTER : PART_MIXED;
    if (describes_numbers(type))
        kind = PART_ARRAY;
    VEC_PUSH(memory, layout.parts, (variable_part{kind, offset, int_size_in_bytes(type)}));
}

variable_layout lay_out(arena *memory, ir_operand variable)
{
    bool is_object = variable.kind == IR_ADDRESS;
    tree type = TREE_TYPE(static_cast<tree>(is_object ? variable.object->origin : variable.type.origin));
    variable_layout layout = {};
    layout.size = is_object ? variable.object->size : int_size_in_bytes(type);
    layout.is_integer = INTEGRAL_TYPE_P(type);
    add_parts(memory, layout, type, 0);
    return layout;
}

bool refers_to_constant(ir_operand argument, int64_t *number)
{
    tree base = argument.kind == IR_ADDRESS ? static_cast<tree>(argument.object->origin) : NULL_TREE;
    if (!base || TREE_CODE(base) != CONST_DECL || !tree_fits_shwi_p(DECL_INITIAL(base)))
        return false;
    *number = tree_to_shwi(DECL_INITIAL(base));
    return true;
}

using rules_round = decltype(rules_apply_early);

void apply_rules(rules_round *round, const options &settings)
{
    ir_unit *unit = lift_unit();
    draft *code = draft_new(unit);
    remarks said = {};
    inlining asked = round(unit, &settings, code, &said);
    remarks_print(said);
    VEC_EACH(lifted, unit->functions)
        if (lifted->origin)
            attributes_add(static_cast<tree>(lifted->origin), lifted->traits);
    VEC_EACH(lifted, asked.held)
        if (lifted->blocks.count)
            holds_add(static_cast<tree>(lifted->origin));
    VEC_EACH(lifted, asked.inlined) {
        tree function = static_cast<tree>(lifted->origin);
        if (!DECL_UNINLINABLE(function) && opt_for_fn(function, optimize))
            DECL_DISREGARD_INLINE_LIMITS(function) = true;
    }
    if (!seen_error())
        lower_draft(code);
    arena_free(unit->memory);
}

pass_data pass_named(const char *name)
{
    return {SIMPLE_IPA_PASS, name, OPTGROUP_LOOP, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
}

class rules_pass : public simple_ipa_opt_pass
{
  public:
    rules_pass(const char *title, rules_round *work, const options &given)
        : simple_ipa_opt_pass(pass_named(title), g), round(work), settings(given)
    {
    }

    unsigned execute(function * /*none*/) override
    {
        if (!seen_error() && (round == rules_apply_early || settings.rules->aggregates.count))
            apply_rules(round, settings);
        return 0;
    }

  private:
    rules_round *round;
    const options &settings;
};

void add_pass(const char *plugin, rules_pass *pass, const char *after)
{
    register_pass_info position = {pass, after, 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

} // namespace

void add_dependency(const char *path)
{
    if (mkdeps *dependencies = &parse_in && parse_in ? cpp_get_deps(parse_in) : nullptr)
        deps_add_dep(dependencies, path);
}

void rules_pass_register(const char *plugin, const options &settings)
{
    if (!settings.rules)
        return;
    settings.rules->is_fortran = lang_GNU_Fortran();
    settings.rules->lay_out = lay_out;
    settings.rules->refers_to_constant = refers_to_constant;
    VEC_EACH(file, settings.rules->files)
        if (file->error)
            error("libpar: %s", file->error);
    register_callback(plugin, PLUGIN_START_UNIT, add_dependencies, settings.rules);
    add_pass(plugin, new rules_pass("libpar_rules", rules_apply_early, settings), "build_ssa_passes");
    add_pass(plugin, new rules_pass("libpar_batches", rules_apply_batches, settings), "opt_local_passes");
}
