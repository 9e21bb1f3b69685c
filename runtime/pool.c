#include "runtime/pool.h"

#include "runtime/cpus.h"
#include "runtime/module.h"
#include "runtime/thread.h"
#include "runtime/trap.h"
#include "runtime/worker.h"

#include <semaphore.h>
#include <string.h>
#include <sys/mman.h>

#define WATCH_PERIOD (5 * MILLISECOND)
enum { SPARE_STACK = 1 << 20, QUIET_WATCHES = 20 };

typedef enum { POOL_STOPPED, POOL_STARTED, POOL_FAILED } pool_state;

static struct {
    latch lock; /* guards starting and stopping, and the plain members */
    _Atomic pool_state state;
    atomic_uint threads;
    atomic_bool forbidden, ever_started;
    size_t stack_size;
    team_starter *start_team;
    pthread_t host;
    sem_t staffed;
    unsigned worker_count, extra_count;
    pthread_t workers[MAX_THREADS], extras[MAX_EXTRA_THREADS];
    void *stacks[MAX_THREADS];
    atomic_uint seats;
    atomic_bool watch_wanted, watching;
    bell watch;
} pool;

unsigned pool_threads(void)
{
    /* Threads that race here find the same answer. Acquire and release order `forbidden` before it. */
    unsigned count = atomic_load_explicit(&pool.threads, memory_order_acquire);
    if (!count) {
        unsigned requested = cpus_requested();
        count = requested ? requested : cpus_available();
        POKE(pool.forbidden, requested == 1);
        atomic_store_explicit(&pool.threads, count, memory_order_release);
    }
    return count;
}

bool pool_serves(uint32_t flags)
{
    bool has_use = pool_threads() > 1 || flags & (PAR_BLOCKING | PAR_FORCED);
    return has_use && !PEEK(pool.forbidden) && PEEK(pool.state) != POOL_FAILED;
}

bool pool_has_started(void)
{
    return PEEK(pool.ever_started);
}

const char *pool_status(void)
{
    if (pool_has_started())
        return "started";
    if (PEEK(pool.state) == POOL_FAILED)
        return "no thread could be created";
    if (pool_threads() > 1)
        return "no run was worth sharing";
    return PEEK(pool.forbidden) ? "PAR_THREADS is 1" : "only one CPU is available";
}

static bool spawn(pthread_t *handle, size_t stack_size, void *(*routine)(void *), void *argument)
{
    pthread_attr_t attributes;
    sigset_t blocked;
    trap_asynchronous_signals(&blocked);
    pthread_attr_init(&attributes);
    bool made = (!stack_size || pthread_attr_setstacksize(&attributes, stack_size) == 0) &&
                pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                pthread_create(handle, &attributes, routine, argument) == 0;
    pthread_attr_destroy(&attributes);
    return made;
}

static void keep_watch(void)
{
    for (unsigned quiet = QUIET_WATCHES;;) {
        unsigned seen = bell_read(&pool.watch);
        if (worker_is_dismissed())
            return;
        bool wanted = atomic_exchange_explicit(&pool.watch_wanted, false, memory_order_relaxed);
        uint64_t now = clock_now();
        for (thread *each = thread_first(); each; each = each->next) {
            /* Sequentially consistent, with pool_watch(): we see the deadline, or its owner rings. */
            wanted |= atomic_load(&each->deadline) != 0;
            trap_evict_if_late(each, now);
        }
        quiet = wanted ? 0 : quiet + 1;
        /* Sequentially consistent likewise. While it is set, owners need not ring. */
        bool was_watching = atomic_exchange(&pool.watching, quiet < QUIET_WATCHES);
        bell_sleep(&pool.watch, seen, was_watching || wanted ? WATCH_PERIOD : FOREVER);
    }
}

void pool_watch(void)
{
    if (!PEEK(pool.watch_wanted))
        POKE(pool.watch_wanted, true);
    /* Sequentially consistent: see keep_watch(). */
    if (!atomic_load(&pool.watching))
        bell_ring(&pool.watch);
}

static void take_seat(void)
{
    worker_serve(atomic_fetch_add_explicit(&pool.seats, 1, memory_order_relaxed) + 1);
}

static void *plain_worker(void *unused)
{
    take_seat();
    return unused;
}

/* libgomp chooses its threads' stacks, so each member moves to one of ours. */
static void team_member(void *next_stack)
{
    if (pthread_equal(pthread_self(), pool.host)) {
        sem_post(&pool.staffed);
        keep_watch();
        return;
    }
    ucontext_t home;
    ucontext_t away;
    getcontext(&away);
    unsigned index = atomic_fetch_add_explicit((atomic_uint *)next_stack, 1, memory_order_relaxed);
    away.uc_stack = (stack_t){.ss_sp = pool.stacks[index], .ss_size = pool.stack_size};
    away.uc_link = &home;
    makecontext(&away, take_seat, 0);
    swapcontext(&home, &away);
}

static void *map_stack(void)
{
    enum { GUARD = 64 << 10 };
    void *stack = mmap(NULL, pool.stack_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, GUARD, PROT_NONE);
    return stack;
}

static void unmap_stacks(void)
{
    for (unsigned i = 0; i < MAX_THREADS && pool.stacks[i]; i++) {
        munmap(pool.stacks[i], pool.stack_size);
        pool.stacks[i] = NULL;
    }
}

static void *wait_at(void *gate)
{
    while (sem_wait(gate) != 0)
        ;
    return NULL;
}

/* libgomp ends the process if it cannot make a thread. So first make as many, and one more, the same way. */
static bool team_fits(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!(pool.stacks[i] = map_stack()))
            return false;
    sem_t gate;
    sem_init(&gate, 0, 0);
    unsigned made = 0;
    while (made <= count && spawn(&pool.workers[made], 0, wait_at, &gate))
        made++;
    for (unsigned i = 0; i < made; i++)
        sem_post(&gate);
    for (unsigned i = 0; i < made; i++)
        pthread_join(pool.workers[i], NULL);
    sem_destroy(&gate);
    return made > count;
}

static void *host(void *unused)
{
    unsigned count = pool_threads() - 1;
    pool.host = pthread_self();
    if (count > 0 && pool.start_team && team_fits(count)) {
        atomic_uint next_stack = 0;
        pool.worker_count = count;
        pool.start_team(team_member, &next_stack, count + 1, 0);
        unmap_stacks();
        return unused;
    }
    unmap_stacks();
    unsigned made = 0;
    while (made < count && spawn(&pool.workers[made], pool.stack_size, plain_worker, NULL))
        made++;
    pool.worker_count = made;
    sem_post(&pool.staffed);
    keep_watch();
    for (unsigned i = 0; i < made; i++)
        pthread_join(pool.workers[i], NULL);
    return unused;
}

static void dismiss(void)
{
    worker_dismiss(true);
    bell_ring(&pool.watch);
    pthread_join(pool.host, NULL);
    while (pool.extra_count > 0)
        pthread_join(pool.extras[--pool.extra_count], NULL);
    worker_dismiss(false);
}

/* The owner waits for the threads, so that none is being made when the program forks or lowers a limit. */
static pool_state launch(const thread *owner)
{
    /* Task clones have larger frames than the functions they were made from. */
    pool.stack_size = round_up(2 * most(owner->stack_size, 8 * MEGABYTE) + SPARE_STACK, MACHINE_PAGE);
    pool.start_team = pool_threads() > 1 ? module_load_gomp() : NULL;
    POKE(pool.seats, 0);
    POKE(pool.watching, false);
    sem_init(&pool.staffed, 0, 0);
    pthread_t handle;
    if (!spawn(&handle, 0, host, NULL))
        return POOL_FAILED;
    wait_at(&pool.staffed);
    if (pool.worker_count == 0 && pool_threads() > 1) {
        dismiss();
        return POOL_FAILED;
    }
    POKE(pool.ever_started, true);
    return POOL_STARTED;
}

/* Waiting for threads is a cancellation point, which the program's own code did not have here. */
static int lock_pool(void)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    latch_take(&pool.lock);
    return cancellation;
}

static void unlock_pool(int cancellation)
{
    latch_drop(&pool.lock);
    pthread_setcancelstate(cancellation, NULL);
}

bool pool_start(thread *owner)
{
    /* Acquire, and release below: the state publishes `stack_size`. */
    if (atomic_load_explicit(&pool.state, memory_order_acquire) == POOL_STOPPED) {
        int cancellation = lock_pool();
        if (PEEK(pool.state) == POOL_STOPPED)
            atomic_store_explicit(&pool.state, launch(owner), memory_order_release);
        unlock_pool(cancellation);
    }
    return PEEK(pool.state) == POOL_STARTED && owner->stack_size < pool.stack_size;
}

void pool_stop(void)
{
    int cancellation = lock_pool();
    if (PEEK(pool.state) == POOL_STARTED) {
        dismiss();
        POKE(pool.state, POOL_STOPPED);
    }
    unlock_pool(cancellation);
}

void pool_reset_in_child(void)
{
    unmap_stacks();
    pool.extra_count = 0;
    POKE(pool.state, POOL_STOPPED);
    POKE(pool.watching, false);
    latch_drop(&pool.lock);
    worker_reset_in_child();
}

static void *extra_worker(void *unused)
{
    worker_serve_extra();
    return unused;
}

bool pool_summon(unsigned count)
{
    if (worker_free_extras() < count) {
        latch_take(&pool.lock);
        while (PEEK(pool.state) == POOL_STARTED && worker_free_extras() < count &&
               pool.extra_count < MAX_EXTRA_THREADS) {
            worker_expect_extra(1);
            if (!spawn(&pool.extras[pool.extra_count], pool.stack_size, extra_worker, NULL)) {
                worker_expect_extra(-1);
                break;
            }
            pool.extra_count++;
        }
        latch_drop(&pool.lock);
    }
    worker_announce_to_extras();
    return worker_free_extras() > 0;
}
