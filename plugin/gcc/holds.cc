#include "gcc/holds.h"

#include "gcc/attributes.h"

namespace
{

/* An attribute, because a part that GCC splits off a held function inherits it along with the hold.
   The space keeps users from writing it. */
const char HELD[] = "libpar held";

bool holding = true;
/* For each recursive function's DECL_UID, the number of its cycle in the call graph. */
std::unordered_map<unsigned, int> cycles;

int cycle_of(tree function)
{
    cgraph_node *node = cgraph_node::get(function);
    auto found = node ? cycles.find(DECL_UID(node->ultimate_alias_target()->decl)) : cycles.end();
    return found == cycles.end() ? -1 : found->second;
}

bool calls_itself(cgraph_node *node)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->recursive_p())
            return true;
    return false;
}

void find_cycles()
{
    std::vector<cgraph_node *> components(symtab->cgraph_count);
    int count = ipa_reduced_postorder(components.data(), true, nullptr);
    for (int i = 0; i < count; i++) {
        vec<cgraph_node *> members = ipa_get_nodes_in_cycle(components[i]);
        if (members.length() > 1 || calls_itself(components[i]))
            for (cgraph_node *member : members)
                cycles[DECL_UID(member->decl)] = i;
        members.release();
    }
    ipa_free_postorder_info();
}

/* Reads the statements, because a function has no call edges while its early passes run. */
unsigned count_recursive_calls(function *body)
{
    int cycle = cycle_of(body->decl);

    unsigned count = 0;
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, body)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        tree callee = is_gimple_call(gsi_stmt(at)) ? gimple_call_fndecl(gsi_stmt(at)) : NULL_TREE;
        count += callee == body->decl || (callee && cycle >= 0 && cycle_of(callee) == cycle);
    }
    return count;
}

bool has_loops(function *body)
{
    return loops_for_fn(body) && loops_for_fn(body)->tree_root->inner;
}

/* GCC discards an extern inline body as soon as it looks uninlinable. */
bool can_hold(tree function)
{
    return !DECL_DISREGARD_INLINE_LIMITS(function) && !DECL_EXTERNAL(function) &&
           !decl_has_attribute(function, "always_inline");
}

bool is_wanted_whole(function *body)
{
    return has_loops(body) || attribute_traits(body->decl) || count_recursive_calls(body) > 0;
}

void inherit_from_unheld_callees(function *body)
{
    for (cgraph_edge *call = cgraph_node::get(body->decl)->callees; call; call = call->next_callee) {
        cgraph_node *callee = call->callee->ultimate_alias_target();
        if (callee->definition && !can_hold(callee->decl))
            attributes_inherit(body->decl, callee->decl);
    }
}

/* GCC asks this before every pass, whether or not the pass is enabled. Callees finish their early passes
   before their callers start, and "fnsplit" is the last of those to change a body. */
void before_pass(void *gate, void * /*unused*/)
{
    if (!holding || !current_pass->name || seen_error())
        return;
    bool &runs = *static_cast<bool *>(gate);
    auto is_pass = [](const char *name) { return strcmp(current_pass->name, name) == 0; };
    if (is_pass("opt_local_passes")) {
        find_cycles();
    } else if (is_pass("einline")) {
        inherit_from_unheld_callees(cfun);
    } else if (is_pass("tailr")) {
        runs = runs && count_recursive_calls(cfun) < 2;
    } else if (is_pass("feedback_fnsplit")) {
        /* The part that it splits off would lose the durations that were measured for it. */
        runs = runs && !is_wanted_whole(cfun);
    } else if (is_pass("fnsplit")) {
        runs = runs && !attribute_traits(cfun->decl) && count_recursive_calls(cfun) == 0;
        if (is_wanted_whole(cfun))
            holds_add(cfun->decl);
    }
}

void eliminate_tail_recursion(opt_pass &pass)
{
    if (!optimize || optimize_debug || !pass.gate(cfun))
        return;
    /* The pass adds a loop, which needs dominators. */
    calculate_dominance_info(CDI_DOMINATORS);
    pass.execute(cfun);
    cleanup_tree_cfg(TODO_update_ssa_only_virtuals);
    if (need_ssa_update_p(cfun))
        update_ssa(TODO_update_ssa_only_virtuals);
    cgraph_edge::rebuild_edges();
    free_dominance_info(CDI_DOMINATORS);
}

} // namespace

void holds_register(const char *plugin)
{
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, before_pass, nullptr);
}

void holds_add(tree function)
{
    if (DECL_UNINLINABLE(function) || !can_hold(function))
        return;
    DECL_UNINLINABLE(function) = true;
    decl_add_attribute(function, HELD);
}

void holds_release()
{
    holding = false;
    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION(node)
    {
        if (decl_has_attribute(node->decl, HELD)) {
            DECL_UNINLINABLE(node->decl) = false;
            DECL_ATTRIBUTES(node->decl) = remove_attribute(HELD, DECL_ATTRIBUTES(node->decl));
        }
    }
}

/* GCC runs the pass again by itself, but only after it has decided how to inline the recursion. */
void holds_catch_up()
{
    std::unique_ptr<opt_pass> pass(make_pass_tail_recursion(g));
    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (gimple_in_ssa_p(body) && count_recursive_calls(body) > 1) {
            function_scope scope(node->decl);
            eliminate_tail_recursion(*pass);
        }
    }
}
