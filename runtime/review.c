#include "runtime/review.h"

#include "runtime/pool.h"
#include "runtime/schedule.h"

enum { PRESUMED_GAIN = 4 };

/* Copies and checks can make tasks much slower than the original code, which their own times never show. */
uint64_t review_iterations_to_spare(const par_run *run)
{
    enum { FEWEST = 4, PARTS_A_THREAD = 32 };
    uint64_t spared = run->trips / PARTS_A_THREAD / pool_threads();
    bool may_be_slow = run->record->treatments || run->flags & PAR_CONFINES;
    return may_be_slow && run->outcome.needs_sample && run->trips != SURVEY_UNKNOWN && spared >= FEWEST &&
                   !(run->flags & (PAR_READS | PAR_BLOCKING))
               ? spared
               : 0;
}

/* They stand for the whole run only if the last task was much like the others. */
static void weigh_spared(par_run *run, uint64_t original_ns)
{
    uint64_t usual = run->outcome.iteration_ps, last = run->last_iteration_ps;
    if (!run->spared || run->iterations != run->trips - run->spared ||
        2 * most(usual, last) > 3 * least(usual, last))
        return;
    uint64_t whole = scale(scale(original_ns, run->trips, run->spared), usual, last);
    run->outcome.is_sampled = true;
    run->outcome.serial_ns = least(run->outcome.serial_ns, whole);
}

/* What the run would have taken so far on one thread. */
static uint64_t serial_time(const par_run *run, uint64_t wall)
{
    return run->tally.work_ns + wall - least(run->inside_ns, wall);
}

/* Each task pays for its windows, however little it does. */
static bool is_rest_cheaper_alone(const par_run *run)
{
    const task *job = run->current;
    if (!job || run->trips == SURVEY_UNKNOWN || job->overhead_ns <= job->work_ns)
        return false;
    uint64_t left = run->trips - least(job->shared.first + job->shared.count, run->trips);
    return scale(left, run->outcome.iteration_ps, PICOSECONDS) < 4 * job->overhead_ns;
}

void review_progress(par_run *run, uint64_t wall)
{
    if (!run->ended && !(run->flags & PAR_FORCED) &&
        (is_rest_cheaper_alone(run) || governor_gives_up(&run->progress, wall, serial_time(run, wall),
                                                         run_validates(run) || run_has(run, PAR_SCRATCH)))) {
        run->ended = true;
        run->rest = FOREVER;
        schedule_close(run);
    }
}

void review_outcome(par_run *run, uint64_t entered, uint64_t now)
{
    run->outcome.wall_ns = run->tally.time_ns = most(now - run->began, 1);
    run->tally.tail_ns = run->tally.time_ns - least(run->awaited_ns, run->tally.time_ns);
    run->outcome.serial_ns = serial_time(run, run->outcome.wall_ns);
    weigh_spared(run, entered - run->returned);
    /* A reordered nest counts as a win until the governor has timed the original. */
    if (run->flags & PAR_REORDERED && run->outcome.verdict == VERDICT_SHARE && !run->outcome.refused)
        run->outcome.serial_ns = PRESUMED_GAIN * run->outcome.wall_ns;
    if (run->outcome.verdict == VERDICT_TIME)
        run->outcome.wall_ns = most(run->outcome.serial_ns, 1);
}
