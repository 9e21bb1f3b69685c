#include "runtime/base.h"

#include "runtime/machine.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SECOND (1000 * MILLISECOND)

uint64_t scale(uint64_t value, uint64_t times, uint64_t over)
{
    const uint64_t ceiling = UINT64_C(1) << 56;
    uint64_t product = 0;
    over = most(over, 1);
    if (!__builtin_mul_overflow(value, times, &product))
        return least(product / over, ceiling);
    unsigned __int128 wide = (unsigned __int128)value * times / over;
    return wide > ceiling ? ceiling : (uint64_t)wide;
}

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void *allocate_lines(size_t size)
{
    size = round_up(most(size, 1), CACHE_LINE);
    void *memory = aligned_alloc(CACHE_LINE, size);
    return memory ? memset(memory, 0, size) : NULL;
}

/* Unlike nanosleep(), this is no cancellation point. */
static void futex_wait(atomic_uint *word, unsigned expected, uint64_t nanoseconds)
{
    struct timespec limit = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    int saved = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, nanoseconds == FOREVER ? NULL : &limit);
    errno = saved;
}

enum { SPINS = 2048, LONGEST_NAP_US = 500 };

bool back_off_is_due(unsigned rounds)
{
    return rounds >= SPINS || rounds % (SPINS / 2) == 0;
}

void back_off(unsigned *rounds)
{
    if (++*rounds < SPINS) {
        machine_pause();
        return;
    }
    atomic_uint never = 0;
    futex_wait(&never, 0, least(*rounds - SPINS + 1, LONGEST_NAP_US) * MICROSECOND);
}

bool latch_try(latch *lock)
{
    /* Acquire: see what the last holder wrote. */
    return !PEEK(*lock) && !atomic_exchange_explicit(lock, true, memory_order_acquire);
}

void latch_take(latch *lock)
{
    for (unsigned rounds = 0; !latch_try(lock);)
        back_off(&rounds);
}

void latch_drop(latch *lock)
{
    /* Release: pairs with latch_try(). */
    atomic_store_explicit(lock, false, memory_order_release);
}

unsigned bell_read(bell *signal)
{
    /* Acquire: see the work that was announced by the rings counted here. */
    return atomic_load_explicit(&signal->rings, memory_order_acquire);
}

void bell_ring(bell *signal)
{
    /* Sequentially consistent, with bell_sleep(): either we see the sleeper, or the kernel sees this ring. */
    atomic_fetch_add(&signal->rings, 1);
    if (atomic_load(&signal->has_sleeper) && atomic_exchange(&signal->has_sleeper, false))
        syscall(SYS_futex, &signal->rings, FUTEX_WAKE_PRIVATE, INT_MAX);
}

bool bell_spin(bell *signal, unsigned seen, uint64_t nanoseconds)
{
    enum { SPINS_A_CLOCK = 32 };
    for (uint64_t deadline = 0;;) {
        for (int i = 0; i < SPINS_A_CLOCK; i++) {
            if (PEEK(signal->rings) != seen)
                return true;
            machine_pause();
        }
        uint64_t now = clock_now();
        if (!deadline)
            deadline = now + nanoseconds;
        if (now >= deadline)
            return false;
    }
}

void bell_sleep(bell *signal, unsigned seen, uint64_t nanoseconds)
{
    /* Sequentially consistent: see bell_ring(). */
    atomic_store(&signal->has_sleeper, true);
    futex_wait(&signal->rings, seen, nanoseconds);
}

bool buffer_reserve(buffer *store, size_t more)
{
    enum { SMALLEST = 256 };
    if (store->bytes && more <= store->capacity - store->used)
        return true;
    if (more > SIZE_MAX / 4)
        return false;
    size_t capacity = most(most(store->used + more, 2 * store->capacity), SMALLEST);
    int saved = errno;
    char *bytes = realloc(store->bytes, capacity);
    errno = saved;
    if (!bytes)
        return false;
    store->bytes = bytes;
    store->capacity = capacity;
    return true;
}

bool buffer_append(buffer *store, const void *bytes, size_t size)
{
    if (size == 0)
        return true;
    if (!buffer_reserve(store, size))
        return false;
    memcpy(store->bytes + store->used, bytes, size);
    store->used += size;
    return true;
}

void buffer_reset(buffer *store, size_t keep)
{
    store->used = 0;
    if (store->capacity > keep) {
        free(store->bytes);
        *store = (buffer){0};
    }
}
