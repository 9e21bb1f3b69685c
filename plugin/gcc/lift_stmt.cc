/* Lifts one statement. Whatever the IR cannot describe exactly becomes IR_OPAQUE. */
#include "gcc/lifter.h"

namespace
{

void add_argument(lifter &state, ir_stmt *stmt, tree argument)
{
    VEC_PUSH(state.unit->memory, stmt->args, lift_operand(state, argument));
}

struct leaf_walk {
    lifter &state;
    ir_stmt *stmt;
};

tree collect_leaf(tree *node, int *descend, void *context)
{
    auto &walk = *static_cast<leaf_walk *>(context);
    bool is_address = TREE_CODE(*node) == ADDR_EXPR && is_gimple_min_invariant(*node);
    if (is_address || TREE_CODE(*node) == SSA_NAME || CONSTANT_CLASS_P(*node) || is_in_memory(*node)) {
        add_argument(walk.state, walk.stmt, *node);
        *descend = false;
    }
    return NULL_TREE;
}

/* Adds the values, constants and memory that an expression of any shape mentions. */
void add_leaves(lifter &state, ir_stmt *stmt, tree expression)
{
    leaf_walk walk = {state, stmt};
    walk_tree(&expression, collect_leaf, &walk, nullptr);
}

ir_relation relation_of(tree_code code)
{
    static const std::pair<tree_code, ir_relation> relations[] = {{EQ_EXPR, IR_EQ}, {NE_EXPR, IR_NE},
                                                                  {LT_EXPR, IR_LT}, {LE_EXPR, IR_LE},
                                                                  {GT_EXPR, IR_GT}, {GE_EXPR, IR_GE}};
    for (const auto &relation : relations)
        if (relation.first == code)
            return relation.second;
    return IR_UNORDERED;
}

ir_op operation_of(tree_code code)
{
    static const std::pair<tree_code, ir_op> operations[] = {
        {NOP_EXPR, IR_CONVERT},       {CONVERT_EXPR, IR_CONVERT},  {FLOAT_EXPR, IR_CONVERT},
        {FIX_TRUNC_EXPR, IR_CONVERT}, {PLUS_EXPR, IR_ADD},         {POINTER_PLUS_EXPR, IR_ADD},
        {MINUS_EXPR, IR_SUB},         {POINTER_DIFF_EXPR, IR_SUB}, {MULT_EXPR, IR_MUL},
        {TRUNC_DIV_EXPR, IR_DIV},     {EXACT_DIV_EXPR, IR_DIV},    {RDIV_EXPR, IR_DIV},
        {TRUNC_MOD_EXPR, IR_MOD},     {NEGATE_EXPR, IR_NEGATE},    {ABS_EXPR, IR_ABS},
        {MIN_EXPR, IR_MIN},           {MAX_EXPR, IR_MAX},          {BIT_AND_EXPR, IR_AND},
        {BIT_IOR_EXPR, IR_OR},        {BIT_XOR_EXPR, IR_XOR},      {BIT_NOT_EXPR, IR_NOT},
        {LSHIFT_EXPR, IR_SHL},        {RSHIFT_EXPR, IR_SHR},       {COND_EXPR, IR_SELECT}};
    for (const auto &operation : operations)
        if (operation.first == code)
            return operation.second;
    return TREE_CODE_CLASS(code) == tcc_comparison ? IR_COMPARE : IR_COMPUTE;
}

void lift_operation(lifter &state, ir_stmt *stmt, gassign *assignment)
{
    bool is_scalar = stmt->dest.type.kind != IR_OTHER;
    for (unsigned i = 1; i < gimple_num_ops(assignment); i++) {
        tree operand = gimple_op(assignment, i);
        add_leaves(state, stmt, operand);
        is_scalar = is_scalar && !COMPARISON_CLASS_P(operand) && VEC_LAST(stmt->args).type.kind != IR_OTHER;
    }
    tree_code code = gimple_assign_rhs_code(assignment);
    stmt->op = is_scalar ? operation_of(code) : IR_COMPUTE;
    if (stmt->op == IR_COMPARE)
        stmt->relation = relation_of(code);
}

void lift_assignment(lifter &state, ir_stmt *stmt, gassign *assignment)
{
    stmt->dest = lift_operand(state, gimple_assign_lhs(assignment));
    tree source = gimple_assign_rhs1(assignment);
    if (gimple_clobber_p(assignment)) {
        stmt->op = IR_CLOBBER;
        stmt->ends_lifetime = clobber_ends_storage(assignment);
    } else if (!gimple_assign_single_p(assignment)) {
        lift_operation(state, stmt, assignment);
    } else if (TREE_CODE(source) == ADDR_EXPR && !is_gimple_min_invariant(source)) {
        stmt->op = IR_ADDRESS_OF;
        VEC_PUSH(state.unit->memory, stmt->args, lift_memory(state, TREE_OPERAND(source, 0)));
    } else if (stmt->dest.kind != IR_VALUE || is_gimple_val(source) || is_in_memory(source)) {
        stmt->op = IR_COPY;
        add_argument(state, stmt, source);
    } else if (TREE_CODE(source) == OBJ_TYPE_REF) {
        stmt->op = IR_COPY;
        add_argument(state, stmt, OBJ_TYPE_REF_EXPR(source));
    } else {
        stmt->op = IR_COMPUTE;
        add_leaves(state, stmt, source);
    }
}

bool is_expectation(const gcall *call)
{
    return gimple_call_builtin_p(call, BUILT_IN_EXPECT) ||
           gimple_call_builtin_p(call, BUILT_IN_EXPECT_WITH_PROBABILITY) ||
           gimple_call_internal_p(call, IFN_BUILTIN_EXPECT);
}

/* The sanitizer's checks print and OpenMP's markers belong to their loop, though GCC calls them const. */
bool is_pure_internal(const gcall *call)
{
    const char *name = internal_fn_name(gimple_call_internal_fn(call));
    for (const char *prefix : {"UBSAN_", "GOMP_", "GOACC_"})
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            return false;
    return (gimple_call_flags(call) & ECF_CONST) && !gimple_has_side_effects(call);
}

void lift_internal_call(lifter &state, ir_stmt *stmt, gcall *call)
{
    if (!is_pure_internal(call)) {
        state.inexact = true;
    } else if (stmt->dest.kind == IR_MEMORY) {
        /* -ftrivial-auto-var-init fills a variable with a pattern. */
        state.inexact |= strcmp(internal_fn_name(gimple_call_internal_fn(call)), "DEFERRED_INIT") != 0;
        stmt->op = IR_COPY;
        add_argument(state, stmt, build_constructor(TREE_TYPE(gimple_call_lhs(call)), nullptr));
    } else {
        stmt->op = IR_COMPUTE;
        for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
            add_argument(state, stmt, gimple_call_arg(call, i));
            state.inexact |= VEC_LAST(stmt->args).kind == IR_MEMORY;
        }
    }
}

void lift_call(lifter &state, ir_stmt *stmt, gcall *call)
{
    stmt->dest = lift_operand(state, gimple_call_lhs(call));
    if (is_expectation(call)) {
        stmt->op = stmt->dest.kind == IR_NONE ? IR_COMPUTE : IR_COPY;
        add_argument(state, stmt, gimple_call_arg(call, 0));
        return;
    }
    if (gimple_call_internal_p(call)) {
        lift_internal_call(state, stmt, call);
        return;
    }
    stmt->op = IR_CALL;
    tree callee = gimple_call_fn(call);
    if (tree decl = gimple_call_fndecl(call))
        stmt->callee = ir_function_address(lift_function(state, decl));
    else
        stmt->callee =
            lift_operand(state, TREE_CODE(callee) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(callee) : callee);
    state.inexact |= stmt->callee.kind != IR_FUNCTION && stmt->callee.kind != IR_VALUE;
    stmt->chain = lift_operand(state, gimple_call_chain(call));
    stmt->lends_dest = stmt->dest.kind == IR_MEMORY && gimple_call_return_slot_opt_p(call);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        add_argument(state, stmt, gimple_call_arg(call, i));
}

/* An asm may define several values. The first is its dest, and all have it as their definition. */
void add_opaque_output(lifter &state, ir_stmt *stmt, tree output)
{
    bool is_value = TREE_CODE(output) == SSA_NAME;
    if (is_value)
        lift_value(state, output)->definition = stmt;
    if (stmt->dest.kind == IR_NONE && (is_value || is_in_memory(output)))
        stmt->dest = lift_operand(state, output);
    else if (!is_value)
        add_leaves(state, stmt, output);
}

void lift_opaque(lifter &state, ir_stmt *stmt, gimple *original)
{
    stmt->op = IR_OPAQUE;
    stmt->args = {};
    stmt->dest = stmt->callee = stmt->chain = {};
    stmt->lends_dest = stmt->ends_lifetime = false;
    if (auto *assembly = dyn_cast<gasm *>(original)) {
        for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
            add_opaque_output(state, stmt, TREE_VALUE(gimple_asm_output_op(assembly, i)));
        for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
            add_leaves(state, stmt, TREE_VALUE(gimple_asm_input_op(assembly, i)));
        return;
    }
    tree output = gimple_get_lhs(original);
    if (output)
        add_opaque_output(state, stmt, output);
    for (unsigned i = output ? 1 : 0; i < gimple_num_ops(original); i++)
        add_leaves(state, stmt, gimple_op(original, i));
}

/* A function may turn these options on for itself. */
bool traps_on_purpose(gimple *original)
{
    return (flag_trapv || cfun->can_throw_non_call_exceptions) && is_gimple_assign(original) &&
           gimple_could_trap_p(original);
}

void lift_exactly(lifter &state, ir_stmt *stmt, gimple *original)
{
    if (auto *assignment = dyn_cast<gassign *>(original)) {
        lift_assignment(state, stmt, assignment);
    } else if (auto *call = dyn_cast<gcall *>(original)) {
        lift_call(state, stmt, call);
    } else if (auto *branch = dyn_cast<gcond *>(original)) {
        stmt->op = IR_BRANCH;
        stmt->relation = relation_of(gimple_cond_code(branch));
        add_argument(state, stmt, gimple_cond_lhs(branch));
        add_argument(state, stmt, gimple_cond_rhs(branch));
    } else if (auto *choice = dyn_cast<gswitch *>(original)) {
        stmt->op = IR_SWITCH;
        add_argument(state, stmt, gimple_switch_index(choice));
    } else if (auto *exit = dyn_cast<greturn *>(original)) {
        stmt->op = IR_RETURN;
        if (tree result = gimple_return_retval(exit))
            add_argument(state, stmt, result);
    } else {
        state.inexact = true;
    }
}

} // namespace

void lift_stmt(lifter &state, ir_block *block, gimple *original)
{
    enum gimple_code code = gimple_code(original);
    if (code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP || code == GIMPLE_PREDICT)
        return;
    ir_stmt *stmt = ir_append(block, IR_OPAQUE);
    stmt->origin = original;
    stmt->location = lift_location(gimple_location(original));
    stmt->may_throw = stmt_could_throw_p(cfun, original);

    state.inexact = traps_on_purpose(original);
    lift_exactly(state, stmt, original);
    /* A terminator stays one: its operands can only be inexact as an address that it compares. */
    if (state.inexact && stmt->op < IR_JUMP)
        lift_opaque(state, stmt, original);
}
