#include "timers/mining.h"

#include "abi/scatter.h"
#include "timers/timers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLACE_BITS = 16,
    MOST_PLACES = 1 << (PLACE_BITS - 1),
    MOST_ACCESSES = 1 << 20, /* in one iteration */
    PAIRS_A_SAMPLE = 3,
    REST_FACTOR = 24 /* time between samples, for each unit of time that watching adds */
};

/* What one iteration does to one place. */
typedef struct {
    const char *address;
    uint64_t iteration; /* the slot is free for any other */
    uint64_t first_value;
    bool writes;
    bool varies;  /* some write changed it */
    bool changes; /* it ends with another value than it started with */
} sequence;

/* How a pair of iterations met. All but the first would be a conflict only between write sets. */
typedef enum { CHANGED, SET_FIRST, COMMUTING, RESTORED, SAME_VALUE, MEETINGS } meeting;

static struct {
    par_probe *row; /* the one loop that is watched, or NULL */
    uint64_t *watched;
    uint64_t iteration, first_iteration, began_ns;
    uint64_t accesses, place_count;
    bool met[MEETINGS];
    sequence places[2][1 << PLACE_BITS]; /* hash tables, for even and odd iterations */
} watch;

static _Thread_local bool is_watcher __attribute__((tls_model("initial-exec")));
_Thread_local uint64_t mining_stolen_ns;
static bool watches_all;

__attribute__((constructor)) static void read_settings(void)
{
    watches_all = secure_getenv("PAR_MINE_ALL") != NULL;
}

static uint64_t clock_now(void)
{
    return par_timers_1.now();
}

static void add(par_probe *probe, uint64_t first, uint64_t second, uint64_t third)
{
    __atomic_add_fetch(&probe->entry->runs, first, __ATOMIC_RELAXED);
    __atomic_add_fetch(&probe->entry->wall_ns, second, __ATOMIC_RELAXED);
    __atomic_add_fetch(&probe->entry->cpu_ns, third, __ATOMIC_RELAXED);
}

static void count_pair(void)
{
    const bool *met = watch.met;
    add(&watch.row[MINED_PAIRS], 1, met[CHANGED], memchr(met, true, MEETINGS) != NULL);
    add(&watch.row[MINED_ORDERS], watch.accesses, met[SET_FIRST], met[COMMUTING]);
    add(&watch.row[MINED_REPEATS], 0, met[RESTORED], met[SAME_VALUE]);
}

/* The probe's `runs` and `wall_ns` hold the last rest: its iterations, and when it began. */
static void begin_rest(par_probe *row, uint64_t iterations)
{
    row->runs = iterations;
    row->wall_ns = clock_now();
    __atomic_store_n(&row->skip, (int64_t)iterations - 1, __ATOMIC_RELAXED);
}

static void rest(void)
{
    par_probe *row = watch.row;
    uint64_t now = clock_now(), sampled = watch.iteration - watch.first_iteration + 1;
    uint64_t iteration_ns = (watch.began_ns - row->wall_ns) / row->runs + 1;
    uint64_t taken_ns = now - watch.began_ns, own_ns = sampled * iteration_ns;
    uint64_t added_ns = taken_ns > own_ns ? taken_ns - own_ns : 0;
    mining_stolen_ns += added_ns;
    /* The clock's low bits keep samples out of step with any pattern in the program. */
    begin_rest(row, watches_all ? 1 : REST_FACTOR * added_ns / iteration_ns + sampled + now % 7);
    __atomic_store_n(watch.watched, 0, __ATOMIC_RELAXED);
    is_watcher = false;
    __atomic_store_n(&watch.row, NULL, __ATOMIC_RELEASE);
}

static void start_iteration(void)
{
    watch.iteration++;
    watch.accesses = watch.place_count = 0;
    memset(watch.met, 0, sizeof watch.met);
}

void mining_step(par_probe *row, uint64_t *watched, uint64_t bit)
{
    enum { SKIP_WHILE_BUSY = 256 };
    par_probe *idle = NULL;
    if (!row->runs) {
        begin_rest(row, 1); /* to learn how long an iteration takes unwatched */
    } else if (__atomic_compare_exchange_n(&watch.row, &idle, row, false, __ATOMIC_ACQUIRE,
                                           __ATOMIC_RELAXED)) {
        is_watcher = true;
        watch.watched = watched;
        watch.began_ns = clock_now();
        watch.iteration++; /* so that the last sample is not taken for the iteration before */
        start_iteration();
        watch.first_iteration = watch.iteration;
        __atomic_store_n(watched, bit, __ATOMIC_RELAXED);
    } else if (idle != row || !is_watcher) {
        __atomic_store_n(&row->skip, SKIP_WHILE_BUSY, __ATOMIC_RELAXED);
    } else {
        if (watch.iteration > watch.first_iteration)
            count_pair();
        if (watch.iteration - watch.first_iteration < PAIRS_A_SAMPLE || watches_all)
            start_iteration();
        else
            rest();
    }
}

void mining_leave(par_probe *row)
{
    if (is_watcher && watch.row == row)
        rest();
}

/* Its slot, which is a free one if that iteration has not touched it. */
static sequence *slot_of(const char *address, uint64_t iteration)
{
    size_t slot = scatter((uintptr_t)address) >> (32 - PLACE_BITS);
    for (;; slot = (slot + 1) % (1 << PLACE_BITS)) {
        sequence *found = &watch.places[iteration % 2][slot];
        if (found->iteration != iteration || found->address == address)
            return found;
    }
}

static void blame(uint32_t line)
{
    uint64_t row = MINED_ROW(watch.row->key);
    for (par_probe *probe = watch.row; MINED_ROW(probe->key) == row; probe++)
        if (probe->key - row == MINED_LINES + line)
            add(probe, 1, 0, 0);
}

static void note_first_touch(sequence before, uint32_t events, uint32_t line)
{
    if (before.iteration != watch.iteration - 1 || !before.writes)
        return;
    meeting how = events & MINE_COMMUTES  ? COMMUTING
                  : !(events & MINE_READ) ? SET_FIRST
                  : before.changes        ? CHANGED
                  : before.varies         ? RESTORED
                                          : SAME_VALUE;
    if (how == CHANGED && !watch.met[CHANGED])
        blame(line);
    watch.met[how] = true;
}

static void observe_word(const char *address, size_t size, uint32_t events, uint32_t line)
{
    sequence *touched = slot_of(address, watch.iteration);
    uint64_t value = 0;
    if (touched->iteration != watch.iteration) {
        *touched = (sequence){.address = address, .iteration = watch.iteration};
        watch.place_count++;
        note_first_touch(*slot_of(address, watch.iteration - 1), events, line);
    }
    if (events & MINE_WRITE && !touched->writes) {
        memcpy(&touched->first_value, address, size);
        touched->writes = true;
    }
    if (events & MINE_WRITTEN) {
        memcpy(&value, address, size);
        touched->changes = value != touched->first_value;
        touched->varies |= touched->changes;
    }
}

void mining_observe(const void *address, size_t size, uint32_t events, uint32_t line)
{
    const size_t word = sizeof(uint64_t);
    for (size_t at = 0; is_watcher && at < size; at += word) {
        watch.accesses += at == 0 && !(events & MINE_WRITTEN);
        if (watch.accesses > MOST_ACCESSES || watch.place_count == MOST_PLACES)
            rest();
        else
            observe_word((const char *)address + at, size - at < word ? size - at : word, events, line);
    }
}
