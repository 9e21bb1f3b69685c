/* Small tools for the whole runtime. It does no floating-point arithmetic, which would raise flags. */
#ifndef LIBPAR_RUNTIME_BASE_H
#define LIBPAR_RUNTIME_BASE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND UINT64_C(1000000)
#define FOREVER UINT64_MAX
#define MEGABYTE ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For hints, and for values that something else orders. Every stronger order is spelled out in place. */
#define PEEK(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define POKE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

enum { CACHE_LINE = 64, MAX_THREADS = 256, MAX_EXTRA_THREADS = 64 };

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t clamp(uint64_t value, uint64_t low, uint64_t high)
{
    return least(most(value, low), high);
}

static inline size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* The ABI and the footprint hold addresses as integers. */
static inline char *at_address(uintptr_t address)
{
    return (char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* value * times / over, saturated low enough that a few results can be added. */
uint64_t scale(uint64_t value, uint64_t times, uint64_t over);

uint64_t clock_now(void);

/* Zeroed, on cache lines of its own. NULL when memory runs out. */
void *allocate_lines(size_t size);

/* One round of waiting for something that gives no notice: spins at first, then naps. */
void back_off(unsigned *rounds);
/* True at the first round and then every 10 microseconds or more: time to repeat a request. */
bool back_off_is_due(unsigned rounds);

/* A lock for short stretches. Zeroing it frees it, which a forked child needs. */
typedef atomic_bool latch;
bool latch_try(latch *lock);
void latch_take(latch *lock);
void latch_drop(latch *lock);

/* Read a bell, look for work, and wait only if there was none: no ring in between is lost. */
typedef struct {
    _Alignas(CACHE_LINE) atomic_uint rings;
    atomic_bool has_sleeper;
} bell;
unsigned bell_read(bell *signal);
void bell_ring(bell *signal);
/* False if it did not ring in time. */
bool bell_spin(bell *signal, unsigned seen, uint64_t nanoseconds);
void bell_sleep(bell *signal, unsigned seen, uint64_t nanoseconds);

typedef struct {
    char *bytes;
    size_t used, capacity;
} buffer;
/* These keep errno, and fail only when memory runs out. */
bool buffer_reserve(buffer *store, size_t more);
bool buffer_append(buffer *store, const void *bytes, size_t size);
/* Empties it, and frees its memory if that is more than `keep` bytes. */
void buffer_reset(buffer *store, size_t keep);

#endif
