/* libparrt through its ABI, with sites built by hand the way the plugin builds them. */
#include "abi/abi.h"

#include "suite.h"

#include <check.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern const par_api par_api_1;
static const par_api *const api = &par_api_1;

enum { COUNT = 3000, STOP = 1700, BINS = 97, ONE_REGION = 1 };

/* Every site has these inputs and terms. Its state, if any, is the first input. */
enum { IN_STATE, IN_TRIPS, IN_BASE, IN_SIZE, INPUTS };
enum { TRIPS, BASE, SIZE, INDEX, WORD, OFFSET, ELEMENT, FOLLOWING, UNKNOWN, TERMS };
static const par_term terms[TERMS] = {
    [TRIPS] = {.op = PAR_INPUT, .number = IN_TRIPS},
    [BASE] = {.op = PAR_INPUT, .number = IN_BASE},
    [SIZE] = {.op = PAR_INPUT, .number = IN_SIZE},
    [INDEX] = {.op = PAR_INDEX},
    [WORD] = {.op = PAR_CONSTANT, .number = sizeof(int64_t)},
    [OFFSET] = {.op = PAR_MUL, .a = INDEX, .b = WORD},
    [ELEMENT] = {.op = PAR_ADD, .a = BASE, .b = OFFSET},
    [FOLLOWING] = {.op = PAR_ADD, .a = ELEMENT, .b = SIZE},
    [UNKNOWN] = {.op = PAR_ANY},
};
static const par_access each_element = {ELEMENT, WORD, ONE_REGION};
static const par_access whole_block = {BASE, SIZE, ONE_REGION};

static par_site site;
static int64_t inputs[INPUTS];
static int64_t data[2 * COUNT];
static pthread_t owner;
static atomic_int elsewhere;
static void (*iterate)(par_task *task, int64_t index);

static void body(void *argument)
{
    par_task *task = argument;
    elsewhere += !pthread_equal(pthread_self(), owner);
    for (uint64_t done = 0; done < task->count; done++)
        iterate(task, (int64_t)(task->first + done));
}

static void describe(uint32_t flags, void (*iteration)(par_task *, int64_t))
{
    site = (par_site){.name = "test",
                      .pattern = "loop",
                      .body = body,
                      .flags = flags,
                      .input_size = sizeof inputs,
                      .state_size = sizeof(int64_t),
                      .footprint = {.terms = terms, .term_count = TERMS, .trips = TRIPS, .cost = UNKNOWN}};
    inputs[IN_TRIPS] = COUNT;
    inputs[IN_BASE] = (int64_t)data;
    iterate = iteration;
    owner = pthread_self();
}

static void add_region(par_treatment treatment, const par_access *access)
{
    site.regions[site.region_count++] = (par_region){treatment, sizeof(int64_t)};
    site.footprint.accesses = access;
    site.footprint.access_count = access != NULL;
}

static int64_t *displaced(int64_t *address, uintptr_t displacement)
{
    return (int64_t *)((uintptr_t)address + displacement); /* NOLINT(performance-no-int-to-ptr) */
}

static int64_t *in_window(par_task *task, int64_t *address)
{
    if ((uintptr_t)address - task->windows[0].low >= task->windows[0].size)
        api->reach(task, 0, (uintptr_t)address, sizeof *address, PAR_READ);
    return displaced(address, task->windows[0].displacement);
}

/* The tail: takes tasks until `limit` iterations are done, and returns how many were. */
static int64_t take(par_run *run, int64_t limit)
{
    int64_t done = 0;
    for (par_task *task; run && done < limit && (task = api->next(run));) {
        ck_assert_int_eq(task->first, done);
        for (uint64_t i = 0; i < task->count && done < limit; i++, done++)
            if (site.flags & PAR_MARKS)
                api->commit(run);
    }
    return done;
}

static int64_t run_until(int64_t limit)
{
    par_run *run = api->begin(&site, inputs);
    int64_t done = take(run, limit);
    if (run)
        api->finish(run);
    return done;
}

static void run_in_parallel(int64_t iterations)
{
    ck_assert_int_eq(run_until(iterations), iterations);
    ck_assert_int_gt(elsewhere, 0);
}

static void expect_squares(int64_t count)
{
    for (int64_t i = 0; i < COUNT; i++)
        ck_assert_int_eq(data[i], i < count ? i * i : 0);
}

static void square_in_place(par_task *task, int64_t index)
{
    (void)task;
    data[index] += index * index;
}

START_TEST(writes_in_place)
{
    describe(_i ? PAR_FORCED : PAR_FORCED | PAR_BLOCKING, square_in_place);
    run_in_parallel(COUNT);
    expect_squares(COUNT);
}

static void add_to_following(par_task *task, int64_t index)
{
    data[index + task->inputs[IN_SIZE] / (int64_t)sizeof(int64_t)] = data[index] + 1;
}

START_TEST(batches_stop_at_dependences)
{
    static const par_access accesses[] = {{ELEMENT, WORD, 0}, {FOLLOWING, WORD, 0}};
    static const par_check check = {0, 1, PAR_APART_ACROSS};
    const int64_t distance = _i ? 100 : 1;
    describe(PAR_FORCED, add_to_following);
    site.footprint.accesses = accesses;
    site.footprint.access_count = 2;
    site.footprint.checks = &check;
    site.footprint.check_count = 1;
    inputs[IN_SIZE] = distance * (int64_t)sizeof(int64_t);
    int64_t done = run_until(COUNT);
    ck_assert(_i ? done == COUNT && elsewhere > 0 : done < 10 && elsewhere == 0);
    for (int64_t i = 0; i < COUNT; i++)
        ck_assert_int_eq(data[i + distance], i < done ? i / distance + 1 : 0);
}

static void square_in_window(par_task *task, int64_t index)
{
    if (site.flags & PAR_OPENS)
        api->open(task, (uint64_t)index);
    *in_window(task, &data[index]) += index * index;
    if (site.flags & PAR_MARKS)
        api->mark(task);
}

START_TEST(commits_only_what_the_tail_reaches)
{
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_MARKS | (_i ? PAR_OPENS : 0), square_in_window);
    add_region(PAR_BUFFERED, &each_element);
    run_in_parallel(STOP);
    expect_squares(STOP);
}

static void bail_or_crash(par_task *task, int64_t index)
{
    if (index == STOP && task->inputs[IN_STATE])
        api->bail();
    if (index == STOP)
        *(volatile int64_t *)displaced(NULL, (uintptr_t)task->inputs[IN_SIZE]) = 0;
    square_in_window(task, index);
}

START_TEST(a_failed_task_is_left_to_the_original_code)
{
    describe(PAR_FORCED | PAR_SPECULATIVE, bail_or_crash);
    add_region(PAR_BUFFERED, &each_element);
    inputs[IN_STATE] = _i;
    int64_t done = run_until(COUNT);
    ck_assert(done > 0 && done <= STOP && elsewhere > 0);
    expect_squares(done);
}

START_TEST(an_unreadable_window_is_a_bail)
{
    describe(_i ? PAR_FORCED : PAR_FORCED | PAR_SPECULATIVE, square_in_window);
    add_region(PAR_BUFFERED, &each_element);
    inputs[IN_BASE] = sizeof(int64_t);
    ck_assert_int_eq(run_until(COUNT), 0);
}

static void never_end_after_two(par_task *task, int64_t index)
{
    (void)task;
    if (index < 2)
        usleep(2000);
    for (volatile bool spins = index >= 2; spins;)
        ;
}

START_TEST(unwanted_tasks_are_stopped)
{
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_SINGLE, never_end_after_two);
    site.footprint.trips = UNKNOWN;
    run_in_parallel(_i + 1);
}

static void count_in_bin(par_task *task, int64_t index)
{
    *in_window(task, &data[index * index % BINS]) += index - STOP;
}

static void scramble(int64_t *target, const int64_t *source, int64_t index)
{
    *target = (*source * 3 + index) % 1000;
}

static void scramble_validated(par_task *task, int64_t index)
{
    int64_t source = *in_window(task, &data[index * 7 % BINS]);
    scramble(in_window(task, &data[index * index % BINS]), &source, index);
}

static int64_t *tracked(par_task *task, int64_t *address, size_t words, uint32_t how)
{
    return displaced(address, api->track(task, 0, (uintptr_t)address, words * sizeof *address, how));
}

/* The read spans lines, and so may move the copy that is about to be written. */
static void scramble_tracked(par_task *task, int64_t index)
{
    int64_t *target = tracked(task, &data[index * index % BINS], 1, PAR_WRITE | PAR_READ);
    scramble(target, tracked(task, &data[index * 7 % BINS], 10, PAR_READ), index);
}

START_TEST(sums_are_added)
{
    int64_t expected[BINS] = {0};
    for (int64_t i = 0; i < COUNT; i++)
        expected[i * i % BINS] += i - STOP;
    describe(PAR_FORCED | PAR_SPECULATIVE, count_in_bin);
    add_region(PAR_SUMMED, _i ? &whole_block : NULL);
    inputs[IN_SIZE] = sizeof expected;
    run_in_parallel(COUNT);
    ck_assert_mem_eq(data, expected, sizeof expected);
}

START_TEST(stale_tasks_run_again)
{
    int64_t expected[BINS] = {0};
    for (int64_t i = 0; i < COUNT; i++)
        scramble(&expected[i * i % BINS], &expected[i * 7 % BINS], i);
    describe(PAR_FORCED | PAR_SPECULATIVE, _i ? scramble_tracked : scramble_validated);
    add_region(_i ? PAR_TRACKED : PAR_VALIDATED, NULL);
    run_in_parallel(COUNT);
    ck_assert_mem_eq(data, expected, sizeof expected);
}

static void overwrite_first(par_task *task, int64_t index)
{
    *in_window(task, data) = index;
}

START_TEST(scratch_keeps_the_last_value)
{
    describe(PAR_FORCED, overwrite_first);
    add_region(PAR_SCRATCH, &whole_block);
    inputs[IN_SIZE] = sizeof(int64_t);
    run_in_parallel(COUNT);
    ck_assert_int_eq(data[0], COUNT - 1);
}

static void draw(par_task *task, int64_t index)
{
    (void)index;
    *in_window(task, data) += api->random();
}

START_TEST(heads_carry_memory_and_random_state)
{
    int64_t expected = 0;
    for (int i = 0; i < COUNT; i++)
        expected += random();
    long following = random();
    srandom(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp): the default seed */
    describe(PAR_FORCED | PAR_RANDOM, draw);
    site.head = body;
    add_region(PAR_CARRIED, &whole_block);
    inputs[IN_SIZE] = sizeof(int64_t);
    run_in_parallel(COUNT);
    ck_assert_int_eq(data[0], expected);
    ck_assert_int_eq(random(), following);
}

static FILE *output;
static char line[32];

static void skip_lines(void *argument)
{
    par_task *task = argument;
    char text[sizeof line];
    for (uint64_t done = 0; done < task->count; done++) {
        if (!fgets(text, sizeof text, api->stream())) {
            task->count = done;
            task->last = 1;
        }
    }
}

static void echo_line(par_task *task, int64_t index)
{
    (void)task;
    char text[sizeof line];
    if (!fgets(text, sizeof text, api->stream()))
        api->bail();
    api->print(output, "%*d ", index == STOP ? 1000 : 0, (int)index);
    api->write(output, text, strlen(text));
}

static FILE *describe_echo(void)
{
    static const uint16_t streams[] = {BASE, SIZE};
    FILE *input = tmpfile();
    output = tmpfile();
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_gt(fprintf(input, "%d\n", -i), 0);
    rewind(input);
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_READS, echo_line);
    site.head = skip_lines;
    site.streams = streams;
    site.stream_count = 2;
    site.footprint.trips = UNKNOWN;
    inputs[IN_BASE] = (int64_t)input;
    inputs[IN_SIZE] = (int64_t)output;
    return input;
}

START_TEST(reads_and_prints_in_order)
{
    FILE *input = describe_echo();
    ck_assert_int_eq(run_until(INT64_MAX), COUNT);
    ck_assert_int_gt(elsewhere, 0);
    ck_assert_ptr_null(fgets(line, sizeof line, input));
    rewind(output);
    for (int i = 0; i < COUNT; i++) {
        char expected[2048];
        char found[sizeof expected];
        (void)snprintf(expected, sizeof expected, "%*d %d\n", i == STOP ? 1000 : 0, i, -i);
        ck_assert_pstr_eq(fgets(found, sizeof found, output), expected);
    }
}

START_TEST(unsuitable_streams_are_refused)
{
    FILE *input = describe_echo();
    inputs[IN_SIZE] = (int64_t)(_i ? input : fmemopen(line, sizeof line, "w"));
    ck_assert_int_eq(run_until(INT64_MAX), 0);
    ck_assert_int_eq(ftell(input), 0);
}

static void fail_at_stop(par_task *task, int64_t index)
{
    if (index == STOP) {
        errno = EDOM;
        (void)feraiseexcept(FE_DIVBYZERO);
    }
    api->mark(task);
}

START_TEST(errno_and_flags_are_committed_in_order)
{
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_MARKS, fail_at_stop);
    par_run *run = api->begin(&site, inputs);
    for (par_task *task; (task = api->next(run));) {
        for (uint64_t i = task->first; i < task->first + task->count; i++) {
            errno = ENOENT;
            api->commit(run);
            int error = errno;
            ck_assert_int_eq(error, i == STOP ? EDOM : ENOENT);
            ck_assert_int_eq(fetestexcept(FE_DIVBYZERO) != 0, i >= STOP);
        }
    }
    api->finish(run);
    ck_assert(elsewhere > 0 && fetestexcept(FE_DIVBYZERO));
}

static atomic_int live_blocks;

static void dispose_counted(void *memory)
{
    live_blocks--;
    free(memory);
}

static void allocate_two_keep_one(par_task *task, int64_t index)
{
    (void)index;
    void *memory = NULL;
    for (int i = 0; i < 2; i++) {
        api->enter();
        live_blocks++;
        memory = malloc(1);
        api->leave(memory, dispose_counted);
    }
    api->release(memory, dispose_counted);
    api->mark(task);
}

START_TEST(dropped_allocations_are_freed)
{
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_MARKS, allocate_two_keep_one);
    run_in_parallel(STOP);
    ck_assert_int_eq(live_blocks, STOP);
}

typedef struct {
    par_fork header;
    int64_t argument, result;
} forked_call;

static void run_forked(void *argument);

static int64_t fibonacci(int64_t n)
{
    if (n < 2)
        return n;
    forked_call call = {.header.run = run_forked, .argument = n - 1};
    bool offered = api->fork(&call.header) > 0;
    int64_t other = fibonacci(n - 2);
    return other + (offered && api->join(&call.header) ? call.result : fibonacci(n - 1));
}

static void run_forked(void *argument)
{
    forked_call *call = argument;
    elsewhere += !pthread_equal(pthread_self(), owner);
    call->result = fibonacci(call->argument);
    errno = ERANGE;
}

static void give_fibonacci(par_task *task, int64_t index)
{
    (void)index;
    ck_assert_ptr_null(api->begin(&site, inputs));
    int64_t result = site.flags & PAR_FORKS ? fibonacci(task->inputs[IN_STATE]) : task->inputs[IN_STATE];
    task->cursor = mempcpy(api->grow(task, task->cursor, sizeof result), &result, sizeof result);
}

static int64_t result_of(par_run *run)
{
    int64_t result = *(int64_t *)api->next(run)->values;
    api->finish(run);
    return result;
}

START_TEST(forks_are_stolen)
{
    describe(PAR_FORCED | PAR_AHEAD | PAR_FORKS | (_i ? PAR_SPECULATIVE : 0), give_fibonacci);
    inputs[IN_STATE] = 25;
    int64_t result = result_of(api->begin(&site, inputs));
    int error = errno;
    ck_assert_int_eq(result, 75025);
    ck_assert(elsewhere > 0 && error == ERANGE);
}

START_TEST(several_calls_run_ahead)
{
    describe(PAR_FORCED | PAR_AHEAD, give_fibonacci);
    const int64_t first_inputs[INPUTS] = {1};
    const int64_t second_inputs[INPUTS] = {2};
    par_run *first = api->begin(&site, first_inputs);
    par_run *second = api->begin(&site, second_inputs);
    ck_assert_int_eq(result_of(first), 1);
    ck_assert_int_eq(result_of(second), 2);
    ck_assert_int_eq(elsewhere, 2);
}

START_TEST(abandoned_runs_are_reclaimed)
{
    describe(PAR_FORCED | PAR_SPECULATIVE | PAR_MARKS, fail_at_stop);
    for (int i = 0; i < 300; i++) /* more than can be live at once */
        ck_assert_int_eq(take(api->begin(&site, inputs), 1), 1);
    run_in_parallel(COUNT);
}

START_TEST(a_child_process_has_its_own_pool)
{
    describe(PAR_FORCED, square_in_place);
    run_in_parallel(COUNT);
    pid_t child = fork();
    elsewhere = 0;
    if (child == 0)
        _exit(run_until(COUNT) == COUNT && elsewhere > 0 ? 0 : 1);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(one_thread_closes_the_gate)
{
    setenv("PAR_THREADS", "1", 1);
    describe(PAR_FORCED, square_in_place);
    ck_assert_ptr_null(api->begin(&site, inputs));
    ck_assert(site.skip == INT64_MAX && site.least_cost == INT64_MAX);
}

START_TEST(a_cheap_run_is_only_timed)
{
    describe(0, square_in_place);
    site.footprint.cost = WORD;
    site.threshold_ns = UINT64_C(1) << 40;
    ck_assert_int_eq(run_until(COUNT), 0);
    ck_assert(site.skip > 0 && site.least_cost > 0);
}

static void use_three_threads(void)
{
    setenv("PAR_THREADS", "3", 0);
}

int main(void)
{
    const TTest *const in_two_ways[] = {writes_in_place,
                                        batches_stop_at_dependences,
                                        commits_only_what_the_tail_reaches,
                                        a_failed_task_is_left_to_the_original_code,
                                        an_unreadable_window_is_a_bail,
                                        unwanted_tasks_are_stopped,
                                        sums_are_added,
                                        stale_tasks_run_again,
                                        unsuitable_streams_are_refused,
                                        forks_are_stolen};
    const TTest *const in_one_way[] = {scratch_keeps_the_last_value,  heads_carry_memory_and_random_state,
                                       reads_and_prints_in_order,     errno_and_flags_are_committed_in_order,
                                       dropped_allocations_are_freed, several_calls_run_ahead,
                                       abandoned_runs_are_reclaimed,  a_child_process_has_its_own_pool,
                                       one_thread_closes_the_gate,    a_cheap_run_is_only_timed};
    TCase *cases = tcase_create("abi");
    tcase_set_timeout(cases, 30);
    tcase_add_checked_fixture(cases, use_three_threads, NULL);
    for (size_t i = 0; i < sizeof in_two_ways / sizeof in_two_ways[0]; i++)
        tcase_add_loop_test(cases, in_two_ways[i], 0, 2);
    for (size_t i = 0; i < sizeof in_one_way / sizeof in_one_way[0]; i++)
        tcase_add_test(cases, in_one_way[i]);
    return run_cases("runtime", cases);
}
