/* Terms: what is shared, what cancels, and what must not. */
#include "graph/terms.h"
#include "fixture.h"
#include "ir/query.h"

static arena *memory;
static term_pool *pool;
static const term *i, *n; /* the iteration, and an int */

static const term *new_input(ir_type type)
{
    ir_value *value = ARENA_NEW(memory, ir_value);
    value->type = type;
    return term_input(pool, ir_use(value));
}

static void set_up(void)
{
    memory = arena_new();
    pool = term_pool_new(memory);
    i = term_index(pool);
    n = new_input(ir_integer_type(32, true));
}

static void tear_down(void)
{
    arena_free(memory);
}

static const term *constant(int64_t number)
{
    return term_constant(pool, number);
}

static const term *add(const term *a, const term *b)
{
    return term_binary(pool, PAR_ADD, a, b);
}

START_TEST(equal_sums_are_one_term)
{
    ck_assert_ptr_eq(term_input(pool, n->input), n);
    ck_assert_ptr_ne(new_input(n->input.type), n);
    ck_assert_ptr_eq(add(i, n), add(n, i));
    ck_assert_ptr_eq(term_binary(pool, PAR_MUL, constant(2), term_offset(pool, n, 3)),
                     add(add(n, constant(6)), n));
    ck_assert_ptr_eq(term_binary(pool, PAR_SUB, add(i, n), n), i);
}
END_TEST

START_TEST(only_a_constant_difference_is_a_distance)
{
    int64_t distance = 0;
    const term *later = term_offset(pool, n, 5);
    ck_assert(term_distance(pool, n, later, &distance));
    ck_assert_int_eq(distance, -5);
    ck_assert(!term_distance(pool, n, i, &distance));
    ck_assert_ptr_eq(term_binary(pool, PAR_MIN, later, n), n);
    ck_assert_ptr_eq(term_binary(pool, PAR_MAX, later, n), later);
}
END_TEST

START_TEST(equal_sets_do_not_cancel)
{
    int64_t distance = 0;
    const term *one = term_set(pool, PAR_BETWEEN, constant(0), n);
    ck_assert(!term_distance(pool, one, term_set(pool, PAR_BETWEEN, constant(0), n), &distance));
    ck_assert(!term_distance(pool, term_any(pool), term_any(pool), &distance));
    ck_assert(term_bounded(one) && !term_fixed(one));
    ck_assert_ptr_eq(term_set(pool, PAR_EITHER, n, n), n);
}
END_TEST

START_TEST(a_sum_that_overflows_is_unknown)
{
    ck_assert_int_eq(term_offset(pool, constant(INT64_MAX), 1)->op, PAR_ANY);
    ck_assert_int_eq(term_scale(pool, term_scale(pool, n, INT64_MAX), 2)->op, PAR_ANY);
}
END_TEST

START_TEST(a_split_finds_the_stride)
{
    const term *start = term_offset(pool, n, 16), *rest = NULL;
    int64_t factor = 0;
    ck_assert(term_split(pool, add(term_scale(pool, i, 8), start), i, &rest, &factor));
    ck_assert_int_eq(factor, 8);
    ck_assert_ptr_eq(rest, start);
    ck_assert(!term_split(pool, term_binary(pool, PAR_MUL, i, n), i, &rest, &factor));
}
END_TEST

START_TEST(a_wrap_is_dropped_only_if_the_term_fits)
{
    const ir_type byte = ir_integer_type(8, false), size = ir_integer_type(64, false);
    ck_assert_ptr_eq(term_wrap(pool, n, ir_integer_type(64, true)), n);
    ck_assert_ptr_eq(term_wrap(pool, constant(255), byte), constant(255));
    ck_assert_ptr_ne(term_wrap(pool, constant(256), byte), constant(256));
    ck_assert_int_eq(term_wrap(pool, n, size)->op, PAR_WRAP);
    ck_assert_int_eq(term_wrap(pool, new_input(size), size)->op, PAR_WRAP);
    ck_assert_int_eq(term_wrap(pool, term_offset(pool, n, 1), n->input.type)->op, PAR_WRAP);
}
END_TEST

START_TEST(properties_pass_to_the_whole)
{
    const term *any = term_any(pool);
    ck_assert(term_fixed(term_load(pool, n, ir_pointer_type())));
    ck_assert(add(n, i)->varies && !add(n, i)->scattered);
    ck_assert(add(n, term_load(pool, i, ir_pointer_type()))->scattered);
    ck_assert(!term_bounded(add(n, any)));
    ck_assert(term_bounded(term_binary(pool, PAR_AND, any, constant(15))));
    ck_assert(!term_bounded(term_binary(pool, PAR_AND, any, constant(-16))));
}
END_TEST

START_TEST(a_rising_set_has_a_least_term)
{
    const term *counter = term_counter(pool, constant(1), n, n->input.type);
    ck_assert_ptr_eq(term_least(pool, add(i, term_scale(pool, counter, 4))), term_offset(pool, i, 4));
    ck_assert_ptr_null(term_least(pool, term_scale(pool, counter, -4)));
    ck_assert_ptr_null(term_least(pool, term_any(pool)));
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("algebra");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, equal_sums_are_one_term);
    tcase_add_test(cases, only_a_constant_difference_is_a_distance);
    tcase_add_test(cases, equal_sets_do_not_cancel);
    tcase_add_test(cases, a_sum_that_overflows_is_unknown);
    tcase_add_test(cases, a_split_finds_the_stride);
    tcase_add_test(cases, a_wrap_is_dropped_only_if_the_term_fits);
    tcase_add_test(cases, properties_pass_to_the_whole);
    tcase_add_test(cases, a_rising_set_has_a_least_term);
    return run_cases("terms", cases);
}
