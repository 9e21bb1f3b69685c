#include "gcc/summaries.h"

#include "gcc/lifter.h"
#include "gcc/prepare.h"
#include "gcc/profile_path.h"
#include "gcc/summary_reader.h"
#include "gcc/summary_table.h"
#include "gcc/summary_writer.h"

extern "C" {
#include "profile/profile.h"
#include "report/values.h"
}

using namespace summaries;

namespace
{

/* Summaries outlive a pass, and each lifted unit. */
arena *const memory = arena_new();
const summary *own;
tree own_symbols;
branch_numbers own_branches;
// NOLINTNEXTLINE(bugprone-sizeof-expression): the root is a pointer.
const ggc_root_tab roots[] = {{&own_symbols, 1, sizeof own_symbols, gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
                              LAST_GGC_ROOT_TAB};
std::unordered_map<tree, tree> real_functions;

/* A copy is compiled with the borrower's options, so whatever decides a result has to agree. */
std::string code_options()
{
    const int flags[] = {flag_wrapv,
                         flag_wrapv_pointer,
                         flag_fp_contract_mode,
                         flag_unsafe_math_optimizations,
                         flag_associative_math,
                         flag_reciprocal_math,
                         flag_finite_math_only,
                         flag_signed_zeros,
                         flag_trapping_math,
                         flag_rounding_math,
                         flag_signaling_nans,
                         flag_errno_math,
                         flag_complex_method,
                         flag_float_store,
                         flag_excess_precision,
                         flag_exceptions,
                         flag_delete_null_pointer_checks,
                         static_cast<int>(flag_sanitize),
                         optimize > 0};
    bool bits_follow_level = flag_unsafe_math_optimizations || flag_associative_math ||
                             flag_reciprocal_math ||
                             direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_BOTH);
    std::string text = std::string(lang_GNU_C()     ? "C"
                                   : lang_GNU_CXX() ? "C++"
                                                    : lang_hooks.name) +
                       " " + version_string;
    for (int flag : flags)
        text += " " + std::to_string(flag);
    return text + " " + std::to_string(bits_follow_level ? optimize + 4 * optimize_size : 0) + " " +
           std::to_string(cl_target_option_hash(TREE_TARGET_OPTION(target_option_default_node)));
}

void summarise()
{
    unit_writer out;
    json_t *code = write_unit(out), *files = json_array();
    json_object_set_new(code, "options", json_string(code_options().c_str()));
    for (const std::string &file : out.files.keys)
        json_array_append_new(files, json_text(static_cast<char *>(arena_own(
                                         memory, g_canonicalize_filename(file.c_str(), nullptr), g_free))));
    own_branches = std::move(out.branches);
    const summary *made = summary_new(memory, code, files);
    own_symbols = make_tree_vec(summary_count(made));
    for (int i = 0; i < summary_count(made); i++) {
        TREE_VEC_ELT(own_symbols, i) = out.symbols.keys[i];
        own = summary_is_entry(made, i) ? made : own;
    }
}

void before_pass(void * /*gate*/, void * /*unused*/)
{
    bool is_profile = current_pass->type == SIMPLE_IPA_PASS && strcmp(current_pass->name, "profile") == 0;
    if (is_profile && (flag_profile_use || flag_profile_values) && !seen_error())
        summarise();
}

using readers = std::map<const summary *, unit_reader>;

void read_entries(readers &all, const loan &taken)
{
    gimple_register_cfg_hooks();
    VEC_EACH(entry, taken.entries) {
        unit_reader &in = all.emplace(entry.source, unit_reader{entry.source}).first->second;
        if (tree copy = read_entry(in, entry.number))
            real_functions[copy] = read_symbol(in, entry.number);
    }
    symtab->process_new_functions();
}

/* The lifter took the copies for local functions, and our weak declarations for the user's. */
void mark_borrowed(ir_unit *unit, const readers &all)
{
    std::unordered_set<tree> copies, unaliased;
    for (const auto &reader : all) {
        for (const auto &copy : reader.second.copies)
            copies.insert(copy.second);
        for (const auto &symbol : reader.second.symbols)
            if (reader.second.symbol(symbol.first).member("unaliased").is_true())
                unaliased.insert(symbol.second);
    }
    VEC_EACH(object, unit->objects)
        if (object->storage == IR_IMPORTED && unaliased.count(static_cast<tree>(object->origin)))
            object->may_be_aliased = false;
    VEC_EACH(lifted, unit->functions) {
        tree decl = static_cast<tree>(lifted->origin);
        if (copies.count(decl) || real_functions.count(decl)) {
            lifted->traits |= IR_BORROWED;
            lifted->replaceable = false;
        }
    }
}

void substitute_entries(ir_unit *unit)
{
    std::unordered_map<tree, ir_function *> by_decl;
    VEC_EACH(lifted, unit->functions)
        by_decl[static_cast<tree>(lifted->origin)] = lifted;
    std::vector<ir_function *> stand_ins(unit->functions.count);
    for (const auto &pair : real_functions) {
        if (!by_decl.count(pair.second))
            continue;
        ir_function *copy = by_decl.at(pair.first), *real = by_decl.at(pair.second);
        copy->symbol = real->symbol;
        copy->name = real->name;
        copy->traits |= real->traits & IR_ADDRESS_TAKEN;
        stand_ins[real->id] = copy;
    }
    loan_substitute(unit, stand_ins.data());
}

} // namespace

void summaries_register(const char *plugin)
{
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab *>(roots));
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, before_pass, nullptr);
}

const summary *summaries_complete_own()
{
    for (int i = 0; own && i < summary_count(own); i++)
        json_array_append_new(own->flows, write_flow(TREE_VEC_ELT(own_symbols, i), own_branches));
    return own;
}

ir_unit *summaries_borrow(ir_unit *unit, const options &settings, loan *taken, remarks *said)
{
    if (!unit->is_timed)
        return unit;
    remarks problems = {};
    shelf *found = shelf_new(memory, profile_path().c_str(), code_options().c_str(), &problems);
    *taken = loan_choose(memory, unit, found, settings.threshold_ns);
    if (taken->entries.count) {
        readers all;
        arena_free(unit->memory);
        read_entries(all, *taken);
        prepare_unit();
        unit = lift_unit();
        mark_borrowed(unit, all);
        substitute_entries(unit);
        profile_read(unit, profile_path().c_str(), said);
    }
    VEC_EACH(problem, problems)
        VEC_PUSH(unit->memory, *said, problem);
    return unit;
}

/* A weak definition is meant to be replaced, and noipa asks that its body not be looked into. */
void summaries_trust_definitions(ir_unit *unit, loan *taken)
{
    VEC_EACH(lifted, unit->functions) {
        tree decl = static_cast<tree>(lifted->origin);
        if (!lifted->replaceable || !lifted->blocks.count || DECL_WEAK(decl) ||
            decl_has_attribute(decl, "noipa"))
            continue;
        cgraph_node *node = cgraph_node::get(decl);
        symtab_node *local = node->callers || node->address_taken ? node->noninterposable_alias() : nullptr;
        if (!local)
            continue;
        lifted->replaceable = false;
        VEC_PUSH(memory, taken->own_bindings, own_binding{linker_name(decl), linker_name(local->decl)});
    }
}

void summaries_export()
{
    if (own)
        define_table(own, own_symbols);
}

tree summaries_real_function(const ir_function *lifted)
{
    auto found = real_functions.find(static_cast<tree>(lifted->origin));
    return found == real_functions.end() ? static_cast<tree>(lifted->origin) : found->second;
}
