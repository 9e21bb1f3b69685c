#include "runtime/trap.h"

#include "runtime/activation.h"
#include "runtime/backtrace.h"
#include "runtime/module.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
/* One of those, so that stopping a task takes no further signal from the program. */
enum { INTERRUPT = SIGBUS };

static latch lock; /* guards the next two */
static unsigned holders;
static struct sigaction displaced[NSIG];

static bool traces; /* PAR_BACKTRACE */
static _Atomic(ucontext_t *) parked_owner;

static bool is_function(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void call_handler(const struct sigaction *action, int number, siginfo_t *info, void *context)
{
    sigset_t blocked = action->sa_mask;
    if (!(action->sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

/* The signal ends the process on whichever thread it arrives. */
static bool is_fatal(const struct sigaction *action, const siginfo_t *info)
{
    if (is_function(action))
        return module_only_reports_crashes((uintptr_t)action->sa_handler);
    return info->si_code > 0 || action->sa_handler == SIG_DFL;
}

static _Noreturn void park(void)
{
    for (;;)
        pause();
}

/* Stops an owner for good, so that its stack can be read. NULL if it does not answer. */
static ucontext_t *park_owner(const thread *owner)
{
    uint64_t deadline = clock_now() + 2000 * MILLISECOND;
    pthread_sigqueue(owner->handle, INTERRUPT, (union sigval){.sival_ptr = (void *)&parked_owner});
    for (unsigned rounds = 0; !atomic_load(&parked_owner) && clock_now() < deadline;)
        back_off(&rounds);
    return atomic_load(&parked_owner);
}

static void trace(int number, ucontext_t *context)
{
    static _Atomic pid_t tracer;
    pid_t first = 0;
    if (!atomic_compare_exchange_strong(&tracer, &first, gettid())) {
        if (first == gettid())
            return;
        park();
    }
    const par_run *run = this_thread && this_thread->current ? this_thread->current->task->run : NULL;
    const thread *owner = run ? PEEK(run->owner) : NULL;
    ucontext_t *owners = !owner ? NULL : owner == this_thread ? context : park_owner(owner);
    backtrace_print(number, context, run);
    if (owners)
        backtrace_print_owner(owners, run);
}

/* Does what the kernel would have done without us. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    struct sigaction action = displaced[number];
    bool sent = info->si_code <= 0;
    if (traces && is_fatal(&action, info))
        trace(number, context);
    if (is_function(&action)) {
        if (action.sa_flags & SA_RESETHAND)
            displaced[number].sa_handler = SIG_DFL;
        call_handler(&action, number, info, context);
    } else if (!sent || action.sa_handler == SIG_DFL) {
        /* A fault happens again on return, and is then fatal. */
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (sent)
            (void)raise(number);
    }
}

static bool may_interrupt(const activation *current, const ucontext_t *context)
{
    const span *code = &current->task->run->record->code;
    uintptr_t counter = machine_program_counter(context);
    return PEEK(current->task->unwanted) && PEEK(current->shield) == 0 && counter >= code->low &&
           counter < code->high;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    const activation *current = this_thread ? this_thread->current : NULL;
    bool speculating = current && current->task->run->flags & PAR_SPECULATIVE;
    if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &holders) {
        if (speculating && may_interrupt(current, context))
            activation_fail();
    } else if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &parked_owner) {
        atomic_store(&parked_owner, context);
        park();
    } else if (speculating && info->si_code > 0) {
        activation_fail();
    } else {
        pass_on(number, info, context);
    }
}

static void displace(int number)
{
    const struct sigaction ours = {.sa_sigaction = on_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    struct sigaction found;
    sigaction(number, &ours, &found);
    /* The program may have saved ours, and put it back since. */
    if (found.sa_sigaction != on_signal)
        displaced[number] = found;
}

static void install(void)
{
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        displace(crashes[i]);
}

/* Tracing keeps the handlers installed for good. */
__attribute__((constructor)) static void prepare_tracing(void)
{
    traces = backtrace_prepare();
    if (traces) {
        install();
        displace(SIGABRT);
    }
}

static void uninstall(void)
{
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction found;
        sigaction(crashes[i], &displaced[crashes[i]], &found);
        /* The program set one of its own meanwhile. */
        if (found.sa_sigaction != on_signal)
            sigaction(crashes[i], &found, NULL);
    }
}

bool trap_hold(thread *self)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (sigismember(&blocked, crashes[i]))
            return false;
    if (!thread_ensure_signal_stack(self))
        return false;
    latch_take(&lock);
    /* Even if they are held: the program may have replaced them since. */
    install();
    holders++;
    latch_drop(&lock);
    return true;
}

void trap_release(void)
{
    latch_take(&lock);
    if (--holders == 0 && !traces)
        uninstall();
    latch_drop(&lock);
}

void trap_reset_in_child(void)
{
    if (holders && !traces)
        uninstall();
    holders = 0;
    latch_drop(&lock);
}

static bool program_handles(int number)
{
    static _Atomic uintptr_t harmless;
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_sigaction == on_signal) {
        latch_take(&lock);
        action = displaced[number];
        latch_drop(&lock);
    }
    uintptr_t handler = (uintptr_t)action.sa_handler;
    if (!is_function(&action) || handler == PEEK(harmless))
        return false;
    if (!module_only_reports_crashes(handler))
        return true;
    POKE(harmless, handler);
    return false;
}

bool trap_program_handles_crashes(uint64_t now, bool afresh)
{
    /* Four system calls would be much of a short run, so their answer is kept for a moment. */
    static _Atomic uint64_t clear_until;
    if (traces)
        thread_ensure_signal_stack(this_thread);
    if (!afresh && now < PEEK(clear_until))
        return false;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (program_handles(crashes[i]))
            return true;
    POKE(clear_until, now + 500 * MICROSECOND);
    return false;
}

void trap_asynchronous_signals(sigset_t *signals)
{
    static const int also_synchronous[] = {SIGTRAP, SIGABRT, SIGSYS, SIGPIPE, SIGXFSZ};
    sigfillset(signals);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigdelset(signals, crashes[i]);
    for (size_t i = 0; i < COUNT_OF(also_synchronous); i++)
        sigdelset(signals, also_synchronous[i]);
}

/* The caller holds the target's signal_lock. */
static void interrupt(thread *target)
{
    target->signalled = true;
    pthread_sigqueue(target->handle, INTERRUPT, (union sigval){.sival_ptr = &holders});
}

static task *running_on(thread *target)
{
    /* Acquire: pairs with activation_run(). */
    return atomic_load_explicit(&target->running, memory_order_acquire);
}

void trap_stop(task *job)
{
    POKE(job->unwanted, true);
    /* A signal would cut a blocking call short, and could not stop the task there anyway. */
    if ((job->run->flags & (PAR_SPECULATIVE | PAR_BLOCKING)) != PAR_SPECULATIVE)
        return;
    for (thread *each = thread_first(); each; each = each->next) {
        if (each == this_thread || PEEK(each->running) != job)
            continue;
        latch_take(&each->signal_lock);
        if (running_on(each) == job)
            interrupt(each);
        latch_drop(&each->signal_lock);
    }
}

static bool is_late(thread *target, uint64_t now)
{
    uint64_t deadline = PEEK(target->deadline);
    return deadline && now > deadline;
}

void trap_evict_if_late(thread *target, uint64_t now)
{
    if (!is_late(target, now))
        return;
    latch_take(&target->signal_lock);
    task *job = running_on(target);
    if (job && is_late(target, now)) {
        POKE(job->unwanted, true);
        interrupt(target);
    }
    latch_drop(&target->signal_lock);
}

void trap_absorb_interrupt(thread *self)
{
    latch_take(&self->signal_lock);
    bool signalled = self->signalled;
    self->signalled = false;
    latch_drop(&self->signal_lock);
    /* Pending signals are delivered on return from any system call. */
    if (signalled)
        sched_yield();
}
