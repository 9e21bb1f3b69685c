/* The patterns and the planner together, on IR written by hand. */
#include "planning.h"

START_TEST(a_for_each_loop_is_shared_behind_a_check)
{
    plan_text("function $square(%to:ptr, %from:ptr, %n:i64):void visible\n" /* The pointers may overlap. */
              LOOP("",
                   " %x:f64 = copy [%from + %i * 8]:f64\n"
                   " %y:f64 = mul %x, %x\n"
                   " [%to + %i * 8]:f64 = copy %y\n",
                   " return\n"));
    expect_remark(REMARK_OPTIMISED, "^loop runs in parallel \\(for_each\\), behind \\d+ run-time check");
    ck_assert_uint_eq(chosen.count, 1);
    ck_assert_ptr_eq(chosen.at[0]->area->loop, function_named(unit, "square")->loops.at[0]);
}
END_TEST

START_TEST(a_carried_store_is_refused_with_both_accesses_named)
{
    plan_text("function $chain(%a:ptr, %n:i64):void visible\n" /* a[i + 1] = a[i] * a[i] */
              LOOP("",
                   " %x:f64 = copy [%a + %i * 8]:f64 at 40\n"
                   " %y:f64 = mul %x, %x\n"
                   " [%a + 8 + %i * 8]:f64 = copy %y at 41\n",
                   " return\n"));
    expect_remark(REMARK_MISSED, "^loop stays sequential: (?=.*the write of 'a\\[\\]' at line 41)"
                                 "(?=.*the read of 'a\\[\\]' at line 40)");
    ck_assert_uint_eq(chosen.count, 0);
}
END_TEST

#define TOTAL                                                                                                \
    "function $total(%a:ptr, %n:i64):u64 visible\n" LOOP(" %sum:u64 = phi b0 0:u64, b2 %sum.next\n",         \
                                                         " %x:u64 = copy [%a + %i * 8]:u64\n"                \
                                                         " %sum.next:u64 = add %sum, %x\n",                  \
                                                         " return %sum\n")

START_TEST(a_sum_folds)
{
    plan_text(TOTAL);
    expect_remark(REMARK_OPTIMISED, "^loop runs in parallel \\(reduction\\)$");
    ck_assert_uint_eq(chosen.count, 1);
    int folds = 0;
    VEC_EACH(carried, chosen.at[0]->carries)
        folds += carried.kind == CARRY_FOLD && carried.op == IR_ADD;
    ck_assert_int_eq(folds, 1);
}
END_TEST

/* Two calls of a function whose own loop cannot be shared. */
static void plan_two_calls(const char *second_seed)
{
    static const char stir[] = "function $stir(%seed:u64, %n:i64):u64 visible\n" LOOP(
        " %h:u64 = phi b0 %seed, b2 %h.next\n", " %1:u64 = mul %h, %h\n %h.next:u64 = xor %1, 5:u64\n",
        " return %h\n");
    g_autofree char *text = g_strconcat(stir,
                                        "function $both(%n:i64):u64 visible\nb0:\n"
                                        " %first:u64 = call $stir(3:u64, %n) at 50\n"
                                        " %second:u64 = call $stir(",
                                        second_seed,
                                        ", %n) at 51\n"
                                        " %r:u64 = add %first, %second\n return %r\n",
                                        NULL);
    plan_text(text);
}

START_TEST(two_calls_overlap)
{
    plan_two_calls("7:u64");
    expect_remark(REMARK_OPTIMISED, "^the call of 'stir' runs in parallel with the work from line 50 on");
    ck_assert_uint_eq(chosen.count, 1);
}
END_TEST

START_TEST(a_call_waits_for_its_argument)
{
    plan_two_calls("%first");
    expect_remark(REMARK_MISSED, "each iteration needs 'h'");
    ck_assert_uint_eq(chosen.count, 0);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("sites");
    tcase_add_checked_fixture(cases, NULL, tear_down);
    tcase_add_test(cases, a_for_each_loop_is_shared_behind_a_check);
    tcase_add_test(cases, a_carried_store_is_refused_with_both_accesses_named);
    tcase_add_test(cases, a_sum_folds);
    tcase_add_test(cases, two_calls_overlap);
    tcase_add_test(cases, a_call_waits_for_its_argument);
    return run_cases("planner", cases);
}
