#include "gcc/prepare.h"

#include "gcc/unshare.h"

extern "C" {
#include "graph/library.h"
}

namespace
{

/* The library would refuse a null pointer, where a load would crash. */
bool is_address(tree pointer)
{
    const gimple *source = TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_DEF_STMT(pointer) : nullptr;
    return source ? is_gimple_assign(source) && gimple_assign_rhs_code(source) == ADDR_EXPR
                  : TREE_CODE(pointer) == ADDR_EXPR;
}

bool grows_buffer(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && DECL_IN_SYSTEM_HEADER(callee) && gimple_call_num_args(call) > 2 &&
           gimple_call_num_args(call) == unsigned(type_num_arguments(TREE_TYPE(callee))) &&
           library_grows_buffer(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee))) &&
           is_address(gimple_call_arg(call, 0)) && is_address(gimple_call_arg(call, 1));
}

tree load_before(gimple_stmt_iterator *at, tree type, tree address)
{
    tree place = fold_build2(MEM_REF, type, unshare_expr(address), build_int_cst(ptr_type_node, 0));
    gassign *load = gimple_build_assign(make_ssa_name(type), place);
    gimple_set_vuse(load, gimple_vuse(gsi_stmt(*at)));
    gimple_set_no_warning(load, true);
    gsi_insert_before(at, load, GSI_SAME_STMT);
    return gimple_assign_lhs(load);
}

/* getline(&line, &size, file) becomes getline(&line, &size, file, line, size), so that the buffer which
   it fills is an operand like any other. The callee never looks at the last two. */
void show_buffer(gimple_stmt_iterator *at, gcall *call)
{
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        arguments.safe_push(gimple_call_arg(call, i));
    arguments.safe_push(load_before(at, ptr_type_node, arguments[0]));
    arguments.safe_push(load_before(at, size_type_node, arguments[1]));
    gcall *longer = gimple_build_call_vec(gimple_call_fn(call), arguments);
    gimple_call_set_lhs(longer, gimple_call_lhs(call));
    gimple_call_copy_flags(longer, call);
    gimple_move_vops(longer, call);
    gsi_replace(at, longer, true);
}

void show_buffers()
{
    bool changed = false;
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
        if (call && grows_buffer(call)) {
            show_buffer(&at, call);
            changed = true;
        }
    }
    if (changed)
        cgraph_edge::rebuild_edges();
}

} // namespace

void prepare_unit()
{
    cgraph_node *node = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        if (!gimple_in_ssa_p(DECL_STRUCT_FUNCTION(node->decl)))
            continue;
        function_scope scope(node->decl);
        unshare_scalars();
        show_buffers();
    }
}
