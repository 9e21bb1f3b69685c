/* Writes the test that borrowed code is the code which the program runs. */
#include "summary/loan.h"

#include "ir/query.h"

static draft_block *fail_if(draft_block *block, ir_operand a, ir_relation relation, ir_operand b,
                            draft_block *failed)
{
    draft_block *next = draft_block_new(draft_owner(block));
    draft_branch(block, a, relation, b, DRAFT_UNLIKELY, failed, next);
    return next;
}

static ir_operand address_here(draft *code, summary_item item)
{
    const char *name = summary_linker_name(item.source, item.number);
    return json_is_true(json_object_get(summary_symbol(item.source, item.number), "function"))
               ? draft_external(code, name, true)
               : ir_address(draft_weak_data(code, name), 0);
}

draft_function *loan_write_test(draft *code, const loan *taken)
{
    const ir_operand null = ir_int(ir_pointer_type(), 0), passes = ir_int(ir_pointer_type(), 1);
    draft_function *test = draft_helper(code, "par_loan_holds", ir_pointer_type(), true);
    draft_block *block = draft_block_new(test), *failed = draft_block_new(test);
    VEC_EACH(bound, taken->bindings) {
        ir_operand table = ir_address(draft_weak_data(code, bound.item.source->table), 0);
        block = fail_if(block, table, IR_EQ, null, failed);
        ir_operand there = draft_load(block, ir_pointer_type(), table,
                                      (int64_t)summary_slot_offset(bound.item.number, bound.is_own_body));
        block = fail_if(block, there, IR_EQ, null, failed);
        block = fail_if(block, there, IR_NE, address_here(code, bound.item), failed);
    }
    VEC_EACH(bound, taken->own_bindings) {
        /* GCC takes two names of one body to be equal, even if one can be interposed. */
        ir_object *seen = draft_data(code, "par_binding", NULL, sizeof(void *));
        draft_relocate(code, seen, 0, draft_external(code, bound.symbol, false));
        block = fail_if(block, draft_acquire(block, ir_address(seen, 0)), IR_NE,
                        draft_external(code, bound.local_symbol, false), failed);
    }
    draft_return(block, passes);
    draft_return(failed, null);
    return test;
}
