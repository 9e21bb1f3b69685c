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
    mkdeps *dependencies = &parse_in && parse_in ? cpp_get_deps(parse_in) : nullptr;
    if (dependencies)
        VEC_EACH(file, static_cast<rule_set *>(rules)->files)
            deps_add_dep(dependencies, file->name);
}

void apply_rules(const options &settings)
{
    ir_unit *unit = lift_unit();
    draft *code = draft_new(unit);
    remarks said = {};
    ir_functions held = rules_apply_early(unit, &settings, code, &said);
    remarks_print(said);
    VEC_EACH(lifted, unit->functions)
        if (lifted->origin)
            attributes_add(static_cast<tree>(lifted->origin), lifted->traits);
    VEC_EACH(lifted, held)
        if (lifted->blocks.count)
            holds_add(static_cast<tree>(lifted->origin));
    if (!seen_error())
        lower_draft(code);
    arena_free(unit->memory);
}

const pass_data rules_pass_data = {
    SIMPLE_IPA_PASS, "libpar_rules", OPTGROUP_LOOP, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};

class rules_pass : public simple_ipa_opt_pass
{
  public:
    explicit rules_pass(const options &given) : simple_ipa_opt_pass(rules_pass_data, g), settings(given)
    {
    }

    unsigned execute(function * /*none*/) override
    {
        if (!seen_error())
            apply_rules(settings);
        return 0;
    }

  private:
    const options &settings;
};

} // namespace

void rules_pass_register(const char *plugin, const options &settings)
{
    if (!settings.rules)
        return;
    settings.rules->ignores_case = lang_GNU_Fortran();
    VEC_EACH(file, settings.rules->files)
        if (file->error)
            error("libpar: %s", file->error);
    register_callback(plugin, PLUGIN_START_UNIT, add_dependencies, settings.rules);
    register_pass_info position = {new rules_pass(settings), "build_ssa_passes", 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}
