#include "runtime/activation.h"

#include "runtime/fork.h"
#include "runtime/trap.h"

#include <errno.h>
#include <unistd.h>

static bool attempt(activation *current, void (*step)(void *), void *argument)
{
    /* No mask to save: our handler blocks nothing. */
    if (sigsetjmp(current->escape, 0))
        return false;
    atomic_signal_fence(memory_order_seq_cst); /* a handler must find `escape` set */
    this_thread->current = current;
    step(argument);
    return true;
}

bool activation_run(task *job, heap *own, void (*step)(void *), void *argument)
{
    thread *self = this_thread;
    const par_run *run = job->run;
    activation *outer = self->current;
    activation *current = &self->nest[self->depth++];
    current->task = job;
    current->heap = own;
    current->bounds = NULL;
    current->is_fork = own != &job->heap;
    POKE(current->shield, 1);
    fork_prepare(current, outer);

    int saved_errno = errno;
    float_state saved_float = float_save();
    locale_t saved_locale = uselocale(run->locale); /* which also refreshes this thread's <ctype.h> tables */
    float_load(run->float_mode);
    errno = ERRNO_UNSET;
    /* Release: whoever signals us reads our handle. */
    atomic_store_explicit(&self->running, job, memory_order_release);

    bool completed = attempt(current, step, argument);

    self->current = outer;
    self->depth--;
    POKE(self->running, outer ? outer->task : NULL);
    if (run->flags & PAR_SPECULATIVE)
        trap_absorb_interrupt(self);
    fork_account(current);
    float_load(saved_float);
    uselocale(saved_locale);
    errno = saved_errno;
    return completed;
}

void activation_call(void (*code)(void *), void *argument)
{
    shield_lower(this_thread->current);
    code(argument);
    shield_raise();
}

void activation_fail(void)
{
    activation *current = shield_raise();
    fork_recall(current);
    siglongjmp(current->escape, 1);
}

void activation_out_of_room(void)
{
    static const char message[] = "libpar: out of memory in a task that cannot be undone\n";
    if (this_thread->current->task->run->flags & PAR_SPECULATIVE)
        activation_fail();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    abort();
}
