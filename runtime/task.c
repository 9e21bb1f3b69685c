#include "runtime/task.h"

#include "runtime/activation.h"
#include "runtime/input.h"
#include "runtime/log.h"
#include "runtime/random.h"
#include "runtime/relation.h"
#include "runtime/track.h"
#include "runtime/window.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <string.h>

enum { KEPT_VALUES = 2 << 20 };

static void reserve_or_fail(buffer *store, size_t size)
{
    store->used = 0;
    if (!buffer_reserve(store, size))
        activation_fail();
}

static void expose_values(task *job)
{
    job->shared.values = job->values.bytes;
    job->shared.cursor = job->values.bytes + job->values.used;
    job->shared.limit = job->values.bytes + job->values.capacity / sizeof(int64_t) * sizeof(int64_t);
}

/* Sets up what a head and its body both start with. */
static void load_carry(task *job, const carry *start)
{
    const par_run *run = job->run;
    reserve_or_fail(&job->values, 0);
    reserve_or_fail(&job->state_bytes, run->site->state_size);
    expose_values(job);
    job->shared.inputs = run->inputs;
    job->shared.state = memcpy(job->state_bytes.bytes, start + 1, run->site->state_size);
    job->shared.count = job->count;
    job->shared.last = job->last;
    if (run->flags & PAR_CONFINES)
        memset(job->shared.bounds, 0, sizeof job->shared.bounds);
    if (run->flags & PAR_RANDOM)
        random_load(&job->random, start->random);
    if (run->flags & PAR_READS)
        input_load(job, start);
    window_load_carried(job, start);
}

static void save_carry(task *job, carry *end)
{
    if (job->run->flags & PAR_READS)
        input_save(job, end); /* first, since it may fail */
    if (job->run->flags & PAR_RANDOM)
        memcpy(end->random, random_table(&job->random), sizeof end->random);
    memcpy(end + 1, job->shared.state, job->run->site->state_size);
    window_save_carried(job, end);
}

static void play_head(void *argument)
{
    task *job = argument;
    par_run *run = job->run;
    carry *running = (carry *)run->carry.bytes;
    reserve_or_fail(&job->start, run->carry.used);
    buffer_append(&job->start, running, run->carry.used);
    load_carry(job, running);
    if (run->site->head) {
        activation_call(run->site->head, &job->shared);
        job->count = job->shared.count;
        job->last = job->shared.last;
    }
    /* It cannot be undone once it starts, nor can those after it. So what may fail must fail now. */
    if (!(run->flags & PAR_SPECULATIVE))
        window_reserve(job);
    if (run->flags & PAR_COUNTS_DRAWS)
        for (uint64_t left = scale(job->count, (uint64_t)run->draws, 1); left > 0; left--)
            random_draw(&job->random);
    if (run->site->head || run->flags & PAR_COUNTS_DRAWS)
        save_carry(job, running);
}

bool task_run_head(task *job)
{
    job->shared.count = job->count;
    bool completed = activation_run(job, &job->heap, play_head, job);
    if (!completed && job->shared.count < job->count && !PEEK(job->unwanted)) {
        job->count = job->shared.count;
        job->last = completed = true;
    }
    /* What a head allocates, it may pass on. Its other effects are its body's to repeat. */
    heap_clear(&job->heap, !completed);
    log_discard(job);
    return completed;
}

static void log_effects(task *job)
{
    const par_run *run = job->run;
    window_log(job);
    if (job->tracker.dirty)
        track_log(job);
    if (job->random.drawn)
        log_add(job, LOG_RANDOM, 0, random_table(&job->random), sizeof job->random.table);
    job->random.drawn = false;
    if (run->flags & PAR_READS)
        input_log(job);
    relation_log(job);
    log_heap(job);
    log_mark(job);
}

static void play_body(void *argument)
{
    task *job = argument;
    bool has_windows = job->run->record->treatments != 0;
    uint64_t started = has_windows ? clock_now() : 0;
    load_carry(job, (const carry *)job->start.bytes);
    window_open(job);
    errno = ERRNO_UNSET;
    uint64_t entered = clock_now();
    activation_call(job->run->site->body, &job->shared);
    uint64_t left = clock_now();
    log_effects(job);
    window_keep_replicas(job);
    job->work_ns = left - entered - this_thread->current->waited_ns;
    job->overhead_ns = has_windows ? entered - started + clock_now() - left : 0;
    job->held = (size_t)(job->shared.cursor - job->shared.values) + job->log.used + job->tracker.bytes;
}

bool task_run_body(task *job)
{
    return activation_run(job, &job->heap, play_body, job);
}

static void validate(void *argument)
{
    task *job = argument;
    int stale = window_find_stale(job);
    stale = stale == NOTHING_STALE ? track_find_stale(&job->tracker) : stale;
    if (stale != NOTHING_STALE)
        job->run->tally.conflicts[stale]++;
    if (stale != NOTHING_STALE || !relation_is_current(job))
        activation_fail();
}

/* In an activation, since the memory may be gone. */
bool task_is_valid(task *job)
{
    return activation_run(job, &job->heap, validate, job);
}

void task_clear(task *job)
{
    log_discard(job);
    heap_clear(&job->heap, true);
    buffer_reset(&job->values, KEPT_VALUES);
    if (job->tracker.blocks)
        track_clear(&job->tracker);
    window_clear(job);
    if (job->relations.slots.used)
        relation_clear(job);
    job->work_ns = job->overhead_ns = job->held = 0;
    POKE(job->unwanted, false);
}

/* For what changes the task itself, which only its own thread may do. */
static activation *shield_task(void)
{
    activation *current = shield_raise();
    if (current->is_fork)
        activation_out_of_room();
    return current;
}

char *task_grow(par_task *shared, char *cursor, size_t bytes)
{
    activation *current = shield_task();
    task *job = task_of(shared);
    job->values.used = (size_t)(cursor - job->values.bytes);
    if (job->run->flags & PAR_SPECULATIVE && job->values.used + bytes > 4 * (size_t)PAR_MOST_RESULT_BYTES)
        activation_fail();
    if (!buffer_reserve(&job->values, round_up(bytes, sizeof(int64_t))))
        activation_out_of_room();
    expose_values(job);
    shield_lower(current);
    return shared->cursor;
}

void task_open(par_task *shared, uint64_t iteration)
{
    activation *current = shield_task();
    window_move(task_of(shared), iteration);
    shield_lower(current);
}

void task_mark(par_task *shared)
{
    activation *current = shield_task();
    log_effects(task_of(shared));
    shield_lower(current);
}

void task_reach(par_task *shared, uint32_t region, uintptr_t address, size_t size, uint32_t how)
{
    activation *current = shield_task();
    window_reach(task_of(shared), region, address, size, how);
    shield_lower(current);
}

/* Regions share no byte that is written, so one tracker serves them all. */
uintptr_t task_track(par_task *shared, uint32_t region, uintptr_t address, size_t size, uint32_t how)
{
    activation *current = shield_task();
    uintptr_t displacement = track_access(&task_of(shared)->tracker, region, address, size, how);
    shield_lower(current);
    return displacement;
}

void task_confine(par_task *shared, size_t slot, uintptr_t address, size_t size)
{
    activation *current = shield_raise();
    void *memory = heap_find(current->heap, address, size);
    if (!memory && size)
        activation_fail();
    current->bounds = shared->bounds;
    shared->bounds[slot] = (par_bounds){(uintptr_t)memory, malloc_usable_size(memory)};
    shield_lower(current);
}

/* A smaller block may take its place. */
static void forget_bounds(const activation *current, const void *memory)
{
    for (size_t slot = 0; current->bounds && slot < PAR_MAX_BOUNDS; slot++)
        if (current->bounds[slot].low == (uintptr_t)memory)
            current->bounds[slot].size = 0;
}

void task_enter(void)
{
    shield_raise();
}

static void note_allocation(activation *current, block allocated)
{
    if (allocated.memory && !heap_add(current->heap, allocated)) {
        allocated.dispose(allocated.memory);
        activation_out_of_room();
    }
}

void task_leave(void *allocated, void (*dispose)(void *))
{
    activation *current = this_thread->current;
    note_allocation(current, (block){allocated, dispose});
    shield_lower(current);
}

void task_release(void *memory, void (*dispose)(void *))
{
    if (!memory)
        return;
    activation *current = shield_raise();
    forget_bounds(current, memory);
    if (heap_remove(current->heap, memory))
        dispose(memory);
    else if (!buffer_append(&current->heap->released, &(block){memory, dispose}, sizeof(block)))
        activation_out_of_room();
    shield_lower(current);
}

void *task_resize(void *memory, size_t size)
{
    activation *current = shield_raise();
    if (memory && !heap_remove(current->heap, memory))
        activation_fail();
    forget_bounds(current, memory);
    void *resized = realloc(memory, size);
    if (!resized && size) {
        free(memory);
        activation_fail();
    }
    note_allocation(current, (block){resized, free});
    shield_lower(current);
    return resized;
}

/* Returns the length that the text needs, and logs it if that is less than `room`. */
__attribute__((format(printf, 4, 0))) static size_t log_text(task *job, FILE *stream, size_t room,
                                                             const char *format, va_list arguments)
{
    int length = vsnprintf(log_reserve(job, room), room, format, arguments);
    if (length < 0)
        activation_out_of_room();
    if ((size_t)length < room)
        log_close(job, LOG_OUTPUT, (uintptr_t)stream, (size_t)length);
    return (size_t)length;
}

void task_print(FILE *stream, const char *format, ...)
{
    enum { USUAL_ROOM = 512 };
    activation *current = shield_task();
    for (size_t room = USUAL_ROOM;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t length = log_text(current->task, stream, room, format, arguments);
        va_end(arguments);
        if (length < room)
            break;
        room = length + 1;
    }
    shield_lower(current);
}

void task_write(FILE *stream, const void *bytes, size_t size)
{
    activation *current = shield_task();
    log_add(current->task, LOG_OUTPUT, (uintptr_t)stream, bytes, size);
    shield_lower(current);
}

void task_flush(FILE *stream)
{
    activation *current = shield_task();
    log_add(current->task, LOG_FLUSH, (uintptr_t)stream, NULL, 0);
    shield_lower(current);
}

long task_random(void)
{
    activation *current = shield_task();
    long value = random_draw(&current->task->random);
    shield_lower(current);
    return value;
}

FILE *task_stream(void)
{
    return this_thread->current->task->input.file;
}
