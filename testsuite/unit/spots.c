/* Places in private objects. */
#include "graph/spots.h"
#include "fixture.h"

enum { FIRST = 1 << 1, SECOND = 1 << 2 };

static spot in_first(int64_t offset, int64_t stride)
{
    return spot_moved(spot_of(FIRST), offset, stride);
}

START_TEST(only_the_same_private_object_overlaps)
{
    ck_assert(!spots_overlap(spot_of(FIRST), -1, spot_of(SECOND), -1));
    ck_assert(!spots_overlap(spot_of(OLDER_MEMORY), 8, spot_of(OLDER_MEMORY), 8));
    ck_assert(spots_overlap(spot_anywhere(), 1, in_first(1001, 0), 1));
    ck_assert(spots_overlap(in_first(0, 0), -1, in_first(64, 0), 1));
}
END_TEST

START_TEST(members_of_an_array_of_structs_stay_apart)
{
    ck_assert(!spots_overlap(in_first(0, 16), 8, in_first(8, 16), 8));
    ck_assert(spots_overlap(in_first(0, 16), 8, in_first(8, 16), 9));
    ck_assert(spots_overlap(in_first(0, 16), 8, in_first(8, 24), 8));
}
END_TEST

START_TEST(an_exact_spot_is_one_private_offset)
{
    ck_assert(spot_is_exact(in_first(-4, 0)));
    ck_assert(!spot_is_exact(in_first(0, 4)));
    ck_assert(!spot_is_exact(spot_of(FIRST | OLDER_MEMORY)));
}
END_TEST

START_TEST(a_huge_offset_is_forgotten_not_truncated)
{
    spot far = in_first((INT64_C(1) << 32) + 8, 0);
    ck_assert(!spot_is_exact(far));
    ck_assert(spots_overlap(far, 1, in_first(3, 0), 1));
}
END_TEST

START_TEST(widening_a_moving_pointer_ends)
{
    spot pointer = spot_of(FIRST);
    for (int rounds = 0; spot_widen(&pointer, spot_moved(pointer, 8, 0)); rounds++)
        ck_assert_int_lt(rounds, 4 * SPOT_PARTS);
    ck_assert(spots_overlap(pointer, 4, in_first(8000, 0), 4));
    ck_assert(!spots_overlap(pointer, 4, in_first(8004, 0), 4));
}
END_TEST

START_TEST(widening_loses_no_byte)
{
    enum { ADDED = 3 * SPOT_PARTS };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    spot whole = spot_of(0), bytes[ADDED];
    for (int added = 0; added < ADDED; added++) {
        int stride = 8 * g_rand_int_range(random, 0, 4);
        spot part = spot_moved(spot_of(FIRST << g_rand_int_range(random, 0, 6)),
                               4 * g_rand_int_range(random, -16, 16), stride);
        spot_widen(&whole, part);
        ck_assert(!spot_widen(&whole, part));
        bytes[added] = part;
        bytes[added].parts[0].offset += stride * g_rand_int_range(random, -9, 9);
        bytes[added].parts[0].stride = 0;
        for (int earlier = 0; earlier <= added; earlier++)
            ck_assert(spots_overlap(whole, 1, bytes[earlier], 1));
    }
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("places");
    tcase_add_test(cases, only_the_same_private_object_overlaps);
    tcase_add_test(cases, members_of_an_array_of_structs_stay_apart);
    tcase_add_test(cases, an_exact_spot_is_one_private_offset);
    tcase_add_test(cases, a_huge_offset_is_forgotten_not_truncated);
    tcase_add_test(cases, widening_a_moving_pointer_ends);
    tcase_add_loop_test(cases, widening_loses_no_byte, 0, 20);
    return run_cases("spots", cases);
}
