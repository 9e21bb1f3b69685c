/* Code that we add to the unit: new functions, new data, and detours in the user's functions.
   plugin/gcc/ lowers a draft to GIMPLE without knowing what it is for.

   Drafts are not in SSA form. Each ir_value is a variable of the draft function that mentions it, and may
   be assigned any number of times. Copies always come from the code as it was lifted, whatever detours
   the same draft adds to it. */
#ifndef LIBPAR_IR_DRAFT_H
#define LIBPAR_IR_DRAFT_H

#include "ir/ir.h"

#include <stddef.h>

typedef struct draft draft;
typedef struct draft_function draft_function;
typedef struct draft_block draft_block;
typedef struct draft_stmt draft_stmt;

draft *draft_new(ir_unit *unit);

/* Functions. */

/* A new local function, compiled with the options of `source`, whose statements it may copy. It has its
   own copy of each local object of `source` that it mentions, unless draft_share says otherwise. */
draft_function *draft_outline(draft *code, ir_function *source, const char *suffix, ir_type result);
/* Likewise, but with the parameters, result and inlining attributes of `source`. */
draft_function *draft_clone(draft *code, ir_function *source, const char *suffix);
/* A local function with the unit's own options. It copies nothing, and is never inlined. */
draft_function *draft_helper(draft *code, const char *name, ir_type result, bool is_cold);
/* A helper that runs when the unit is loaded. */
draft_function *draft_constructor(draft *code, const char *name);
/* The user's function itself, unless it has abnormal edges; always the same handle. Its blocks are reached
   through diversions, and a value of the function that they assign is assigned for the original code too. */
draft_function *draft_edit(draft *code, ir_function *function);

/* Asks for a clone to be inlined whatever its size. */
void draft_inline(draft_function *clone);
/* Appends a parameter to an outline or a clone. */
ir_value *draft_parameter(draft_function *function, ir_type type);
ir_value *draft_variable(draft_function *function, ir_type type);
/* Stack memory, aligned for any scalar, that may hold values of any type. */
ir_object *draft_local(draft_function *function, const char *name, int64_t size);
/* Every mention of the source's local `object` in this outline means the memory at `address`. */
void draft_share(draft_function *function, ir_object *object, ir_value *address);
ir_operand draft_function_address(draft_function *function);
/* Declares a function by its linker name. A weak one's address may be tested for NULL. */
ir_operand draft_external(draft *code, const char *symbol, bool weak);

/* Data. */

/* Writable static data, local to the unit, aligned to a cache line. NULL `bytes` are zeroes. */
ir_object *draft_data(draft *code, const char *name, const void *bytes, size_t size);
/* Zeroed data of which each executable or shared library has one copy, however many units define it. */
ir_object *draft_common_data(draft *code, const char *symbol, size_t size);
/* Declares data by its linker name. Its address is NULL if nothing defines it. */
ir_object *draft_weak_data(draft *code, const char *symbol);
ir_operand draft_string(draft *code, const char *text);
/* The aligned pointer at `offset` in the data starts as `address`: an IR_ADDRESS or IR_FUNCTION. */
void draft_relocate(draft *code, ir_object *data, size_t offset, ir_operand address);

/* Blocks. The first one made in an outline or a clone is its entry. Unreachable ones are dropped. */

draft_block *draft_block_new(draft_function *function);
draft_function *draft_owner(const draft_block *block);

/* Statements. Operands of different integer or pointer types are converted to the result's type. */

/* Copies a statement that is neither a PHI nor a terminator. In an edit, an exception that it throws goes
   where the original's does. Elsewhere it must not throw. */
draft_stmt *draft_copy(draft_block *block, const ir_stmt *original);
enum { DRAFT_DEST = -1 };
/* The IR_MEMORY operand at this position is accessed `bytes` away from its own address. That may be
   another object, so `bytes` must be zero, or come from the runtime, where GCC cannot see. */
void draft_displace(draft_stmt *copy, int position, ir_operand bytes);
draft_stmt *draft_last(draft_block *block);
/* Within its function, operands of different classes share no byte that is written. It may be a store too. */
void draft_classify(draft_stmt *copy, int position, uint16_t alias_class);
void draft_replace_argument(draft_stmt *copy, int position, ir_operand argument);
void draft_append_argument(draft_stmt *copy, ir_operand argument);
/* With an IR_VALUE, the call keeps its function type. */
void draft_replace_callee(draft_stmt *copy, ir_operand callee);

/* `source` is any operand but IR_MEMORY; it is converted if both are integers or pointers. */
void draft_assign(draft_block *block, ir_value *variable, ir_operand source);
/* IR_CONVERT to IR_SHR; `b` is IR_NONE for the unary ones. Adding to a pointer adds bytes. */
ir_operand draft_compute(draft_block *block, ir_op op, ir_type type, ir_operand a, ir_operand b);
/* Where the `size` bytes of one of the source's refs start. */
ir_operand draft_address_of(draft_block *block, const ir_ref *ref);
/* These may alias anything, and need only 8-byte alignment. */
ir_operand draft_load(draft_block *block, ir_type type, ir_operand address, int64_t offset);
void draft_store(draft_block *block, ir_operand address, int64_t offset, ir_operand value);
void draft_copy_bytes(draft_block *block, ir_operand to, ir_operand from, int64_t size);
/* Atomically stores a pointer where there is NULL, and loads one with all that was written before it. */
void draft_publish(draft_block *block, ir_operand address, ir_operand pointer);
ir_operand draft_acquire(draft_block *block, ir_operand address);

typedef enum {
    DRAFT_NO_RETURN = 1 << 0,
    DRAFT_KEEPS_NOTHING = 1 << 1 /* neither follows nor lets escape the pointers that it is given */
} draft_call_trait;

/* Calls a function, or a pointer to one, that does not throw. It may be variadic. An IR_VOID result gives
   IR_NONE. */
ir_operand draft_call(draft_block *block, ir_operand callee, ir_type result, const ir_operand *arguments,
                      size_t count, uint32_t traits);

/* Terminators: one for each block. */

typedef enum { DRAFT_EVEN, DRAFT_LIKELY, DRAFT_UNLIKELY } draft_odds;

void draft_jump(draft_block *block, draft_block *target);
/* Compares in the type of `a`. */
void draft_branch(draft_block *block, ir_operand a, ir_relation relation, ir_operand b, draft_odds odds,
                  draft_block *if_true, draft_block *if_false);
/* The block's branch leaves a loop whose iterations are independent, and asks GCC to vectorise it. */
void draft_vectorise(draft_block *test);
/* Or else asks GCC not to. */
void draft_keep_scalar(draft_block *test);
/* Copies an IR_BRANCH or IR_SWITCH; `targets` parallel its block's successors. */
void draft_copy_branch(draft_block *block, const ir_stmt *original, draft_block *const *targets);
/* Copies an IR_RETURN into a clone. */
void draft_copy_return(draft_block *block, const ir_stmt *original);
void draft_return(draft_block *block, ir_operand value);
void draft_unreachable(draft_block *block);

/* Copies of control flow. */

typedef bool draft_phi_filter(const ir_stmt *phi, const void *context);
/* Gives the PHIs at the edge's end their arguments, all at once. `wanted` may be NULL, for all of them. */
void draft_move_phis(draft_block *block, const ir_edge *edge, draft_phi_filter *wanted, const void *context);
/* Copies any terminator but a return. A NULL target is never taken; if all are, it leaves the block open
   and returns false. */
bool draft_copy_terminator(draft_block *block, const ir_stmt *original, draft_block **targets);

typedef struct {
    /* Writes a block's statements other than its PHIs and terminator, and returns the block that they end in.
     */
    draft_block *(*fill)(draft_block *block, const ir_block *original, void *context);
    bool (*drops)(const ir_block *original, void *context); /* may be NULL */
    draft_block *escape; /* stands for the blocks that are dropped, and follows a call that does not return */
    void *context;
} draft_copier;

/* Goes on from `entry`, a block of a clone, with a copy of its source's body. */
void draft_copy_body(draft_block *entry, const draft_copier *copier);

/* Detours, in an edit. Several at one place run in the order in which they were made. */

typedef struct {
    draft_block *enter; /* empty: control that reaches the place comes here */
    draft_block *leave; /* already terminated: goes on from the place */
} draft_detour;

/* Before a statement that is not a PHI. */
draft_detour draft_divert(draft_function *edit, const ir_stmt *before);
/* On a normal edge, before the PHIs at its end take their arguments. */
draft_detour draft_divert_edge(draft_function *edit, const ir_edge *edge);
/* Goes on as if the original code had just taken this normal edge, detours included. */
void draft_take_edge(draft_block *block, const ir_edge *edge);
/* Goes on as if it had just reached this statement, detours included. */
void draft_reach(draft_block *block, const ir_stmt *stmt);
/* Enters the loop at its header, with the values that the draft assigned to all the header's PHIs. */
void draft_resume(draft_block *block, const ir_loop *loop);

/* Says what is wrong with a finished draft, such as a reachable block with no terminator; else NULL. */
const char *draft_check(const draft *code);

#endif
