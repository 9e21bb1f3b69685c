/* Drafts as data: what is reachable, the order of detours, and the check before lowering. */
#include "emit/runtime.h"
#include "ir/draft_parts.h"
#include "ir/query.h"

#include "suite.h"

#include <check.h>
#include <stdlib.h>

static const ir_type no_result = {.kind = IR_VOID};
static ir_unit unit;
static ir_function source = {.name = "work"};
static ir_block source_block = {.function = &source};
static ir_stmt source_stmt = {.op = IR_COPY, .block = &source_block};
static draft *code;

static void set_up(void)
{
    unit.memory = arena_new();
    code = draft_new(&unit);
}

static void tear_down(void)
{
    arena_free(unit.memory);
}

START_TEST(only_reachable_blocks_need_terminators)
{
    draft_function *body = draft_outline(code, &source, "body", no_result);
    ck_assert_str_eq(draft_check(code), "draft body of work has no entry");
    draft_block *entry = draft_block_new(body);
    draft_block *next = draft_block_new(body);
    draft_block_new(body);
    draft_jump(entry, next);
    ck_assert_str_eq(draft_check(code), "block 1 in draft body of work has no terminator");
    draft_jump(next, entry);
    ck_assert_ptr_null(draft_check(code));
    ck_assert_uint_eq(draft_reachable(body).count, 2);
}
END_TEST

START_TEST(reaching_a_place_runs_even_later_detours_in_order)
{
    draft_function *edit = draft_edit(code, &source);
    ck_assert_ptr_eq(draft_edit(code, &source), edit);
    draft_block *block = draft_block_new(edit);
    draft_reach(block, &source_stmt);
    draft_detour first = draft_divert(edit, &source_stmt);
    draft_detour second = draft_divert(edit, &source_stmt);
    draft_jump(first.enter, first.leave);
    ck_assert_ptr_nonnull(draft_check(code));
    draft_jump(second.enter, second.leave);
    ck_assert_ptr_null(draft_check(code));

    const draft_block *path[] = {edit->places.at[0]->gate, first.enter, first.leave, second.enter,
                                 second.leave};
    for (size_t i = 0; i < sizeof path / sizeof(void *); i++) {
        block = block->targets.at[0];
        ck_assert_ptr_eq(block, path[i]);
    }
    ck_assert_int_eq(block->ending, DRAFT_GO_ON);
}
END_TEST

START_TEST(the_stub_is_written_once_and_only_when_used)
{
    runtime_link *link = runtime_link_new(code, unit.memory, "/opt/lib");
    ck_assert_uint_eq(code->functions.count + code->data.count + code->imports.count, 0);
    draft_block *entry = draft_block_new(draft_outline(code, &source, "caller", no_result));
    ir_operand site = ir_address(draft_data(code, "site", NULL, sizeof(par_site)), 0);
    runtime_begin(link, entry, site, site);
    uint32_t functions = code->functions.count;
    runtime_begin(link, entry, site, site);
    runtime_entry(link, entry, RUNTIME_ENTRY(next));
    ck_assert_uint_eq(code->functions.count, functions);
    ck_assert_uint_eq(draft_owner(entry)->blocks.count, 1);
    draft_unreachable(entry);
    ck_assert_ptr_null(draft_check(code));
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("drafts");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, only_reachable_blocks_need_terminators);
    tcase_add_test(cases, reaching_a_place_runs_even_later_detours_in_order);
    tcase_add_test(cases, the_stub_is_written_once_and_only_when_used);
    return run_cases("draft", cases);
}
