/* The guard must clear the usual shapes of loop, and stop at the first real conflict. */
#include "footprint/survey.h"

#include "suite.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

enum { MANY = 1000000, ROWS = 600, ROW_BYTES = 64, A = 1 << 28 };
#define B ((int64_t)1 << 46)

static par_term terms[256];
static par_access accesses[8];
static par_check checks[8];
static par_footprint footprint;
static survey *state;
static unsigned reads;
static uint16_t k;

static uint16_t term(par_term made)
{
    terms[footprint.term_count] = made;
    return footprint.term_count++;
}

static uint16_t number(int64_t value)
{
    return term((par_term){.op = PAR_CONSTANT, .number = value});
}

static uint16_t op(par_operator code, uint16_t a, uint16_t b)
{
    return term((par_term){.op = code, .a = a, .b = b});
}

static uint16_t any(void)
{
    return op(PAR_ANY, 0, 0);
}

static uint16_t typed(par_operator code, uint16_t a, uint8_t bits, uint16_t flags)
{
    return term((par_term){.op = code, .a = a, .bits = bits, .flags = flags});
}

static uint16_t linear(uint16_t x, int64_t scale, int64_t offset)
{
    return op(PAR_ADD, op(PAR_MUL, x, number(scale)), number(offset));
}

static uint16_t below(int64_t count)
{
    return op(PAR_BETWEEN, number(0), number(count - 1));
}

static uint16_t bytes(uint16_t address, int64_t size)
{
    accesses[footprint.access_count] = (par_access){address, number(size), 0};
    return footprint.access_count++;
}

static uint16_t element(int64_t array, uint16_t index)
{
    return bytes(linear(index, 8, array), 8);
}

static uint16_t cell(uint16_t row, int64_t width, uint16_t column)
{
    return element(A, op(PAR_ADD, linear(row, width, 0), column));
}

static uint16_t entry(const int64_t *table, uint16_t index)
{
    return typed(PAR_LOAD, linear(index, 8, (int64_t)(intptr_t)table), 64, PAR_SIGNED);
}

static bool read_word(void *context, const par_term *load, uint64_t address, int64_t *value)
{
    (void)context;
    (void)load;
    reads++;
    memcpy(value, (const void *)(uintptr_t)address, sizeof *value); // NOLINT(performance-no-int-to-ptr)
    return true;
}

static void begin(void)
{
    survey_free(state);
    state = survey_new(&footprint);
    survey_begin(state, NULL, read_word, NULL);
    reads = 0;
}

static uint64_t batch(uint16_t a, uint16_t b, par_demand demand, uint64_t first, uint64_t limit)
{
    checks[0] = (par_check){a, b, demand};
    footprint.check_count = 1;
    begin();
    return survey_batch(state, first, limit);
}

static uint64_t alone(uint16_t access, uint64_t limit)
{
    return batch(access, access, PAR_APART_ACROSS, 0, limit);
}

static void expect_extent(uint64_t first, uint64_t count, uint64_t low, uint64_t high)
{
    uint64_t found[2];
    ck_assert(survey_extent(state, 0, first, count, &found[0], &found[1]));
    ck_assert_uint_eq(found[0], low);
    ck_assert_uint_eq(found[1], high);
}

static void set_up(void)
{
    footprint = (par_footprint){.terms = terms, .accesses = accesses, .checks = checks};
    k = op(PAR_INDEX, 0, 0);
}

static void tear_down(void)
{
    survey_free(state);
    state = NULL;
}

START_TEST(rows_and_columns)
{
    ck_assert_uint_eq(alone(cell(k, 100, below(100)), MANY), MANY);
    ck_assert_uint_eq(alone(cell(k, 100, below(101)), MANY), 1);
    ck_assert_uint_eq(alone(cell(k, -100, below(100)), MANY), MANY);
    ck_assert_uint_eq(alone(cell(below(50), MANY, k), MANY), MANY);
    ck_assert_uint_eq(alone(cell(below(50), 100, k), MANY), 100);
    ck_assert_uint_eq(alone(cell(k, MANY, op(PAR_BETWEEN, number(0), k)), MANY), MANY);
    ck_assert_uint_eq(alone(cell(k, MANY, op(PAR_BETWEEN, linear(k, 1, 1), number(MANY - 1))), MANY), MANY);
}
END_TEST

START_TEST(fields_and_interleaving)
{
    uint16_t written = bytes(linear(k, 80, A + 48), 24);
    ck_assert_uint_eq(batch(written, bytes(linear(below(MANY), 80, A), 24), PAR_APART, 0, MANY), MANY);
    ck_assert_uint_eq(batch(written, bytes(linear(any(), 80, A + 72), 8), PAR_APART, 0, MANY), MANY);
    ck_assert_uint_eq(batch(written, bytes(linear(any(), 80, A + 71), 8), PAR_APART, 0, MANY), 0);
    ck_assert_uint_eq(batch(element(A, linear(k, 2, 0)), element(A, linear(k, 2, 1)), PAR_APART, 0, MANY),
                      MANY);
}
END_TEST

START_TEST(fixed_rows_and_stencils)
{
    uint16_t row = cell(k, 100, below(100));
    uint16_t pivot = cell(number(7), 100, below(100));
    ck_assert_uint_eq(batch(row, pivot, PAR_APART_ACROSS, 8, MANY), MANY);
    ck_assert_uint_eq(batch(row, pivot, PAR_APART_ACROSS, 0, MANY), 7);
    uint16_t around = op(PAR_ADD, k, linear(below(3), 1, -1));
    ck_assert_uint_eq(batch(element(A, k), element(B, around), PAR_APART, 0, MANY), MANY);
    ck_assert_uint_eq(batch(element(A, k), element(A, around), PAR_APART_ACROSS, 0, MANY), 1);
    uint16_t check = 9;
    ck_assert(survey_conflict(state, &check));
    ck_assert_uint_eq(check, 0);
}
END_TEST

START_TEST(tiles)
{
    int64_t length = 64 * MANY - 5;
    uint16_t end = op(PAR_MIN, linear(k, 64, 64), number(length));
    uint16_t inside = op(PAR_AT_MOST, op(PAR_AT_LEAST, any(), linear(k, 64, 0)), linear(end, 1, -1));
    uint16_t tile = element(A, inside);
    accesses[tile].regions = 1;
    ck_assert_uint_eq(alone(tile, MANY), MANY);
    expect_extent(2, 3, A + 2 * 512, A + 5 * 512);
    expect_extent(0, MANY, A, (uint64_t)(A + 8 * length));
    uint16_t strip = op(PAR_BETWEEN, linear(k, 4, 0), linear(k, 4, 3));
    ck_assert_uint_eq(alone(cell(below(9), (int64_t)4 * MANY, strip), MANY), MANY);
}
END_TEST

START_TEST(zero_strides_and_wrapping)
{
    ck_assert_uint_eq(alone(element(A, linear(k, 0, 3)), MANY), 1);
    ck_assert_uint_eq(alone(element(A, typed(PAR_WRAP, k, 8, 0)), MANY), 256);
    ck_assert_uint_eq(alone(element(A, typed(PAR_WRAP, k, 32, PAR_SIGNED)), MANY), MANY);
    ck_assert_uint_eq(alone(element(A, op(PAR_MOD, k, number(10))), MANY), 10);
    uint16_t grid = cell(op(PAR_DIV, k, number(30)), 32, op(PAR_MOD, k, number(30)));
    ck_assert_uint_eq(alone(grid, 3000), 3000);
    uint16_t wrapped = element(B, typed(PAR_WRAP, linear(below(5), 1, -1), 64, 0));
    ck_assert_uint_eq(batch(element(A, k), wrapped, PAR_APART, 0, MANY), 0);
}
END_TEST

START_TEST(bounds_from_operators)
{
    uint16_t hash = typed(PAR_WRAP, any(), 64, 0);
    const uint16_t indices[] = {op(PAR_MOD, hash, number(256)), op(PAR_AND, any(), number(255)),
                                typed(PAR_WRAP, any(), 8, 0), op(PAR_AT_MOST, hash, number(255))};
    accesses[element(A, indices[_i])].regions = 1;
    begin();
    ck_assert_uint_eq(survey_batch(state, 0, MANY), MANY);
    expect_extent(5, 5, A, A + 2048);
    uint64_t unused = 0;
    ck_assert(!survey_extent(state, 1, 0, 1, &unused, &unused));
}
END_TEST

START_TEST(nothing_touched)
{
    ck_assert_uint_eq(alone(bytes(number(A), 0), MANY), MANY);
    ck_assert_uint_eq(alone(element(A, op(PAR_AT_MOST, below(9), number(-1))), MANY), MANY);
}
END_TEST

START_TEST(covers)
{
    uint16_t buffer = bytes(number(A), 80);
    ck_assert_uint_eq(batch(buffer, element(A, below(10)), PAR_COVERS, 0, MANY), MANY);
    ck_assert_uint_eq(batch(buffer, element(A, k), PAR_COVERS, 0, MANY), 10);
    ck_assert_uint_eq(batch(bytes(below(2), 80), bytes(number(5), 1), PAR_COVERS, 0, MANY), 0);
}
END_TEST

START_TEST(index_arrays)
{
    static int64_t order[ROWS];
    for (int i = 0; i < ROWS; i++)
        order[i] = i * 7 % ROWS;
    uint16_t scattered = element(A, entry(order, k));
    uint16_t column = cell(below(20), ROWS, entry(order, k));
    ck_assert_uint_eq(alone(scattered, ROWS), ROWS);
    ck_assert_uint_eq(alone(column, ROWS), ROWS);
    order[400] = order[30];
    order[500] = order[499];
    ck_assert_uint_eq(alone(scattered, ROWS), 400);
    ck_assert_uint_eq(survey_batch(state, 400, ROWS), 500);
    ck_assert_uint_eq(alone(column, ROWS), 400);
}
END_TEST

START_TEST(offsets_of_sparse_rows)
{
    static const int64_t offsets[] = {0, 3, 3, 10, 12};
    uint16_t from = op(PAR_AT_LEAST, any(), entry(offsets, k));
    uint16_t row = element(A, op(PAR_AT_MOST, from, linear(entry(offsets + 1, k), 1, -1)));
    accesses[row].regions = 1;
    ck_assert_uint_eq(alone(row, 4), 4);
    expect_extent(1, 2, A + 24, A + 80);
}
END_TEST

START_TEST(interleaved_tables_of_rows)
{
    static int64_t in[ROWS];
    static int64_t out[ROWS];
    for (int64_t i = 0; i < ROWS; i++) {
        in[i] = A + 2 * i * ROW_BYTES;
        out[i] = in[i] + ROW_BYTES;
    }
    uint16_t near = op(PAR_AT_LEAST, op(PAR_ADD, k, linear(below(15), 1, -7)), number(0));
    const uint16_t rows[] = {op(PAR_AT_MOST, near, number(ROWS - 1)), below(ROWS)};
    uint16_t written = bytes(entry(out, k), ROW_BYTES);
    uint16_t read = bytes(op(PAR_ADD, entry(in, rows[_i]), op(PAR_MOD, k, number(8))), 8);
    ck_assert_uint_eq(batch(written, read, PAR_APART, 0, ROWS), ROWS);
    ck_assert_uint_lt(reads, (uintmax_t)10 * ROWS);
    out[50] = in[45];
    ck_assert_uint_eq(batch(written, read, PAR_APART, 0, ROWS), 50);
}
END_TEST

START_TEST(lists)
{
    enum { NODES = 5000 };
    static int64_t nodes[NODES][2];
    for (int i = 0; i + 1 < NODES; i++)
        nodes[i][1] = (int64_t)(intptr_t)nodes[i + 1];
    uint16_t head = number((int64_t)(intptr_t)nodes);
    uint16_t node = bytes(term((par_term){.op = PAR_CHAIN, .a = head, .bits = 64, .number = 8}), 8);
    uint64_t end = alone(node, SURVEY_UNKNOWN);
    ck_assert_uint_gt(end, 1000);
    ck_assert_uint_eq(survey_batch(state, end, SURVEY_UNKNOWN), NODES);
    ck_assert_uint_eq(survey_batch(state, NODES, SURVEY_UNKNOWN), NODES);
    ck_assert_uint_eq(batch(node, node, PAR_APART_ACROSS, 4500, SURVEY_UNKNOWN), NODES);
    nodes[99][1] = (int64_t)(intptr_t)nodes[10];
    ck_assert_uint_eq(alone(node, SURVEY_UNKNOWN), 100);
}
END_TEST

START_TEST(trips_and_cost)
{
    footprint.trips = op(PAR_STEPS, number(800), number(8));
    footprint.cost = op(PAR_BETWEEN, number(0), linear(k, 10, 0));
    begin();
    ck_assert_uint_eq(survey_trips(state), 100);
    ck_assert_uint_eq(survey_cost(state, 80), 400);
    footprint.trips = op(PAR_STEPS, number(801), number(8));
    footprint.cost = any();
    begin();
    ck_assert_uint_eq(survey_trips(state), SURVEY_UNKNOWN);
    ck_assert_uint_eq(survey_cost(state, 80), SURVEY_UNKNOWN);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("shapes");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, rows_and_columns);
    tcase_add_test(cases, fields_and_interleaving);
    tcase_add_test(cases, fixed_rows_and_stencils);
    tcase_add_test(cases, tiles);
    tcase_add_test(cases, zero_strides_and_wrapping);
    tcase_add_loop_test(cases, bounds_from_operators, 0, 4);
    tcase_add_test(cases, nothing_touched);
    tcase_add_test(cases, covers);
    tcase_add_test(cases, index_arrays);
    tcase_add_test(cases, offsets_of_sparse_rows);
    tcase_add_loop_test(cases, interleaved_tables_of_rows, 0, 2);
    tcase_add_test(cases, lists);
    tcase_add_test(cases, trips_and_cost);
    return run_cases("survey", cases);
}
