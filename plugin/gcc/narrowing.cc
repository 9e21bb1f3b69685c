#include "gcc/narrowing.h"

namespace
{

const int first_sound_version = 15;

bool narrows_float_vector(const gimple *stmt)
{
    if (!is_gimple_assign(stmt) || !CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(stmt)))
        return false;
    tree to = TREE_TYPE(gimple_assign_lhs(stmt));
    tree from = TREE_TYPE(gimple_assign_rhs1(stmt));
    return VECTOR_FLOAT_TYPE_P(to) && VECTOR_FLOAT_TYPE_P(from) &&
           element_precision(to) < element_precision(from);
}

tree constrained(const char *constraint, tree operand)
{
    tree text = build_string(static_cast<unsigned>(strlen(constraint)) + 1, constraint);
    return build_tree_list(build_tree_list(NULL_TREE, text), operand);
}

/* result = narrow(x) becomes hidden = narrow(x); asm("" : "=x"(result) : "0"(hidden)). */
void hide_result(gimple_stmt_iterator *at)
{
    gimple *narrowing = gsi_stmt(*at);
    tree result = gimple_assign_lhs(narrowing);
    tree hidden = make_ssa_name(TREE_TYPE(result));
    gimple_assign_set_lhs(narrowing, hidden);
    update_stmt(narrowing);
    vec<tree, va_gc> *inputs = nullptr;
    vec<tree, va_gc> *outputs = nullptr;
    vec_safe_push(outputs, constrained("=x", result));
    vec_safe_push(inputs, constrained("0", hidden));
    gasm *barrier = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
    SSA_NAME_DEF_STMT(result) = barrier;
    gsi_insert_after(at, barrier, GSI_NEW_STMT);
}

const pass_data narrowing_pass_data = {
    GIMPLE_PASS, "*libpar_narrowing", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0};

class narrowing_pass : public gimple_opt_pass
{
  public:
    narrowing_pass() : gimple_opt_pass(narrowing_pass_data, g)
    {
    }

    opt_pass *clone() override
    {
        return new narrowing_pass;
    }

    unsigned execute(function *body) override
    {
        basic_block block = nullptr;
        FOR_EACH_BB_FN(block, body)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (narrows_float_vector(gsi_stmt(at)))
                hide_result(&at);
        return 0;
    }
};

} // namespace

void narrowing_register(const char *plugin)
{
    if (BUILDING_GCC_MAJOR >= first_sound_version)
        return;
    register_pass_info after_each = {new narrowing_pass, "slp", 0, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &after_each);
}
