/* Random footprints, against enumeration of their sets. A set too large to list is sampled, which can only
   hide a conflict from the test, never invent one. */
#include "footprint/survey.h"

#include "suite.h"

#include <check.h>
#include <stdlib.h>

#ifndef FOOTPRINTS
#define FOOTPRINTS 5000 /* for each seed */
#endif

enum { SEEDS = 4, TERMS = 24, MEMBERS = 20, ITERATIONS = 10, MEMORY_BYTES = 400 };

typedef __int128 wide;

typedef struct {
    int count;
    wide at[MEMBERS];
} members;

static unsigned short seed[3];
static par_term terms[TERMS];
static members sets[ITERATIONS][TERMS];

static int64_t pick(int64_t count)
{
    return nrand48(seed) % count;
}

static int64_t pick_number(void)
{
    static const int64_t edges[] = {INT64_MAX,        INT64_MIN, INT32_MAX, UINT32_MAX,
                                    (int64_t)1 << 62, 255,       -8,        64};
    if (pick(12) == 0)
        return edges[pick(8)];
    return pick(3) == 0 ? pick(100) : pick(13) - 3;
}

static wide wrapped(const par_term *term, wide value)
{
    wide modulus = (wide)1 << term->bits;
    wide least = term->flags & PAR_SIGNED ? -modulus / 2 : 0;
    return ((value - least) & (modulus - 1)) + least;
}

static bool read_made_up(void *context, const par_term *term, uint64_t address, int64_t *value)
{
    (void)context;
    *value = (int64_t)wrapped(term, (wide)(address * 37 % 101) - 5);
    return address < MEMORY_BYTES;
}

static void insert(members *set, wide value)
{
    if (value > (wide)1 << 63 || value < -((wide)1 << 63))
        return;
    for (int i = 0; i < set->count; i++)
        if (set->at[i] == value)
            return;
    set->at[set->count < MEMBERS ? set->count++ : pick(MEMBERS)] = value;
}

static void insert_any(members *set)
{
    for (int i = 0; i < MEMBERS; i++)
        insert(set, (wide)pick_number() - pick(3));
}

static void combine(const par_term *term, wide x, wide y, members *set)
{
    const wide plain[] = {[PAR_ADD] = x + y, [PAR_SUB] = x - y,         [PAR_MUL] = x * y,
                          [PAR_AND] = x & y, [PAR_MIN] = x < y ? x : y, [PAR_MAX] = x > y ? x : y};
    switch (term->op) {
    case PAR_DIV:
    case PAR_MOD:
        if (y != 0)
            insert(set, term->op == PAR_DIV ? x / y : x % y);
        break;
    case PAR_SHIFT:
        if (y < 64)
            insert(set, y >= 0 ? x * ((wide)1 << y) : x >> (y < -100 ? 100 : -y));
        break;
    case PAR_IF_FITS:
        insert(set, wrapped(term, y) == y ? x : pick_number());
        break;
    case PAR_STEPS:
        insert(set, y != 0 && x % y == 0 && x / y >= 0 ? x / y : pick_number());
        break;
    case PAR_BETWEEN:
        insert(set, x);
        if (x < y) {
            insert(set, y);
            insert(set, x + pick(1000) % (y - x));
        }
        break;
    case PAR_AT_LEAST:
    case PAR_AT_MOST:
        if (term->op == PAR_AT_LEAST ? x >= y : x <= y)
            insert(set, x);
        break;
    default:
        insert(set, plain[term->op]);
    }
}

static void transform(const par_term *term, wide x, const members *b, members *set)
{
    int64_t loaded = 0;
    if (term->op == PAR_WRAP)
        insert(set, wrapped(term, x));
    else if (term->op == PAR_EITHER || (term->op == PAR_BETWEEN && b->count == 0))
        insert(set, x);
    else if (term->op != PAR_LOAD)
        for (int j = 0; j < b->count; j++)
            combine(term, x, b->at[j], set);
    else if (read_made_up(NULL, term, (uint64_t)x, &loaded))
        insert(set, term->flags & PAR_SIGNED ? (wide)loaded : (wide)(uint64_t)loaded);
}

static void enumerate(members *row, int index, uint64_t iteration)
{
    const par_term *term = &terms[index];
    members *set = &row[index];
    set->count = 0;
    if (term->op == PAR_ANY) {
        insert_any(set);
    } else if (term->op < PAR_ANY) {
        insert(set, term->op == PAR_INDEX ? (wide)iteration : (wide)term->number);
    } else {
        if (term->op == PAR_EITHER)
            *set = row[term->b];
        for (int i = 0; i < row[term->a].count; i++)
            transform(term, row[term->a].at[i], &row[term->b], set);
    }
}

static par_term pick_term(int index)
{
    static const uint8_t common[] = {PAR_ADD, PAR_ADD, PAR_MUL, PAR_MUL, PAR_BETWEEN, PAR_SUB};
    static const uint8_t widths[] = {3, 8, 32, 64};
    if (index == 0 || pick(12) == 0)
        return (par_term){.op = PAR_INDEX};
    if (index < 6)
        return (par_term){.op = PAR_CONSTANT, .number = pick_number()};
    return (par_term){.op = (uint8_t)(pick(2) ? common[pick(6)] : PAR_ANY + pick(PAR_CHAIN - PAR_ANY)),
                      .bits = widths[pick(4)],
                      .flags = pick(2) ? PAR_SIGNED : 0,
                      .a = (uint16_t)(pick(2) ? index - 1 - pick(3) : pick(index)),
                      .b = (uint16_t)pick(pick(2) ? 6 : index)};
}

static wide longest(const members *sizes)
{
    wide most = 0;
    for (int i = 0; i < sizes->count; i++)
        most = sizes->at[i] > most ? sizes->at[i] : most;
    return most;
}

/* Whether some range of b overlaps one of a, or, for a cover, sticks out of one. */
static bool offends(const par_access *a, const members *in_a, const par_access *b, const members *in_b,
                    bool cover)
{
    wide size_a = longest(&in_a[a->size]);
    wide size_b = longest(&in_b[b->size]);
    for (int i = 0; i < in_a[a->address].count; i++)
        for (int j = 0; size_b > 0 && j < in_b[b->address].count; j++) {
            wide x = in_a[a->address].at[i];
            wide y = in_b[b->address].at[j];
            if (cover ? y < x || y + size_b > x + size_a : size_a > 0 && x < y + size_b && y < x + size_a)
                return true;
        }
    return false;
}

static bool check_holds(const par_access *accesses, const par_check *check, int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if ((i != j || check->demand != PAR_APART_ACROSS) &&
                offends(&accesses[check->a], sets[i], &accesses[check->b], sets[j],
                        check->demand == PAR_COVERS))
                return false;
    return true;
}

static bool extent_covers(const survey *state, const par_access *access, uint64_t iteration,
                          const members *row)
{
    uint64_t low = 0;
    uint64_t high = 0;
    wide size = longest(&row[access->size]);
    if (size == 0 || !survey_extent(state, 0, iteration, 1, &low, &high))
        return true;
    for (int i = 0; i < row[access->address].count; i++)
        if (row[access->address].at[i] < low || row[access->address].at[i] + size > high)
            return false;
    return true;
}

/* Returns the length of the batch, or -1 if it is wrong. */
static int try_footprint(void)
{
    par_access accesses[2];
    for (int i = 0; i < TERMS; i++)
        terms[i] = pick_term(i);
    terms[1].op = PAR_CONSTANT;
    terms[1].number = 1 + pick(4);
    for (int i = 0; i < 2; i++)
        accesses[i] =
            (par_access){(uint16_t)(TERMS - 1 - pick(12)), (uint16_t)(pick(4) ? 1 : pick(TERMS)), i == 0};
    par_check check = {0, (uint16_t)pick(2), (uint16_t)(pick(2) ? PAR_APART_ACROSS : pick(3))};
    par_footprint footprint = {terms, accesses, &check, TERMS, 2, 1, 0, 0};
    survey *state = survey_new(&footprint);
    survey_begin(state, NULL, read_made_up, NULL);
    uint64_t first = (uint64_t)(pick(2) ? 0 : pick(300));
    uint64_t length =
        survey_batch(state, first, first + 1 + (uint64_t)pick(pick(50) ? ITERATIONS : INT32_MAX)) - first;
    int count = length < ITERATIONS ? (int)length : ITERATIONS;
    bool right = true;
    for (int i = 0; i < count; i++) {
        uint64_t iteration = first + (i < ITERATIONS / 2 ? 0 : length - (uint64_t)count) + (uint64_t)i;
        for (int index = 0; index < TERMS; index++)
            enumerate(sets[i], index, iteration);
        right &= extent_covers(state, &accesses[0], iteration, sets[i]);
    }
    survey_free(state);
    return right && check_holds(accesses, &check, count) ? count : -1;
}

START_TEST(batches_hold_no_conflict)
{
    int shared = 0;
    seed[0] = seed[1] = seed[2] = (unsigned short)_i;
    for (int i = 0; i < FOOTPRINTS; i++) {
        int count = try_footprint();
        if (count < 0)
            ck_abort_msg("footprint %d of seed %d", i, _i);
        shared += count > 1;
    }
    ck_assert_int_gt(shared, FOOTPRINTS / 5);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("random");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, batches_hold_no_conflict, 0, SEEDS);
    return run_cases("survey_property", cases);
}
