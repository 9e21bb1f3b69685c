/* What the files that lower a draft share. lower.cc explains how they fit together. */
#ifndef LIBPAR_GCC_LOWER_PARTS_H
#define LIBPAR_GCC_LOWER_PARTS_H

#include "gcc/lower.h"

extern "C" {
#include "ir/draft_parts.h"
}

namespace lower
{

/* The declarations of what a draft made, by ir_function or ir_object. */
using symbols = std::unordered_map<const void *, tree>;

/* What pragmas and options say about one of the source's loops. */
struct loop_hints {
    unsigned short unroll, owned_clique;
    int safelen;
    bool dont_vectorize, force_vectorize, is_finite;
    bool is_proved; /* `safelen` is our own finding, not the user's promise */
};

/* The state of lowering one draft function, which is `cfun`. */
struct body {
    const draft_function *drafted;
    const symbols &globals;
    /* What stands here for a draft's value or local, or for an SSA name or a local of the source. In an
       edit, an SSA name has an entry only once it is demoted. */
    std::unordered_map<const void *, tree> locals{};
    std::unordered_map<tree, const ir_value *> shared{};
    std::map<unsigned, unsigned> cliques{};
    unsigned classes_clique = 0; /* tells the draft's alias classes apart, once it has one */
    draft_blocks order{};
    /* By draft block. A statement that throws splits its block; there is no last part after a call that does
       not return, and no part at all of a block that is unreachable. */
    std::vector<basic_block> first{}, last{};
    /* Blocks go by their indices here, which stay good when unreachable blocks are deleted. */
    std::vector<int> first_index{};
    std::map<int, loop_hints> exit_tests{};
    /* Where statements are being added, or null after a call that does not return. */
    basic_block current = nullptr;

    bool is_edit() const
    {
        return drafted->kind == DRAFT_EDIT;
    }
};

template <typename Node> tree tree_of(const Node &node)
{
    return static_cast<tree>(node.origin);
}

inline gimple *gimple_of(const ir_stmt *stmt)
{
    return static_cast<gimple *>(stmt->origin);
}

inline edge edge_of(const ir_edge *lifted)
{
    return static_cast<edge>(lifted->origin);
}

inline basic_block block_of(const ir_block *lifted)
{
    return static_cast<basic_block>(lifted->origin);
}

/* lower_symbols.cc */
tree type_of(ir_type type);
symbols declare_symbols(const draft *code);
tree global_address(const symbols &globals, ir_operand address);
tree address_within(tree object, int64_t offset);

/* lower_operands.cc */
/* The parameter, static chain or result slot whose first value this is; else null. */
tree incoming_decl(tree name);
tree new_variable(tree type);
/* Marks a statement of our own, about which no warning would make sense. */
gimple *quiet(gimple *stmt);
void append(body &into, gimple *stmt);
tree compute(body &into, tree_code code, tree type, tree a, tree b = NULL_TREE);
tree convert_to(body &into, tree type, tree value);
tree memory_at(body &into, tree type, tree address, tree offset);
/* An access like one to the whole of `object`, but at `address`. */
tree object_at(body &into, tree object, tree address);
tree assigned_name(body &into, tree name);
tree assigned_value(body &into, const ir_value *value);
tree lower_operand(body &into, ir_operand operand);
/* A copy of one of the source's operands that is valid here. */
tree copy_operand(body &into, tree original);
/* Both give 0, which promises nothing, once the numbers run out. */
unsigned new_clique();
unsigned copy_clique(body &into, unsigned clique);

/* lower_stmts.cc */
void lower_stmt(body &into, const draft_stmt *stmt);
/* A function's declaration, or a variable that points to a function. */
tree lower_callee(body &into, ir_operand callee);
/* Null unless the callee is declared with one. */
tree prototype_of(tree callee);
tree type_for_call(tree result, const vec<tree> &arguments);
gcall *build_call(tree callee, tree type, const vec<tree> &arguments);
void end_if_no_return(body &into, gcall *call);
void append_unreachable(body &into);
tree fit_argument(body &into, tree callee, unsigned position, tree argument);

/* lower_copies.cc */
void lower_copy(body &into, const draft_stmt *stmt);
void append_copy(body &into, gimple *copy, const gimple *original);
gimple *copy_stmt(body &into, gimple *original);

/* lower_blocks.cc */
basic_block new_block(basic_block after);
edge connect(basic_block from, basic_block to);
void lower_blocks(body &into);
/* Renames variables into SSA form, finds the loops and tidies the flow graph. */
void settle(body &into);

/* lower_edit.cc */
void lower_edit(body &into);

/* lower_demote.cc */
/* Makes the original code agree with the variables of an edit, and drops what it made unreachable. */
void demote_names(body &into);

/* Gives a memory operand its base in that clique, as a restrict pointer would. */
void classify(body &into, tree *access, ir_operand alias_class);

} // namespace lower

#endif
