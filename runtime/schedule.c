#include "runtime/schedule.h"

#include "runtime/pool.h"
#include "runtime/task.h"
#include "runtime/thread.h"
#include "runtime/trap.h"
#include "runtime/window.h"
#include "runtime/worker.h"

#define TASK_TIME (200 * MICROSECOND)
#define LONGEST_TASK_TIME (50 * MILLISECOND)
#define BRIEF_RUN (60 * MICROSECOND) /* for each thread */
#define LEAST_PATIENCE (10 * MILLISECOND)
#define TASK_BYTES MEGABYTE
#define HELD_BYTES (16 * MEGABYTE)
enum { CHUNK_GROWTH = 4 };

static uint64_t team_size(void)
{
    return most(pool_threads(), 2);
}

static uint64_t divide_up(uint64_t count, uint64_t parts)
{
    return count / parts + (count % parts != 0);
}

/* Tasks shrink towards the end of a batch, so that the threads finish together. */
static uint64_t next_count(const par_run *run)
{
    if (run->flags & (PAR_SINGLE | PAR_BLOCKING))
        return 1;
    uint64_t batch = run->batch_end - run->batch_first;
    uint64_t left = run->batch_end - run->position;
    uint64_t chunk = PEEK(run->chunk);
    if (run->brief)
        return least(divide_up(batch, team_size()), left);
    uint64_t smallest = most(least(chunk / 32, batch / (16 * team_size())), 1);
    return least(clamp(left / (2 * team_size()), smallest, chunk), left);
}

static void adapt_chunk(const task *job)
{
    par_run *run = job->run;
    uint64_t chunk = PEEK(run->chunk);
    /* These windows cost the same however few iterations use them. */
    bool amortizes = run_has(run, PAR_SUMMED) || run_has(run, PAR_SCRATCH) || run_has(run, PAR_CARRIED);
    uint64_t target = clamp(amortizes ? 32 * job->overhead_ns : 0, PEEK(run->task_ns), LONGEST_TASK_TIME);
    uint64_t wanted = scale(job->count, target, job->work_ns);
    size_t flowing =
        !amortizes || run->flags & PAR_MARKS ? job->held : (size_t)(job->shared.cursor - job->shared.values);
    wanted = least(wanted, scale(job->count, TASK_BYTES, flowing));
    POKE(run->chunk, clamp(wanted, 1, most(chunk, CHUNK_GROWTH * job->count)));
}

/* Sequentially consistent, with schedule_retire(): we see the room, or the owner sees that we starve. */
static bool has_room(par_run *run)
{
    uint64_t flying = PEEK(run->cut) - atomic_load(&run->delivered);
    if (run->flags & PAR_BLOCKING)
        return flying < UINT64_C(2) * PAR_BLOCKING_THREADS;
    /* The further ahead a task runs, the less likely it is to be valid. */
    uint64_t window = run_validates(run) ? least(4 * team_size(), RING_SIZE) : RING_SIZE;
    return flying <= team_size() || (flying < window && PEEK(run->held) < HELD_BYTES);
}

static bool finds_room(par_run *run)
{
    if (has_room(run))
        return true;
    atomic_store(&run->starved, true);
    return has_room(run);
}

static void push_spare(task *job)
{
    _Atomic(task *) *spares = &job->run->spare_tasks[job->home];
    job->next_spare = PEEK(*spares);
    /* Release: pairs with obtain_task(). */
    while (!atomic_compare_exchange_weak_explicit(spares, &job->next_spare, job, memory_order_release,
                                                  memory_order_relaxed))
        ;
}

static task *obtain_task(par_run *run)
{
    /* A replica stays with its thread, in whose cache it is. */
    unsigned home = run_has(run, PAR_VALIDATED) ? this_thread->seat % SPARE_LISTS : 0;
    _Atomic(task *) *spares = &run->spare_tasks[home];
    /* Acquire: pairs with push_spare(). Only the holder of `cut_lock` pops, so the top cannot come back. */
    task *job = atomic_load_explicit(spares, memory_order_acquire);
    while (job && !atomic_compare_exchange_weak_explicit(spares, &job, job->next_spare, memory_order_acquire,
                                                         memory_order_acquire))
        ;
    if (!job && (job = allocate_lines(sizeof *job))) {
        job->run = run;
        job->home = home;
    }
    return job;
}

/* Release: whoever sees the batch closed sees all of its tasks. */
static void close_batch(par_run *run)
{
    atomic_store_explicit(&run->open, false, memory_order_release);
}

static bool is_open(par_run *run)
{
    /* Acquire: pairs with close_batch() and schedule_open_batch(). */
    return atomic_load_explicit(&run->open, memory_order_acquire);
}

static task *cut_task(par_run *run)
{
    task *job = obtain_task(run);
    if (!job) {
        close_batch(run);
        return NULL;
    }
    job->sequence = PEEK(run->cut);
    job->elsewhere = this_thread != PEEK(run->owner);
    /* Acquire: a task that is not early sees all that earlier tails did. */
    job->early = job->sequence != atomic_load_explicit(&run->delivered, memory_order_acquire) ||
                 (job->elsewhere && run->flags & PAR_AHEAD);
    job->evicted = job->last = false;
    job->cut_at = clock_now();
    job->shared.first = run->position;
    job->count = next_count(run);
    POKE(job->unwanted, false);
    POKE(job->state, TASK_RUNNING);
    /* Release: pairs with schedule_close(). */
    atomic_store_explicit(&run->in_head, job, memory_order_release);
    job->prepared = task_run_head(job);
    job->head_ns = clock_now() - job->cut_at;
    POKE(run->in_head, NULL);
    if (!job->prepared && PEEK(job->unwanted) && !(run->flags & PAR_FORKS)) {
        push_spare(job); /* the carry is as it was, for whoever tries next */
        return NULL;
    }
    run->position += job->prepared ? job->count : 0;
    run->ring[job->sequence % RING_SIZE] = job;
    /* Release: publishes the task to the owner. */
    atomic_store_explicit(&run->cut, job->sequence + 1, memory_order_release);
    if (job->elsewhere)
        POKE(run->needs_other, false);
    if (!job->prepared || job->last || run->position == run->batch_end)
        close_batch(run);
    return job;
}

/* A batch of one iteration of a loop has nothing to overlap with. */
static bool is_for_owner(const par_run *run)
{
    return run->batch_end - run->batch_first == 1 && run->trips != 1;
}

task *schedule_take(par_run *run, bool *contended)
{
    if (!is_open(run))
        return NULL;
    if (!latch_try(&run->cut_lock)) {
        *contended = true;
        return NULL;
    }
    bool may_cut = is_open(run) && (!is_for_owner(run) || this_thread == PEEK(run->owner));
    task *job = may_cut && finds_room(run) ? cut_task(run) : NULL;
    latch_drop(&run->cut_lock);
    return job;
}

/* How long a task may take before it is suspected of never ending. */
static uint64_t patience(par_run *run)
{
    return LEAST_PATIENCE + 4 * PEEK(run->longest_ns);
}

static void note_duration(par_run *run, uint64_t nanoseconds)
{
    if (nanoseconds > PEEK(run->longest_ns))
        POKE(run->longest_ns, nanoseconds);
}

static bool run_body(task *job)
{
    par_run *run = job->run;
    if (!job->prepared)
        return false;
    job->shared.count = job->count;
    job->shared.last = job->last;
    if (job->count == 0)
        return true;
    if (!task_run_body(job))
        return false;
    note_duration(run, job->work_ns + job->overhead_ns);
    if (!run->brief && job->shared.count == job->count)
        adapt_chunk(job);
    atomic_fetch_add_explicit(&run->held, job->held, memory_order_relaxed);
    return true;
}

/* The owner's task may be one that the program never gets to, and that never ends. */
static void recall_owner(par_run *run, thread *owner, bool at_once)
{
    uint64_t unlimited = FOREVER;
    uint64_t now = clock_now();
    if (atomic_compare_exchange_strong(&owner->deadline, &unlimited, at_once ? now : now + patience(run)) &&
        at_once)
        trap_evict_if_late(owner, now + 1);
}

void schedule_perform(task *job)
{
    par_run *run = job->run;
    thread *owner = PEEK(run->owner);
    uint64_t sequence = job->sequence;
    bool completed = run_body(job);
    job->evicted = !completed && job->prepared && PEEK(job->unwanted) && !(run->flags & PAR_FORKS);
    bool may_repeat = job->evicted || (job->early && run_validates(run));
    bool is_final = (!completed || job->shared.last) && !may_repeat;
    if (is_final)
        close_batch(run);
    /* Sequentially consistent, with help(): it sees the task ended, or we see it ahead. */
    atomic_store(&job->state, completed ? TASK_DONE : TASK_FAILED);
    if (this_thread == owner)
        return;
    if (atomic_load(&run->owner_ahead) && sequence == PEEK(run->delivered))
        recall_owner(run, owner, is_final);
    bell_ring(&owner->finished);
}

static void announce(par_run *run)
{
    if (run->flags & PAR_BLOCKING)
        worker_announce_to_extras();
    else
        worker_announce();
}

/* An estimate may be far too low, so the first tasks by it are small. */
static uint64_t first_chunk(const par_run *run)
{
    const outcome *known = &run->outcome;
    if (known->iteration_ps)
        return most(scale(TASK_TIME, PICOSECONDS, known->iteration_ps), 1);
    if (!known->estimate_ns || run->flags & PAR_FORCED)
        return 1;
    return clamp(scale(run->trips, TASK_TIME / 16, known->estimate_ns), 1,
                 divide_up(run->trips, 64 * team_size()));
}

static unsigned live_runs(const thread *owner)
{
    unsigned count = 0;
    for (const par_run *each = owner->runs; each; each = each->next)
        count += !each->stopped;
    return count;
}

void schedule_open_batch(par_run *run)
{
    uint64_t count = run->batch_end - run->batch_first;
    uint64_t iteration_ps = run->outcome.iteration_ps;
    bool is_first = run->batch_first == 0;
    if (is_first) {
        POKE(run->chunk, first_chunk(run));
        POKE(run->task_ns, TASK_TIME);
    }
    window_note_change(run); /* the original code may have run */
    run->position = run->batch_first;
    run->brief = iteration_ps && scale(count, iteration_ps, PICOSECONDS) < BRIEF_RUN * team_size();
    if (run->flags & PAR_FORCED && run->tally.tasks_elsewhere == 0 && !is_for_owner(run))
        POKE(run->needs_other, true);
    /* Release: publishes the batch. */
    atomic_store_explicit(&run->open, true, memory_order_release);
    if (run->flags & PAR_BLOCKING)
        pool_summon(least(most(count, live_runs(this_thread)), PAR_BLOCKING_THREADS));
    else if (!(run->flags & PAR_FORKS))
        worker_announce();
}

static task *front_of(par_run *run)
{
    uint64_t delivered = PEEK(run->delivered);
    /* Acquire: pairs with cut_task(). */
    return atomic_load_explicit(&run->cut, memory_order_acquire) > delivered
               ? run->ring[delivered % RING_SIZE]
               : NULL;
}

static bool has_ended(task *job)
{
    /* Sequentially consistent: see schedule_perform(). */
    return job && atomic_load(&job->state) != TASK_RUNNING;
}

/* A task that began on memory that has changed since may never end. */
static bool is_doubtful(const task *front)
{
    return front && front->early && run_validates(front->run);
}

static bool take_and_perform(par_run *run, bool *contended)
{
    task *job = schedule_take(run, contended);
    if (job)
        schedule_perform(job);
    return job != NULL;
}

/* The owner takes a task while it waits. If that is speculative, a deadline can bring it back. */
static bool help(par_run *run, bool *contended)
{
    thread *self = this_thread;
    if ((run->flags & (PAR_SPECULATIVE | PAR_AHEAD | PAR_BLOCKING)) != PAR_SPECULATIVE)
        return take_and_perform(run, contended);
    uint64_t started = clock_now();
    uint64_t allowed = patience(run);
    /* Sequentially consistent: see schedule_perform() and pool_watch(). */
    atomic_store(&self->deadline, is_doubtful(front_of(run)) ? started + allowed : FOREVER);
    atomic_store(&run->owner_ahead, true);
    pool_watch();
    bool progressed = has_ended(front_of(run)) || take_and_perform(run, contended);
    POKE(run->owner_ahead, false);
    POKE(self->deadline, 0);
    return progressed;
}

/* A forced run leaves its first task to another thread, and a blocking one all of them, if there is one. */
static bool may_help(par_run *run, const task *front, uint64_t waited)
{
    if (!is_open(run))
        return false;
    if (run->flags & PAR_FORKS || is_for_owner(run))
        return true;
    if (run->flags & PAR_BLOCKING)
        return !front && waited > MILLISECOND && !pool_summon(1);
    if (PEEK(run->needs_other) && (pool_threads() == 1 || waited > MILLISECOND) && !pool_summon(1))
        POKE(run->needs_other, false);
    return !PEEK(run->needs_other);
}

/* While the owner sleeps, an extra thread may use its core for its other runs. */
static void doze(par_run *run, unsigned seen, bool contended)
{
    thread *self = this_thread;
    if (contended ? bell_spin(&self->finished, seen, MICROSECOND)
                  : bell_spin(&self->finished, seen, SPIN_TIME))
        return;
    bool lends = false;
    for (par_run *each = self->runs; each; each = each->next)
        lends |= each != run && is_open(each);
    POKE(self->lending, lends);
    if (lends)
        pool_summon(1);
    bell_sleep(&self->finished, seen, is_open(run) ? NAP_TIME : LEAST_PATIENCE);
    POKE(self->lending, false);
}

task *schedule_await(par_run *run)
{
    for (uint64_t since = 0, idle_since = 0;;) {
        unsigned seen = bell_read(&this_thread->finished);
        bool open = is_open(run);
        task *front = front_of(run);
        if (has_ended(front) || (!front && !open))
            return front;
        uint64_t now = clock_now();
        since = since ? since : now;
        idle_since = idle_since ? idle_since : now;
        if (run->flags & PAR_FILLER && front && now - since > (since - least(front->cut_at, since)) / 4)
            return NULL;
        bool contended = false;
        if (is_doubtful(front) && now - since > patience(run)) {
            trap_stop(front);
        } else if (may_help(run, front, now - since) && help(run, &contended)) {
            idle_since = 0;
            continue;
        }
        if (!contended || now - idle_since > SPIN_TIME)
            doze(run, seen, contended);
    }
}

static void clear(task *job)
{
    atomic_fetch_sub_explicit(&job->run->held, job->held, memory_order_relaxed);
    task_clear(job);
}

/* Longer tasks copy less and conflict more. These steps settle where about one in twenty runs again. */
void schedule_note_validation(par_run *run, bool passed)
{
    uint64_t task_ns = PEEK(run->task_ns);
    POKE(run->task_ns,
         clamp(passed ? task_ns + task_ns / 64 : task_ns - task_ns / 4, TASK_TIME / 16, 8 * TASK_TIME));
}

void schedule_repeat(task *job)
{
    clear(job);
    job->early = job->elsewhere = job->evicted = false;
    POKE(job->state, run_body(job) ? TASK_DONE : TASK_FAILED);
}

void schedule_retire(task *job)
{
    par_run *run = job->run;
    uint64_t sequence = job->sequence;
    if (job->changes_replicas)
        window_note_change(run);
    clear(job);
    push_spare(job);
    /* Sequentially consistent: see has_room(). */
    atomic_store(&run->delivered, sequence + 1);
    if (atomic_load(&run->starved) && atomic_exchange(&run->starved, false))
        announce(run);
}

void schedule_close(par_run *run)
{
    close_batch(run);
    for (unsigned rounds = 0; !latch_try(&run->cut_lock); back_off(&rounds)) {
        /* Acquire: pairs with cut_task(). */
        task *job = atomic_load_explicit(&run->in_head, memory_order_acquire);
        if (job && run->flags & PAR_SPECULATIVE && rounds > 0 && back_off_is_due(rounds))
            trap_stop(job);
    }
    latch_drop(&run->cut_lock);
    POKE(run->needs_other, false);
}

void schedule_stop(par_run *run)
{
    schedule_close(run);
    for (unsigned rounds = 0;; back_off(&rounds)) {
        bool running = false;
        for (uint64_t each = PEEK(run->delivered); each < PEEK(run->cut); each++) {
            task *job = run->ring[each % RING_SIZE];
            if (has_ended(job))
                continue;
            running = true;
            if (run->flags & PAR_SPECULATIVE && back_off_is_due(rounds))
                trap_stop(job);
        }
        if (!running)
            return;
    }
}
