#include "runtime/run.h"

#include "runtime/input.h"
#include "runtime/pool.h"
#include "runtime/random.h"
#include "runtime/record.h"
#include "runtime/review.h"
#include "runtime/schedule.h"
#include "runtime/task.h"
#include "runtime/thread.h"
#include "runtime/trap.h"
#include "runtime/window.h"
#include "runtime/worker.h"

#include <string.h>

#define SHORTEST_BATCH (4 * MICROSECOND)
enum { FIRST_SHORT_BATCHES = 3, MOST_SHORT_BATCHES = 16, FIRST_BLIND_BATCH = 64 };

static par_run *make_run(record *site, uint32_t flags)
{
    par_run *run = allocate_lines(sizeof *run);
    if (!run)
        return NULL;
    run->record = site;
    run->site = &site->site;
    run->flags = flags;
    run->board_place = -1;
    run->inputs = allocate_lines(site->site.input_size);
    run->survey = survey_new(&site->site.footprint);
    if (run->inputs && run->survey && buffer_reserve(&run->carry, sizeof(carry) + site->site.state_size))
        return run;
    survey_free(run->survey);
    free(run->inputs);
    free(run);
    return NULL;
}

/* Millions of hand-overs would show a test nothing new, and take minutes. Workers may still read the flags of
   the runs so far, so those are set aside. */
static void limit_forcing(record *site, par_site *gate)
{
    enum { MOST_FORCED_RUNS = 10000, LATER_THRESHOLD = 10 * MICROSECOND };
    if (site->tally.runs > MOST_FORCED_RUNS && site->site.flags & PAR_FORCED) {
        gate->flags = site->site.flags &= ~(uint32_t)PAR_FORCED;
        gate->threshold_ns = LATER_THRESHOLD;
    }
    while (site->spare_runs && site->spare_runs->flags != site->site.flags) {
        par_run *forced = site->spare_runs;
        site->spare_runs = forced->next;
        forced->next = site->forced_runs;
        site->forced_runs = forced;
    }
}

static par_run *obtain_run(record *site, par_site *gate)
{
    latch_take(&site->lock);
    site->tally.runs++;
    limit_forcing(site, gate);
    uint32_t flags = site->site.flags;
    par_run *run = site->spare_runs;
    if (run)
        site->spare_runs = run->next;
    latch_drop(&site->lock);
    return run || !site->usable ? run : make_run(site, flags);
}

static void recycle(par_run *run, bool teaches)
{
    par_run **link = &this_thread->runs;
    while (*link != run)
        link = &(*link)->next;
    *link = run->next;
    record *site = run->record;
    latch_take(&site->lock);
    if (teaches)
        governor_learn(&site->governor, run->gate, &run->outcome);
    record_count(site, &run->tally);
    run->next = site->spare_runs;
    site->spare_runs = run;
    latch_drop(&site->lock);
}

static void restart_probes(par_run *run)
{
    span stack = this_thread->stack;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    probe_restart(&run->memo.probes, frame, frame >= stack.low && frame < stack.high ? stack.high : frame);
}

static void start_run(par_run *run, par_site *site, const int64_t *inputs)
{
    run->gate = site;
    run->anchor = (uintptr_t)inputs;
    run->next = this_thread->runs;
    this_thread->runs = run;
    /* Release: pairs with help_as_extra(). */
    atomic_store_explicit(&run->owner, this_thread, memory_order_release);
    run->ended = run->stopped = true;
    run->batch_first = run->batch_end = run->inside_ns = run->awaited_ns = run->iterations = 0;
    run->unshared = run->rest = run->rested = run->spared = 0;
    run->short_batches_allowed = FIRST_SHORT_BATCHES;
    run->outcome = (outcome){0};
    run->progress = (progress){0};
    POKE(run->longest_ns, 0);
    memcpy(run->inputs, inputs, site->input_size);
    restart_probes(run);
    survey_begin(run->survey, run->inputs, memo_read, &run->memo);
    run->trips = run->flags & PAR_AHEAD ? 1 : survey_trips(run->survey);
}

static verdict consult_governor(par_run *run)
{
    uint64_t fewest = run->flags & (PAR_AHEAD | PAR_FORCED | PAR_REORDERED) ? 1 : 2;
    if (run->trips < fewest) {
        governor_note_trivial(&run->record->governor, run->gate);
        return VERDICT_DECLINE;
    }
    uint64_t cost = run->trips == SURVEY_UNKNOWN ? SURVEY_UNKNOWN : survey_cost(run->survey, run->trips);
    run->outcome.estimate_ns = cost == SURVEY_UNKNOWN ? 0 : scale(most(cost, 1), run->trips, 1);
    latch_take(&run->record->lock);
    governor_decide(&run->record->governor, run->gate, &run->outcome);
    latch_drop(&run->record->lock);
    return run->outcome.verdict;
}

/* Where the end is unknown, an extent over all possible iterations would take in everything. */
static uint64_t batch_limit(const par_run *run)
{
    if (run->trips == SURVEY_UNKNOWN && run_has(run, PAR_FENCE))
        return run->batch_first + most(run->batch_first, FIRST_BLIND_BATCH);
    return run->trips - run->spared;
}

static bool batch_pays(par_run *run, uint64_t limit)
{
    uint64_t count = run->batch_end - run->batch_first;
    uint64_t iteration_ps = run->flags & PAR_FORCED ? 0 : run->outcome.iteration_ps;
    bool is_short = count < 2 || (iteration_ps && scale(count, iteration_ps, PICOSECONDS) < SHORTEST_BATCH);
    if (is_short && run->batch_end < limit)
        return run->short_batches_allowed-- > 0;
    run->short_batches_allowed = least(run->short_batches_allowed + 1, MOST_SHORT_BATCHES);
    return true;
}

/* False if the run has no more. All earlier iterations must be complete. */
static bool find_batch(par_run *run)
{
    run->batch_first = run->batch_end;
    if (run->batch_first == run->trips - run->spared)
        return false;
    uint64_t limit = batch_limit(run);
    run->batch_end = run->batch_first == 0 && limit != SURVEY_UNKNOWN && !run->record->placed
                         ? memo_survey(&run->memo, run->survey, &run->site->footprint, run->inputs, limit)
                         : survey_batch(run->survey, run->batch_first, limit);
    bool is_empty = run->batch_end == run->batch_first;
    if (!is_empty && batch_pays(run, limit) && window_begin_batch(run))
        return true;
    uint16_t check = 0;
    bool list_has_ended = is_empty && run->trips == SURVEY_UNKNOWN && !survey_conflict(run->survey, &check);
    run->tally.guard_failures += !list_has_ended;
    return false;
}

static bool results_fit(const par_run *run)
{
    uint64_t longest = run->site->longest_iteration_ns;
    if (longest && !run->outcome.estimate_ns)
        return run->flags & PAR_SPECULATIVE;
    return !longest || run->outcome.estimate_ns / run->trips <= longest;
}

static bool guards_hold(par_run *run)
{
    carry *start = (carry *)run->carry.bytes;
    run->float_mode = float_without_flags(float_save());
    run->locale = uselocale((locale_t)0);
    if ((run->flags & PAR_COUNTED && run->trips == SURVEY_UNKNOWN) || float_traps(run->float_mode) ||
        (run->flags & PAR_COUNTS_DRAWS && !survey_value(run->survey, run->site->draws, &run->draws)) ||
        !results_fit(run) || !input_check_streams(run, start) ||
        (!(run->flags & PAR_SPECULATIVE) &&
         trap_program_handles_crashes(run->began, run->flags & PAR_FORCED))) {
        run->tally.guard_failures++;
        return false;
    }
    if (run->flags & PAR_RANDOM)
        random_capture(start->random);
    memcpy(start + 1, run->inputs, run->site->state_size);
    return find_batch(run);
}

static bool share(par_run *run)
{
    run->spared = review_iterations_to_spare(run);
    if (!guards_hold(run))
        return false;
    if (run->flags & PAR_REORDERED) {
        run->tally.guard_failures += run->batch_end < run->trips;
        return run->batch_end == run->trips;
    }
    bool was_started = pool_has_started();
    if (!pool_start(this_thread))
        return false;
    if (!was_started)
        run->began = clock_now(); /* no later run will pay for that */
    run->holds_traps = run->flags & PAR_SPECULATIVE && trap_hold(this_thread);
    run->stopped = false;
    if ((run->flags & PAR_SPECULATIVE && !run->holds_traps) || !worker_post(run)) {
        run_stop(run);
        return false;
    }
    run->ended = false;
    schedule_open_batch(run);
    return true;
}

/* A tail that left by longjmp() or an exception never called finish(). A frame that seems dead may only be
   another coroutine's, so its run is kept until the same site begins at the same place. */
static void reclaim_abandoned(const par_site *site, const int64_t *inputs)
{
    thread *self = this_thread;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    for (par_run *run = self->runs, *next = NULL; run; run = next) {
        next = run->next;
        if (run->gate == site && run->anchor == (uintptr_t)inputs)
            run_discard(run);
        else if (run->anchor >= self->stack.low && run->anchor < frame && frame < self->stack.high)
            run_stop(run);
    }
}

par_run *run_begin(par_site *site, const int64_t *inputs)
{
    uint64_t began = clock_now();
    reclaim_abandoned(site, inputs);
    record *known = record_of(site);
    par_run *run = known ? obtain_run(known, site) : NULL;
    if (!run) {
        governor_close_gate(site);
        return NULL;
    }
    run->began = began;
    start_run(run, site, inputs);
    verdict decided = consult_governor(run);
    if (decided == VERDICT_DECLINE) {
        recycle(run, false);
        return NULL;
    }
    run->rest = decided == VERDICT_SHARE ? 0 : FOREVER;
    run->outcome.refused = decided == VERDICT_SHARE && !share(run);
    run->inside_ns = clock_now() - run->began;
    return run;
}

bool run_admit(par_run *run, const uint16_t *terms, size_t count, int64_t *values)
{
    for (size_t i = 0; i < count && run->outcome.verdict == VERDICT_SHARE && !run->outcome.refused; i++)
        run->outcome.refused = !survey_value(run->survey, terms[i], &values[i]);
    return run->outcome.verdict == VERDICT_SHARE && !run->outcome.refused;
}

void run_stop(par_run *run)
{
    if (run->stopped)
        return;
    run->ended = run->stopped = true;
    schedule_stop(run);
    worker_withdraw(run);
    if (run->holds_traps)
        trap_release();
    run->holds_traps = false;
}

/* The tail, or the code before a call, may have changed what the tasks were started with. */
static bool has_same_modes(const par_run *run)
{
    float_state mode = float_without_flags(float_save());
    return mode.sse == run->float_mode.sse && mode.x87_control == run->float_mode.x87_control &&
           uselocale((locale_t)0) == run->locale;
}

/* The tail has caught up with every task. */
static bool start_next_batch(par_run *run)
{
    if (run->ended || run->position != run->batch_end)
        return false;
    restart_probes(run);
    if (!find_batch(run))
        return false;
    schedule_open_batch(run);
    return true;
}

/* Sees to it that a task's results are those of its turn. False if it has none. */
static bool settle(task *job)
{
    par_run *run = job->run;
    bool failed = PEEK(job->state) == TASK_FAILED;
    bool doubtful = job->early && job->prepared && job->count > 0 && run_validates(run);
    bool is_stale = doubtful && (failed || !task_is_valid(job));
    if (doubtful)
        schedule_note_validation(run, !is_stale);
    if (job->evicted || is_stale) {
        run->tally.retries++;
        schedule_repeat(job);
        failed = PEEK(job->state) == TASK_FAILED;
    }
    run->tally.bails += failed;
    return !failed && job->shared.count > 0;
}

static void count_task(task *job)
{
    par_run *run = job->run;
    run->tally.tasks++;
    run->tally.commits += run_validates(run);
    run->tally.tasks_elsewhere += job->elsewhere;
    run->tally.work_ns += job->work_ns;
    run->tally.head_ns += job->head_ns;
    if (run->flags & PAR_FORKS) {
        run->tally.tasks += atomic_exchange_explicit(&job->forks, 0, memory_order_relaxed);
        run->tally.tasks_elsewhere += atomic_exchange_explicit(&job->stolen_forks, 0, memory_order_relaxed);
        run->tally.work_ns += atomic_exchange_explicit(&job->fork_work_ns, 0, memory_order_relaxed);
    }
    run->tally.span_ns = most(run->tally.span_ns, job->work_ns / job->shared.count);
    run->iterations += job->shared.count;
    run->last_iteration_ps = most(scale(job->work_ns, PICOSECONDS, job->shared.count), 1);
    if (job->elsewhere && run->rest != FOREVER)
        run->rest /= 2;
    run->outcome.iteration_ps = most(scale(run->tally.work_ns, PICOSECONDS, run->iterations), 1);
}

static task *await_task(par_run *run)
{
    uint64_t started = clock_now();
    task *job = schedule_await(run);
    run->awaited_ns += clock_now() - started;
    return job;
}

static task *find_task(par_run *run)
{
    if (run->flags & PAR_SPECULATIVE && (run->stopped || !has_same_modes(run)))
        return NULL;
    /* A call that nobody has started is done sooner by the original code. */
    if ((run->flags & (PAR_AHEAD | PAR_FORCED | PAR_FORKS)) == PAR_AHEAD)
        schedule_close(run);
    task *job = await_task(run);
    while (!job && start_next_batch(run))
        job = await_task(run);
    return job && settle(job) ? job : NULL;
}

static void drop_tasks(par_run *run)
{
    run_stop(run);
    run->current = NULL;
    while (PEEK(run->delivered) < PEEK(run->cut))
        schedule_retire(run->ring[PEEK(run->delivered) % RING_SIZE]);
}

void *run_rejoin(par_run *run)
{
    run->unshared++;
    run->rejoins = ++run->rested > run->rest;
    return run->rejoins ? run->inputs : NULL;
}

/* Each attempt doubles the rest before the next, unless it gets some work done. */
static void share_again(par_run *run)
{
    run->rejoins = false;
    run->rest = 2 * run->rest + 1;
    run->rested = 0;
    run->batch_end = run->iterations + run->unshared;
    POKE(run->chunk, most(PEEK(run->chunk), 1));
    restart_probes(run);
    if (survey_trips(run->survey) == run->trips && share(run))
        run->outcome.refused = false;
}

task *run_next(par_run *run)
{
    if (!run->rejoins && run->stopped && PEEK(run->delivered) == PEEK(run->cut))
        return NULL;
    uint64_t entered = clock_now();
    if (run->rejoins)
        share_again(run);
    bool was_last = run->current && run->current->shared.last;
    if (run->current && !was_last)
        schedule_retire(run->current);
    run->current = was_last ? NULL : find_task(run);
    if (run->current)
        count_task(run->current);
    else
        drop_tasks(run);
    uint64_t now = run->returned = clock_now();
    run->inside_ns += now - entered;
    review_progress(run, now - run->began);
    return run->current;
}

void run_discard(par_run *run)
{
    drop_tasks(run);
    run->tally.parallel_runs = run->tally.tasks_elsewhere > 0;
    recycle(run, false);
}

void run_finish(par_run *run)
{
    uint64_t entered = clock_now();
    drop_tasks(run);
    uint64_t now = clock_now();
    run->inside_ns += now - entered;
    review_outcome(run, entered, now);
    run->tally.parallel_runs = run->tally.tasks_elsewhere > 0;
    recycle(run, true);
}
