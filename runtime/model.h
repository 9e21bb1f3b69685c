/* The runtime's objects: a record for each site, its runs, their tasks, and the threads that do them.

   None is ever freed, only reused for the same purpose. So a worker may look at the atomic members of a run
   that has finished; once it has claimed a task or holds `cut_lock` of an open run, finish() waits for it. */
#ifndef LIBPAR_RUNTIME_MODEL_H
#define LIBPAR_RUNTIME_MODEL_H

#include "abi/abi.h"
#include "footprint/survey.h"
#include "runtime/base.h"
#include "runtime/governor.h"
#include "runtime/heap.h"
#include "runtime/machine.h"
#include "runtime/memo.h"
#include "runtime/pipe.h"
#include "runtime/probe.h"

#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

enum {
    RING_SIZE = 512,
    MAX_NESTING = 16,
    FORK_SLOTS = 6,
    SPARE_LISTS = 16,
    RANDOM_WORDS = 64,
    NOTHING_STALE = -1
};

typedef struct task task;
typedef struct thread thread;

typedef struct {
    uint64_t runs, parallel_runs, tasks, tasks_elsewhere, guard_failures, bails, commits, retries;
    uint64_t time_ns, work_ns, span_ns, head_ns, tail_ns;
    uint64_t conflicts[PAR_MAX_REGIONS]; /* the retries that each region caused */
} tally;

typedef struct {
    uintptr_t low, high;
} span;

/* Members that different threads write are on different cache lines.
   NOLINTBEGIN(clang-analyzer-optin.performance.Padding) */
typedef struct record {
    par_site site; /* a copy, with names of its own: the site's module may be unloaded */
    struct record *next;
    span code;           /* the segment that holds the body */
    uint32_t treatments; /* a bit for each par_treatment among its regions */
    uint32_t placed;     /* a bit for each region that has accesses in the footprint */
    bool usable;

    _Alignas(CACHE_LINE) latch lock; /* guards the rest */
    par_run *spare_runs, *forced_runs;
    governor governor;
    tally tally;
} record;

/* What passes from head to head. The site's state follows, and then its PAR_CARRIED regions. */
typedef struct {
    int32_t random[RANDOM_WORDS];
    int64_t position;
    int64_t at_eof;
} carry;

/* The memory behind a par_window: planes of `capacity` bytes that each stand for the same addresses. */
typedef struct {
    char *memory;
    size_t allocated, capacity;
    uintptr_t origin;
    par_window intact; /* of a replica: what its last task left as it found it */
} backing;

typedef struct {
    struct tracked_line **slots; /* a hash table */
    size_t slot_count, line_count;
    struct tracked_line *dirty;
    struct tracked_move *moves;
    struct tracked_block *blocks;
    size_t bytes; /* in all blocks */
} tracker;

typedef struct {
    FILE *file;
    int64_t offset; /* of the next bytes that `file` gets */
    int64_t logged_position, noted_position;
    bool logged_eof;
    char *line; /* for getdelim() */
    size_t line_capacity;
    buffer spare;
} private_input;

typedef struct {
    int32_t table[RANDOM_WORDS];
    struct random_data generator;
    bool drawn;
} private_random;

typedef struct {
    buffer entries, slots; /* a hash table of the keys that it has used */
    buffer pending;        /* places of those that it has set since it last logged */
    uint64_t version;      /* the run's, before the first of them */
} relation_view;

typedef enum { TASK_RUNNING, TASK_DONE, TASK_FAILED } task_state;

struct task {
    _Atomic task_state state;
    atomic_bool unwanted;
    bool elsewhere; /* it ran on a thread other than the owner */
    bool early;     /* it was cut before its turn */
    bool evicted;   /* it was stopped only to free its thread, and must run again */
    bool prepared;  /* its head has succeeded */
    bool last;      /* as its head left it, like `count` */
    par_run *run;
    uint64_t sequence, count, cut_at;
    uint64_t work_ns, overhead_ns, head_ns;
    size_t held; /* bytes of results */
    buffer log;
    size_t committed; /* bytes of the log */
    task *next_spare;
    unsigned home; /* its list of spares */
    par_task shared;

    buffer values, state_bytes;
    buffer start; /* the carry that its head got */
    heap heap;
    tracker tracker;
    private_input input;
    private_random random;
    relation_view relations;
    backing backings[PAR_MAX_REGIONS];
    uint64_t version; /* the run's, when its replicas were copied */
    bool changes_replicas;
    buffer unread; /* spans of PAR_VALIDATED windows that were overwritten before any read */
    _Atomic uint64_t forks, stolen_forks, fork_work_ns;
};

struct par_run {
    /* Fixed while tasks exist. */
    record *record;
    const par_site *site;
    uint32_t flags;
    _Atomic(thread *) owner;
    int64_t *inputs;
    survey *survey;
    float_state float_mode;
    locale_t locale;
    FILE *input;
    bool reads_pipe;
    uint64_t trips, batch_first, batch_end;
    int64_t draws;                       /* under PAR_COUNTS_DRAWS */
    uint64_t spared;                     /* last iterations, on which the original code is to be timed */
    bool brief;                          /* so short that each thread should get one task */
    par_window extents[PAR_MAX_REGIONS]; /* over the batch, of PAR_CARRIED and PAR_FENCE regions */

    _Alignas(CACHE_LINE) latch cut_lock; /* guards `position`, `carry` and pops of `spare_tasks` */
    atomic_bool open;                    /* the batch has iterations that are in no task yet */
    atomic_bool starved;                 /* a thread found no room for another task */
    atomic_bool needs_other;             /* it is forced, and no other thread has taken a task yet */
    atomic_bool owner_ahead;             /* its owner is in a task that the program may never need */
    uint64_t position;
    _Atomic(task *) spare_tasks[SPARE_LISTS], in_head;
    _Atomic uint64_t cut, delivered; /* tasks [delivered, cut) are in the ring */
    _Atomic uint64_t chunk, task_ns; /* what a task should have: iterations, to take this time */
    _Atomic uint64_t longest_ns;
    atomic_size_t held;
    _Atomic uint64_t version;           /* rises after each change to memory that tasks have replicas of */
    _Atomic uint64_t relations_version; /* likewise for abstract relations */
    buffer carry;

    /* The owner's alone. */
    _Alignas(CACHE_LINE) par_site *gate;
    par_run *next;
    task *current;
    uintptr_t anchor; /* an address in the frame that began it */
    int board_place;
    bool ended;   /* no task is to be added */
    bool stopped; /* no other thread works on it any more */
    bool holds_traps;
    unsigned short_batches_allowed;
    uint64_t began, inside_ns, awaited_ns, iterations;
    uint64_t last_iteration_ps, returned; /* in the latest task; when next() last returned */
    outcome outcome;
    progress progress;
    tally tally;
    memo memo;
    pipe_view pipe;        /* but tasks read what has arrived */
    uint64_t unshared;     /* iterations that the original code has done */
    uint64_t rest, rested; /* of those, how many it must do before the run may go on; how many it has */
    bool rejoins;          /* the next call of next() is to share again */

    _Alignas(CACHE_LINE) task *ring[RING_SIZE];
};

/* One stay in compiled code, which a bail or a signal can end: a head, a body or a stolen fork. */
typedef struct activation {
    task *task;
    heap *heap;
    par_bounds *bounds; /* those that may hold a block of that heap, or NULL */
    atomic_int shield;  /* while positive, it is not interrupted */
    bool is_fork;

    uintptr_t plain_below; /* deeper calls of a recursion fork no more */
    unsigned polls;
    uintptr_t stack_floor;
    uint64_t polled_at, waited_ns, offers;
    uint64_t lent;             /* forks that were offered and not taken back */
    _Atomic uint64_t returned; /* those of them that their thieves are done with */
    _Atomic(heap *) bequests;  /* the thieves' heaps */
    sigjmp_buf escape;
} activation;

struct thread {
    activation *current;
    unsigned depth;
    unsigned seat; /* 0 for a user's thread */
    bool in_runtime;
    bool has_signal_stack;
    void *signal_stack;
    size_t stack_size;
    span stack;
    par_run *runs; /* live ones, the latest first */
    uint64_t fork_clock;
    thread *next;
    atomic_bool taken;

    _Alignas(CACHE_LINE) latch signal_lock; /* guards `signalled`, and keeps `running` while it is sent */
    bool signalled;
    pthread_t handle;
    _Atomic(task *) running;
    _Atomic uint64_t deadline; /* by which an owner must be out of a task that it may never need */

    _Alignas(CACHE_LINE) atomic_bool lending, has_stand_in;
    bell finished;

    _Alignas(CACHE_LINE) _Atomic(par_fork *) offered[FORK_SLOTS];
    atomic_int vacancies; /* how many more it may offer */
    bool has_queue;
    _Atomic uint64_t offered_at[FORK_SLOTS];
    _Atomic(task *) offered_for[FORK_SLOTS];
    const activation *offered_by[FORK_SLOTS];

    activation nest[MAX_NESTING];
};
/* NOLINTEND(clang-analyzer-optin.performance.Padding) */

static inline task *task_of(par_task *shared)
{
    return (task *)((char *)shared - offsetof(task, shared));
}

static inline bool run_has(const par_run *run, par_treatment treatment)
{
    return run->record->treatments >> treatment & 1;
}

static inline bool run_validates(const par_run *run)
{
    return run_has(run, PAR_VALIDATED) || run_has(run, PAR_TRACKED) || run->flags & PAR_OPERATES;
}

#endif
