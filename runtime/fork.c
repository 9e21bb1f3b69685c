#include "runtime/fork.h"

#include "runtime/activation.h"
#include "runtime/pool.h"
#include "runtime/trap.h"
#include "runtime/worker.h"

#include <errno.h>

enum { JUST_CALL = 0, CALL_PLAIN_CLONE = -1, OFFERED = 1 };
/* Calls below some depth go to the plain clone. That depth is steered so that forks come this far apart: any
   closer and even declining them shows, any further and a lopsided recursion has nothing to offer. */
enum { POLLS_A_LOOK = 128, CLOSEST_FORKS_NS = 300, FURTHEST_FORKS_NS = 1500, FRAME_GUESS = 192 };
/* The most stack that forking frames and helping may add to what the original recursion needs. */
enum { STACK_ALLOWANCE = 256 << 10 };

typedef enum { FORK_PENDING, FORK_DONE, FORK_FAILED } fork_state;

/* Our view of a par_fork. */
typedef struct __attribute__((may_alias)) {
    void (*run)(void *fork);
    activation *parent;
    _Atomic fork_state state;
    unsigned slot;
    int error;
    uint32_t flags;
} ticket;
_Static_assert(sizeof(ticket) <= sizeof(par_fork), "a ticket must fit the ABI's header");

static uintptr_t stack_pointer(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

static void open_queue(thread *self)
{
    enum { FEW_THREADS = 4, SHORT_QUEUE = 4 };
    if (self->has_queue)
        return;
    self->has_queue = true;
    POKE(self->vacancies, pool_threads() <= FEW_THREADS ? SHORT_QUEUE : FORK_SLOTS);
}

void fork_prepare(activation *current, const activation *outer)
{
    current->lent = current->offers = current->waited_ns = 0;
    current->stack_floor = UINTPTR_MAX;
    if (!(current->task->run->flags & PAR_FORKS))
        return;
    open_queue(this_thread);
    size_t stack_size = this_thread->stack_size;
    size_t allowance = stack_size ? least(stack_size / 32, STACK_ALLOWANCE) : STACK_ALLOWANCE;
    current->stack_floor = outer ? outer->stack_floor : stack_pointer() - allowance;
    current->plain_below = current->stack_floor;
    current->polls = POLLS_A_LOOK;
    current->polled_at = clock_now();
    POKE(current->returned, 0);
}

/* Acquire: pairs with fork_run_stolen(). */
static bool all_returned(activation *current)
{
    return atomic_load_explicit(&current->returned, memory_order_acquire) == current->lent;
}

void fork_account(activation *current)
{
    /* A thief counts itself out just after it hands over its result. */
    for (unsigned rounds = 0; current->lent && !all_returned(current);)
        back_off(&rounds);
    if (current->offers)
        atomic_fetch_add_explicit(&current->task->forks, current->offers, memory_order_relaxed);
}

__attribute__((noinline)) static void reconsider(activation *current, uintptr_t depth)
{
    shield_raise();
    uint64_t now = clock_now();
    uint64_t apart = (now - current->polled_at) / POLLS_A_LOOK;
    if (apart < CLOSEST_FORKS_NS)
        current->plain_below = most(current->plain_below, depth + 1);
    else if (apart > FURTHEST_FORKS_NS)
        current->plain_below = most(current->plain_below - FRAME_GUESS, current->stack_floor);
    current->polled_at = now;
    current->polls = POLLS_A_LOOK;
    shield_lower(current);
}

static void await_thief(task *job, _Atomic(par_fork *) *slot)
{
    int saved = errno;
    for (unsigned rounds = 0; PEEK(*slot) && !PEEK(job->unwanted); back_off(&rounds))
        if (rounds > 0 && back_off_is_due(rounds) && !pool_summon(1))
            break;
    POKE(job->run->needs_other, false);
    errno = saved;
}

__attribute__((noinline)) static int offer(thread *self, par_fork *call)
{
    activation *current = shield_raise();
    /* There is one: thieves count a vacancy only after they empty a slot. */
    unsigned slot = 0;
    while (PEEK(self->offered[slot]))
        slot++;
    ticket *mine = (ticket *)call;
    mine->parent = current;
    mine->slot = slot;
    POKE(mine->state, FORK_PENDING);
    current->lent++;
    current->offers++;
    POKE(self->offered_at[slot], ++self->fork_clock);
    POKE(self->offered_for[slot], current->task);
    self->offered_by[slot] = current;
    atomic_fetch_sub_explicit(&self->vacancies, 1, memory_order_relaxed);
    /* Sequentially consistent: publishes the call, and see worker_announce_fork(). */
    atomic_store(&self->offered[slot], call);
    worker_announce_fork();
    if (PEEK(current->task->run->needs_other))
        await_thief(current->task, &self->offered[slot]);
    shield_lower(current);
    return OFFERED;
}

int fork_offer(par_fork *call)
{
    thread *self = this_thread;
    activation *current = self->current;
    uintptr_t depth = stack_pointer();
    if (--current->polls == 0)
        reconsider(current, depth);
    if (depth < current->plain_below)
        return CALL_PLAIN_CLONE;
    /* Acquire: a slot that a thief has counted is seen to be empty. */
    if (atomic_load_explicit(&self->vacancies, memory_order_acquire) > 0)
        return offer(self, call);
    return JUST_CALL;
}

static bool remove_offer(thread *holder, unsigned slot, par_fork *call)
{
    /* Acquire: pairs with offer(). */
    if (!atomic_compare_exchange_strong_explicit(&holder->offered[slot], &call, NULL, memory_order_acquire,
                                                 memory_order_relaxed))
        return false;
    /* Release: pairs with fork_offer(). */
    atomic_fetch_add_explicit(&holder->vacancies, 1, memory_order_release);
    return true;
}

static par_fork *steal_from(thread *victim, const task *only)
{
    par_fork *oldest = NULL;
    unsigned oldest_slot = 0;
    for (unsigned slot = 0; slot < FORK_SLOTS; slot++) {
        /* Sequentially consistent: see worker_announce_fork(). */
        par_fork *call = atomic_load(&victim->offered[slot]);
        if (!call || (only && PEEK(victim->offered_for[slot]) != only))
            continue;
        if (!oldest || PEEK(victim->offered_at[slot]) < PEEK(victim->offered_at[oldest_slot])) {
            oldest = call;
            oldest_slot = slot;
        }
    }
    return oldest && remove_offer(victim, oldest_slot, oldest) ? oldest : NULL;
}

par_fork *fork_steal(const task *only)
{
    /* Each thief starts from its own neighbour. */
    thread *self = this_thread;
    for (thread *victim = self;;) {
        victim = victim->next ? victim->next : thread_first();
        if (victim == self)
            return NULL;
        par_fork *call = steal_from(victim, only);
        if (call)
            return call;
    }
}

static void play_fork(void *call)
{
    ticket *stolen = call;
    activation *current = this_thread->current;
    uint64_t started = clock_now();
    activation_call(stolen->run, call);
    stolen->error = errno;
    stolen->flags = float_flags();
    atomic_fetch_add_explicit(&current->task->fork_work_ns, clock_now() - started - current->waited_ns,
                              memory_order_relaxed);
}

static void bequeath(heap *own, activation *parent)
{
    heap *kept = own->recent.bytes || own->released.bytes || own->table ? malloc(sizeof *kept) : NULL;
    if (!kept)
        return;
    *kept = *own;
    kept->next = PEEK(parent->bequests);
    /* Release: pairs with inherit(). */
    while (!atomic_compare_exchange_weak_explicit(&parent->bequests, &kept->next, kept, memory_order_release,
                                                  memory_order_relaxed))
        ;
}

static void inherit(activation *current)
{
    if (!PEEK(current->bequests))
        return;
    /* Acquire: pairs with bequeath(). */
    for (heap *each = atomic_exchange_explicit(&current->bequests, NULL, memory_order_acquire); each;) {
        heap *next = each->next;
        heap_bequeath(each, current->heap);
        heap_free(each);
        each = next;
    }
}

void fork_run_stolen(par_fork *call)
{
    ticket *stolen = (ticket *)call;
    activation *parent = stolen->parent;
    task *job = parent->task;
    heap own = {0};
    atomic_fetch_add_explicit(&job->stolen_forks, 1, memory_order_relaxed);
    bool completed = activation_run(job, &own, play_fork, call);
    bequeath(&own, parent);
    /* Release, twice: the first hands over the results, and the second the parent's frames. */
    atomic_store_explicit(&stolen->state, completed ? FORK_DONE : FORK_FAILED, memory_order_release);
    atomic_fetch_add_explicit(&parent->returned, 1, memory_order_release);
}

static void await_result(activation *current, ticket *mine)
{
    bool may_help = this_thread->depth < MAX_NESTING;
    uint64_t started = clock_now();
    /* Acquire: pairs with fork_run_stolen(). */
    for (unsigned rounds = 0; atomic_load_explicit(&mine->state, memory_order_acquire) == FORK_PENDING;) {
        if (PEEK(current->task->unwanted))
            activation_fail();
        par_fork *other = may_help ? fork_steal(current->task) : NULL;
        if (other) {
            fork_run_stolen(other);
            rounds = 0;
        } else {
            back_off(&rounds);
        }
    }
    current->waited_ns += clock_now() - started;
}

int fork_join(par_fork *call)
{
    ticket *mine = (ticket *)call;
    activation *current = shield_raise();
    bool stolen = !remove_offer(this_thread, mine->slot, call);
    if (stolen) {
        await_result(current, mine);
        if (PEEK(mine->state) == FORK_FAILED)
            activation_fail();
        inherit(current);
        float_raise(mine->flags);
        if (mine->error != ERRNO_UNSET)
            errno = mine->error;
    } else {
        current->lent--;
    }
    shield_lower(current);
    return stolen;
}

void fork_recall(activation *current)
{
    if (!(current->task->run->flags & PAR_FORKS))
        return;
    thread *self = this_thread;
    POKE(current->task->unwanted, true);
    for (unsigned slot = 0; slot < FORK_SLOTS; slot++) {
        par_fork *call = PEEK(self->offered[slot]);
        if (call && self->offered_by[slot] == current && remove_offer(self, slot, call))
            current->lent--;
    }
    unsigned rounds = 0;
    /* At least once: a thread in a plain clone would not notice otherwise. */
    do {
        if (back_off_is_due(rounds))
            trap_stop(current->task);
        back_off(&rounds);
    } while (!all_returned(current));
    inherit(current);
}
