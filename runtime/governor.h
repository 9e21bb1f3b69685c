/* Decides which runs of a site are shared, from estimates at first and then from measured time. */
#ifndef LIBPAR_RUNTIME_GOVERNOR_H
#define LIBPAR_RUNTIME_GOVERNOR_H

#include "abi/abi.h"
#include "runtime/base.h"

enum { PICOSECONDS = 1000 }; /* in a nanosecond */

typedef enum { VERDICT_DECLINE, VERDICT_TIME, VERDICT_SHARE } verdict;

/* One run. The governor gives the verdict and the forecasts, and is told the rest. */
typedef struct {
    uint64_t estimate_ns; /* for all of it; 0 if unknown */
    verdict verdict;
    uint64_t forecast_ns, iteration_ps; /* 0 if unknown */
    uint64_t wall_ns;
    uint64_t serial_ns; /* the tasks' work and the tail's */
    bool needs_sample;  /* of the original code, since its tasks may be slower than that */
    bool is_sampled;    /* `serial_ns` comes from one */
    bool refused;       /* a guard failed before any task */
} outcome;

typedef struct {
    uint64_t estimate_ns, took_ns;
} sample;

typedef struct {
    sample latest;           /* of either version's serial time */
    sample original;         /* the original code's latest */
    bool steady;             /* that agreed with the one before */
    bool has_paid;           /* by a sample of the original code */
    unsigned timings;        /* of the original code */
    uint64_t shared_ns;      /* since the last of them */
    uint64_t shared_wall_ns; /* of the last shared run */
    uint64_t unshared_ns;    /* spent waiting for the pool to be worth starting */
    uint64_t pool_price_ns;
    uint64_t iteration_ps;
    uint64_t debt_ns;                  /* lost by sharing, and not yet won back */
    uint64_t savings_ns;               /* won, and set against later losses */
    unsigned strikes;                  /* rests in a row */
    uint64_t rest, rested_estimate_ns; /* runs to decline, unless they are much larger than this */
    _Atomic unsigned trivial_runs;     /* in a row */
} governor;

/* Within a run. */
typedef struct {
    uint64_t checked_ns, processor_ns;
    unsigned strikes;
} progress;

void governor_decide(governor *self, par_site *gate, outcome *run);
void governor_learn(governor *self, par_site *gate, const outcome *run);
/* The site was entered with next to nothing to do. Needs no lock. */
void governor_note_trivial(governor *self, par_site *gate);
void governor_close_gate(par_site *gate);
/* `needs_cores`: its bodies are slower than the original code, so it loses unless they really overlap. */
bool governor_gives_up(progress *so_far, uint64_t wall_ns, uint64_t serial_ns, bool needs_cores);

#endif
