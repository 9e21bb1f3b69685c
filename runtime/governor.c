#include "runtime/governor.h"

#include "runtime/pool.h"

#include <time.h>

#define TOLERATED_DEBT (300 * MICROSECOND)
#define MOST_SAVINGS (20 * MILLISECOND)
/* Below this, asking the runtime is a noticeable part of a run. */
#define SHORT_RUN (50 * MICROSECOND)
enum { MOST_STRIKES = 12, PATIENT_STRIKES = 4, REST_A_LOSS = 16 };

/* Compiled code reads and counts down these without a lock; a lost update only costs time. */
static void set_gate(par_site *gate, uint64_t least_cost, uint64_t skip)
{
    __atomic_store_n(&gate->least_cost, (int64_t)least(least_cost, INT64_MAX), __ATOMIC_RELAXED);
    __atomic_store_n(&gate->skip, (int64_t)least(skip, INT64_MAX), __ATOMIC_RELAXED);
}

void governor_close_gate(par_site *gate)
{
    set_gate(gate, FOREVER, FOREVER);
}

void governor_note_trivial(governor *self, par_site *gate)
{
    enum { LONGEST_SKIP = 4096 };
    unsigned in_a_row = least(PEEK(self->trivial_runs) + 1, LONGEST_SKIP);
    POKE(self->trivial_runs, in_a_row);
    if (!(gate->flags & (PAR_WEIGHED | PAR_FORCED)))
        __atomic_store_n(&gate->skip, (int64_t)in_a_row - 1, __ATOMIC_RELAXED);
}

static uint64_t threshold_of(const par_site *gate)
{
    return gate->flags & (PAR_WANTED | PAR_FORCED) ? 0 : gate->threshold_ns;
}

/* What a sample suggests for a run, or 0. */
static uint64_t extrapolate(sample known, uint64_t estimate_ns)
{
    if (!known.took_ns || !known.estimate_ns != !estimate_ns)
        return 0;
    return estimate_ns ? most(scale(known.took_ns, estimate_ns, known.estimate_ns), 1) : known.took_ns;
}

/* Leaves the site alone for about `span_ns`, and twice as long each time. A gate that weighs cannot count,
   so it is shut against runs of this size only when they are short and have failed again and again. */
static void rest(governor *self, par_site *gate, const outcome *run, uint64_t run_ns, uint64_t span_ns)
{
    uint64_t runs =
        most(scale(span_ns, UINT64_C(1) << self->strikes, run_ns), UINT64_C(1) << self->strikes / 2);
    bool hopeless = self->strikes >= PATIENT_STRIKES && run_ns < SHORT_RUN;
    self->strikes = least(self->strikes + 1, MOST_STRIKES);
    self->rest = gate->flags & PAR_WEIGHED ? runs : 0;
    self->rested_estimate_ns = run->estimate_ns;
    uint64_t least_cost =
        most(threshold_of(gate), (uint64_t)__atomic_load_n(&gate->least_cost, __ATOMIC_RELAXED));
    if (hopeless)
        least_cost = most(least_cost + least_cost / 4, 2 * run->estimate_ns) + 1;
    set_gate(gate, least_cost, runs);
}

static bool is_resting(governor *self, const outcome *run)
{
    if (self->rest == 0 || run->estimate_ns > 4 * self->rested_estimate_ns)
        return false;
    self->rest--;
    return true;
}

/* Without an estimate, one short run says little about the next. */
static bool is_too_short(const governor *self, const par_site *gate, const outcome *run)
{
    return run->forecast_ns && run->forecast_ns < threshold_of(gate) &&
           (run->estimate_ns || self->strikes > 0);
}

static bool awaits_pool(const governor *self, uint64_t expected_ns)
{
    return !pool_has_started() && expected_ns && self->unshared_ns + expected_ns < self->pool_price_ns;
}

/* Tasks' own times miss what sharing costs them, such as cache misses. So a small part of the site's time
   goes to timing the original code. */
static bool is_due_for_timing(const governor *self)
{
    enum { AT_FIRST = 4, LATER = 256 };
    bool at_first = self->timings < 2 && self->shared_wall_ns < MILLISECOND;
    return self->shared_ns > self->shared_wall_ns * (at_first ? AT_FIRST : LATER);
}

void governor_decide(governor *self, par_site *gate, outcome *run)
{
    run->verdict = VERDICT_SHARE;
    POKE(self->trivial_runs, 0);
    if (gate->flags & PAR_FORCED) {
        set_gate(gate, 0, 0);
        return;
    }
    uint64_t measured = extrapolate(self->latest, run->estimate_ns);
    run->forecast_ns = measured ? measured : gate->flags & PAR_WANTED ? 0 : run->estimate_ns;
    run->iteration_ps = self->iteration_ps;
    run->needs_sample = !self->has_paid;
    if (is_resting(self, run))
        run->verdict = VERDICT_DECLINE;
    else if (is_too_short(self, gate, run) || awaits_pool(self, measured ? measured : run->estimate_ns) ||
             is_due_for_timing(self))
        run->verdict = VERDICT_TIME;
}

static void learn_from_original(governor *self, par_site *gate, const outcome *run)
{
    uint64_t expected = extrapolate(self->original, run->estimate_ns);
    self->steady = 4 * most(expected, run->wall_ns) < 5 * least(expected, run->wall_ns);
    self->latest = self->original = (sample){run->estimate_ns, run->wall_ns};
    self->timings += self->timings < 2;
    self->shared_ns = 0;
    if (run->wall_ns >= threshold_of(gate))
        self->unshared_ns += run->wall_ns;
    else
        rest(self, gate, run, run->wall_ns, threshold_of(gate));
}

static void learn_from_sharing(governor *self, par_site *gate, const outcome *run)
{
    uint64_t serial = run->serial_ns;
    uint64_t original = self->steady ? extrapolate(self->original, run->estimate_ns) : 0;
    if (original && serial < 8 * original)
        serial = least(serial, original);
    self->latest = (sample){run->estimate_ns, most(serial, 1)};
    self->iteration_ps = run->iteration_ps;
    self->shared_wall_ns = run->wall_ns;
    self->shared_ns += run->wall_ns;

    /* Merely breaking even is not worth a second core. */
    uint64_t credit = self->savings_ns + serial;
    uint64_t debit = self->debt_ns + run->wall_ns + run->wall_ns / 32;
    self->savings_ns = least(credit - least(credit, debit), MOST_SAVINGS);
    self->debt_ns = debit - least(credit, debit);
    self->has_paid |= run->is_sampled && serial > run->wall_ns;
    if (self->savings_ns > TOLERATED_DEBT) {
        self->strikes = 0;
    } else if (self->debt_ns > TOLERATED_DEBT) {
        /* One long wait for a core should not cost many runs. Slow tasks would be slow again. */
        bool has_slow_tasks = run->is_sampled && !self->has_paid;
        rest(self, gate, run, serial,
             REST_A_LOSS * (has_slow_tasks ? self->debt_ns : least(self->debt_ns, 2 * TOLERATED_DEBT)));
        self->debt_ns = 0;
    }
}

void governor_learn(governor *self, par_site *gate, const outcome *run)
{
    if (gate->flags & PAR_FORCED)
        return;
    if (run->refused)
        rest(self, gate, run, run->wall_ns,
             REST_A_LOSS * (run->wall_ns - least(run->serial_ns, run->wall_ns)));
    else if (run->verdict == VERDICT_TIME)
        learn_from_original(self, gate, run);
    else
        learn_from_sharing(self, gate, run);
}

static uint64_t processor_time(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000 * MILLISECOND + (uint64_t)used.tv_nsec;
}

bool governor_gives_up(progress *so_far, uint64_t wall_ns, uint64_t serial_ns, bool needs_cores)
{
    enum { STRIKES = 8 };
    uint64_t interval = wall_ns - so_far->checked_ns;
    if (interval < 10 * MILLISECOND)
        return false;
    /* On a busy machine a task's own time includes its waits for a core. */
    uint64_t used = needs_cores ? processor_time() : 0;
    bool is_starved = so_far->processor_ns && used - so_far->processor_ns < interval + interval / 8;
    so_far->processor_ns = used;
    so_far->checked_ns = wall_ns;

    so_far->strikes =
        wall_ns + (needs_cores ? wall_ns / 3 : 0) >= serial_ns || is_starved ? so_far->strikes + 1 : 0;
    return so_far->strikes >= STRIKES;
}
