/* The plugin's entry point, and its one pass: lift, plan, report, lower. */
#include "gcc/gcc.h"

#include "gcc/attributes.h"
#include "gcc/holds.h"
#include "gcc/lift.h"
#include "gcc/lower.h"
#include "gcc/narrowing.h"
#include "gcc/prepare.h"
#include "gcc/profile_path.h"
#include "gcc/remarks.h"
#include "gcc/rules_pass.h"
#include "gcc/summaries.h"

#include <plugin-version.h>

extern "C" {
#include "ir/text.h"
#include "ir/verify.h"
#include "pipeline.h"
#include "profile/profile.h"
}

int plugin_is_GPL_compatible;

namespace
{

options settings;

void transform_unit()
{
    prepare_unit();
    ir_unit *unit = lift_unit();
    remarks said = {};
    loan taken = {};
    bool is_stage_two = flag_profile_use && !profile_arc_flag;
    if (is_stage_two) {
        profile_read(unit, profile_path().c_str(), &said);
        /* Training always changes it, and nothing else changes a summary. */
        if (unit->is_timed)
            add_dependency(profile_path().c_str());
        unit = summaries_borrow(unit, settings, &taken, &said);
    }
    if (!profile_arc_flag)
        summaries_trust_definitions(unit, &taken);
    if (dump_file)
        fputs(ir_print(unit), dump_file);
    if (const char *broken = flag_checking ? ir_verify(unit) : nullptr)
        internal_error("libpar: %s", broken);

    draft *code = draft_new(unit);
    if (profile_arc_flag)
        profile_instrument(unit, &settings, arena_printf(unit->memory, "%s", profile_path().c_str()),
                           summaries_complete_own(), code);
    else
        pipeline_run(unit, &settings, &taken, code, &said);
    remarks_print(said);
    if (!seen_error())
        lower_draft(code);
    if (is_stage_two && !seen_error())
        summaries_export();
    arena_free(unit->memory);
    /* GCC's collector maps pages of its own, so it would never use these again. */
    malloc_trim(0);
}

/* These options add effects that the IR does not show, or count on the program's own threads. */
const char *conflicting_option()
{
    const std::pair<bool, const char *> conflicts[] = {
        {profile_arc_flag && !flag_profile_values, "--coverage or -fprofile-arcs"},
        {flag_sanitize & SANITIZE_THREAD, "-fsanitize=thread"},
        {flag_sanitize & (SANITIZE_ADDRESS | SANITIZE_HWADDRESS), "-fsanitize=address"},
        {flag_non_call_exceptions, "-fnon-call-exceptions"},
        {flag_trapv, "-ftrapv"}};
    for (const auto &conflict : conflicts)
        if (conflict.first)
            return conflict.second;
    return nullptr;
}

void say_disabled(const char *option)
{
    std::string text = std::string("nothing runs in parallel under ") + option;
    remark why = {REMARK_MISSED, nullptr, nullptr, text.c_str()};
    remarks_print({&why, 1});
}

const pass_data libpar_pass_data = {SIMPLE_IPA_PASS, "libpar", OPTGROUP_LOOP, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};

class libpar_pass : public simple_ipa_opt_pass
{
  public:
    libpar_pass() : simple_ipa_opt_pass(libpar_pass_data, g)
    {
    }

    unsigned execute(function * /*none*/) override
    {
        holds_release();
        if (seen_error())
            return 0;
        if (const char *option = conflicting_option())
            say_disabled(option);
        else
            transform_unit();
        holds_catch_up();
        return 0;
    }
};

/* plugin_default_version_check also compares configure's arguments, which repackagers edit. */
bool check_version(const plugin_gcc_version &running)
{
    if (strcmp(running.basever, gcc_version.basever) == 0 &&
        strcmp(running.datestamp, gcc_version.datestamp) == 0)
        return true;
    error("libpar: built for GCC %s (%s), but loaded into GCC %s (%s)", gcc_version.basever,
          gcc_version.datestamp, running.basever, running.datestamp);
    return false;
}

const char *own_directory()
{
    Dl_info library = {};
    dladdr(&settings, &library);
    char *path = lrealpath(library.dli_fname);
    *strrchr(path, '/') = '\0';
    return path;
}

/* A bad argument fails the compilation by its own error, without GCC's "failed to initialize". */
void read_arguments(const plugin_name_args &plugin)
{
    arena *memory = arena_new();
    settings = options_default();
    settings.checking = flag_checking;
    settings.runtime_directory = own_directory();
    for (int i = 0; i < plugin.argc; i++)
        if (const char *problem = options_set(memory, &settings, plugin.argv[i].key, plugin.argv[i].value))
            error("libpar: %s", problem);
    /* Not stdout, which carries the assembly under -pipe. */
    if (settings.help)
        fputs(options_help(memory), stderr);
    arena_free(memory);
}

} // namespace

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    if (!check_version(*version))
        return 1;
    narrowing_register(plugin->base_name);
    /* With -flto, each unit was transformed when it was compiled. */
    if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0)
        return 0;
    read_arguments(*plugin);

    const char *name = plugin->base_name;
    register_callback(
        name, PLUGIN_ATTRIBUTES, [](void *, void *) { attributes_register(); }, nullptr);
    holds_register(name);
    summaries_register(name);
    rules_pass_register(name, settings);
    register_pass_info position = {new libpar_pass, "profile", 1, PASS_POS_INSERT_AFTER};
    register_callback(name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
    return 0;
}
