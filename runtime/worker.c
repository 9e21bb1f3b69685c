#include "runtime/worker.h"

#include "runtime/fork.h"
#include "runtime/schedule.h"
#include "runtime/thread.h"

#include <string.h>

enum { BOARD_SIZE = 256 };

static struct {
    bell work, extra_work;
    _Alignas(CACHE_LINE) atomic_int idle;
    _Alignas(CACHE_LINE) atomic_int free_extras;
    _Alignas(CACHE_LINE) atomic_bool dismissed;
    atomic_int places_used;
    _Atomic(par_run *) board[BOARD_SIZE];
} crew;

bool worker_post(par_run *run)
{
    for (int place = 0; place < BOARD_SIZE; place++) {
        par_run *vacant = NULL;
        /* Release: publishes the members of the run that never change. */
        if (PEEK(crew.board[place]) ||
            !atomic_compare_exchange_strong_explicit(&crew.board[place], &vacant, run, memory_order_release,
                                                     memory_order_relaxed))
            continue;
        for (int used = PEEK(crew.places_used); used <= place;)
            atomic_compare_exchange_weak_explicit(&crew.places_used, &used, place + 1, memory_order_relaxed,
                                                  memory_order_relaxed);
        run->board_place = place;
        return true;
    }
    return false;
}

void worker_withdraw(par_run *run)
{
    if (run->board_place >= 0)
        POKE(crew.board[run->board_place], NULL);
    run->board_place = -1;
}

void worker_announce(void)
{
    bell_ring(&crew.work);
}

void worker_announce_fork(void)
{
    /* Sequentially consistent, like the offer and the count: we see the idler, or it sees the fork. */
    if (atomic_load(&crew.idle) > 0)
        bell_ring(&crew.work);
}

void worker_announce_to_extras(void)
{
    bell_ring(&crew.extra_work);
}

static par_run *posted_at(int place)
{
    /* Acquire: pairs with worker_post(). */
    return atomic_load_explicit(&crew.board[place], memory_order_acquire);
}

/* Does one task or fork of a run, and is not counted among the `available` meanwhile. */
static bool help(par_run *run, atomic_int *available, bool *contended)
{
    bool forks = run->flags & PAR_FORKS;
    par_fork *call = forks ? fork_steal(NULL) : NULL;
    task *job = forks ? NULL : schedule_take(run, contended);
    if (!call && !job)
        return false;
    /* Sequentially consistent: see worker_announce_fork(). */
    atomic_fetch_sub(available, 1);
    if (call)
        fork_run_stolen(call);
    else
        schedule_perform(job);
    atomic_fetch_add(available, 1);
    return true;
}

static bool help_as_worker(par_run *run, bool *contended)
{
    return !(run->flags & (PAR_BLOCKING | PAR_FILLER)) && help(run, &crew.idle, contended);
}

static bool is_needed_first(const par_run *run, const thread *owner)
{
    for (int place = 0; run->flags & PAR_FILLER && place < PEEK(crew.places_used); place++) {
        par_run *other = posted_at(place);
        if (other && other->flags & PAR_FILLER && other->site->due < run->site->due && PEEK(other->open) &&
            PEEK(other->owner) == owner)
            return false;
    }
    return true;
}

static bool help_as_extra(par_run *run, bool *contended)
{
    if (run->flags & PAR_BLOCKING || PEEK(run->needs_other))
        return help(run, &crew.free_extras, contended);
    /* Acquire: pairs with the store in run_begin(). The flags only limit how many threads compute. */
    thread *owner = atomic_load_explicit(&run->owner, memory_order_acquire);
    if (!PEEK(owner->lending) || !is_needed_first(run, owner) ||
        atomic_exchange_explicit(&owner->has_stand_in, true, memory_order_relaxed))
        return false;
    bool helped = help(run, &crew.free_extras, contended);
    POKE(owner->has_stand_in, false);
    return helped;
}

static void serve(bell *news, uint64_t spin, bool (*help_with)(par_run *, bool *))
{
    enum { CONTENDED_LOOKS = 1000 };
    for (unsigned looks = 0;;) {
        unsigned seen = bell_read(news);
        if (worker_is_dismissed())
            return;
        bool helped = false;
        bool contended = false;
        for (int place = 0; !helped && place < PEEK(crew.places_used); place++) {
            par_run *run = posted_at(place);
            helped = run && help_with(run, &contended);
        }
        if (helped)
            looks = 0;
        else if (contended && ++looks < CONTENDED_LOOKS)
            machine_pause();
        else if (contended)
            bell_sleep(news, seen, NAP_TIME);
        else if (!bell_spin(news, seen, spin))
            bell_sleep(news, seen, FOREVER);
    }
}

static bool report_for_work(unsigned seat)
{
    thread *self = thread_attach(seat);
    if (self && !thread_ensure_signal_stack(self))
        thread_detach();
    return this_thread != NULL;
}

void worker_serve(unsigned seat)
{
    if (!report_for_work(seat))
        return;
    /* Sequentially consistent: see worker_announce_fork(). */
    atomic_fetch_add(&crew.idle, 1);
    serve(&crew.work, SPIN_TIME, help_as_worker);
    atomic_fetch_sub(&crew.idle, 1);
    thread_detach();
}

void worker_serve_extra(void)
{
    if (report_for_work(MAX_THREADS)) {
        serve(&crew.extra_work, 0, help_as_extra);
        thread_detach();
    }
    worker_expect_extra(-1);
}

void worker_dismiss(bool dismissed)
{
    POKE(crew.dismissed, dismissed);
    bell_ring(&crew.work);
    bell_ring(&crew.extra_work);
}

bool worker_is_dismissed(void)
{
    return PEEK(crew.dismissed);
}

void worker_expect_extra(int change)
{
    atomic_fetch_add_explicit(&crew.free_extras, change, memory_order_relaxed);
}

unsigned worker_free_extras(void)
{
    return (unsigned)PEEK(crew.free_extras);
}

void worker_reset_in_child(void)
{
    memset(&crew, 0, sizeof crew);
}
