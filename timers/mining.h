/* Watches some pairs of successive iterations of a training run, and counts those that would conflict. */
#ifndef LIBPAR_TIMERS_MINING_H
#define LIBPAR_TIMERS_MINING_H

#include <stddef.h>
#include <stdint.h>

/* A mined loop has a row of probes, whose keys differ only in their low bits. doc/profiles.md says what the
   three sums of each entry are. After these comes one for each line that reads, at MINED_LINES + line. */
enum { MINED_PAIRS, MINED_ORDERS, MINED_REPEATS, MINED_LINES };
#define MINED_ROW(key) ((key) & ~UINT64_C(0xffffff))

typedef enum {
    MINE_READ = 1 << 0,
    MINE_WRITE = 1 << 1,   /* is about to */
    MINE_WRITTEN = 1 << 2, /* just has */
    MINE_COMMUTES = 1 << 3 /* the plugin has shown that the order does not matter */
} mining_event;

struct par_probe;

/* What watching has cost this thread. Its timers leave that out. */
extern _Thread_local uint64_t mining_stolen_ns __attribute__((tls_model("initial-exec")));

/* At the start of an iteration, if the row's first probe has no more to skip. While a loop is watched, its
   `bit` is set in the unit's word. */
void mining_step(struct par_probe *row, uint64_t *watched, uint64_t bit);
/* When a watched loop ends. */
void mining_leave(struct par_probe *row);
void mining_observe(const void *address, size_t size, uint32_t events, uint32_t line);

#endif
