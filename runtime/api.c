/* The exported table, and what must happen when an owner or the process ends or forks. */
#include "runtime/activation.h"
#include "runtime/fork.h"
#include "runtime/input.h"
#include "runtime/log.h"
#include "runtime/pool.h"
#include "runtime/record.h"
#include "runtime/relation.h"
#include "runtime/run.h"
#include "runtime/task.h"
#include "runtime/trap.h"

#include <errno.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t owner_key;
static bool has_hooks;
static latch owners_lock; /* guards the count, and keeps new owners out while the pool stops */
static unsigned owners;

/* A signal handler or a replaced allocator may come back in while we are at work. */
static bool is_free_owner(const thread *self)
{
    return self && self->seat == 0 && !self->current && !self->in_runtime;
}

static void discard_runs(thread *self)
{
    while (self->runs)
        run_discard(self->runs);
}

/* The pool must not keep alive a process whose own threads have all ended. */
static void owner_ends(void *self)
{
    discard_runs(self);
    thread_detach();
    latch_take(&owners_lock);
    if (--owners == 0)
        pool_stop();
    latch_drop(&owners_lock);
}

/* The child will have no thread to complete a task. */
static void before_fork(void)
{
    if (is_free_owner(this_thread))
        for (par_run *run = this_thread->runs; run; run = run->next)
            run_stop(run);
}

static void in_child(void)
{
    owners = this_thread != NULL;
    latch_drop(&owners_lock);
    thread_forget_others();
    pool_reset_in_child();
    trap_reset_in_child();
    record_reset_in_child();
}

static void install_hooks(void)
{
    has_hooks =
        pthread_key_create(&owner_key, owner_ends) == 0 && pthread_atfork(before_fork, NULL, in_child) == 0;
}

__attribute__((destructor)) static void process_ends(void)
{
    if (is_free_owner(this_thread))
        discard_runs(this_thread);
    record_write_statistics();
}

static void become_owner(void)
{
    pthread_once(&once, install_hooks);
    thread *self = has_hooks ? thread_attach(0) : NULL;
    if (!self)
        return;
    self->in_runtime = true;
    thread_measure_stack(self);
    if (pthread_setspecific(owner_key, self) != 0) {
        thread_detach();
        return;
    }
    latch_take(&owners_lock);
    owners++;
    latch_drop(&owners_lock);
    self->in_runtime = false;
}

static int enter_runtime(void)
{
    this_thread->in_runtime = true;
    atomic_signal_fence(memory_order_seq_cst);
    return errno;
}

static void leave_runtime(int saved_errno)
{
    errno = saved_errno;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread->in_runtime = false;
}

static par_run *begin(par_site *site, const int64_t *inputs)
{
    if (!this_thread) {
        int saved = errno;
        become_owner();
        errno = saved;
    }
    if (!is_free_owner(this_thread))
        return NULL;
    int saved = enter_runtime();
    par_run *run = run_begin(site, inputs);
    leave_runtime(saved);
    return run;
}

static par_task *next(par_run *run)
{
    if (run->current)
        log_commit_all(run->current);
    int saved = enter_runtime();
    task *job = run_next(run);
    leave_runtime(saved);
    if (job && !(run->flags & PAR_MARKS))
        log_commit_all(job);
    return job ? &job->shared : NULL;
}

static void commit(par_run *run)
{
    log_commit_to_mark(run->current);
}

static int admit(par_run *run, const uint16_t *terms, size_t count, int64_t *values)
{
    int saved = enter_runtime();
    bool admitted = run_admit(run, terms, count, values);
    leave_runtime(saved);
    return admitted;
}

static void finish(par_run *run)
{
    int saved = enter_runtime();
    run_finish(run);
    leave_runtime(saved);
}

__attribute__((visibility("default"))) const par_api par_api_1 = {
    .begin = begin,
    .next = next,
    .rejoin = run_rejoin,
    .commit = commit,
    .admit = admit,
    .finish = finish,
    .bail = activation_fail,
    .grow = task_grow,
    .open = task_open,
    .mark = task_mark,
    .reach = task_reach,
    .track = task_track,
    .confine = task_confine,
    .enter = task_enter,
    .leave = task_leave,
    .release = task_release,
    .resize = task_resize,
    .print = task_print,
    .write = task_write,
    .flush = task_flush,
    .random = task_random,
    .operate = relation_operate,
    .stream = task_stream,
    .consumed = input_consumed,
    .line = input_line,
    .spare = input_spare,
    .fork = fork_offer,
    .join = fork_join,
};
