/* Entering compiled code, and leaving it early. */
#ifndef LIBPAR_RUNTIME_ACTIVATION_H
#define LIBPAR_RUNTIME_ACTIVATION_H

#include "runtime/thread.h"

#include <limits.h>

/* What errno holds until a body stores to it. */
enum { ERRNO_UNSET = INT_MIN + 0x706172 };

/* Calls `step` for a task, shielded, with the owner's floating-point mode and locale and with no flags or
   errno. The thread's own are put back afterwards. False if it failed. */
bool activation_run(task *job, heap *own, void (*step)(void *), void *argument);
/* Calls compiled code from a step, unshielded. */
void activation_call(void (*code)(void *), void *argument);

/* Ends the current activation, and so its task. */
_Noreturn void activation_fail(void);
/* Likewise for want of memory. A task that has written in place cannot be undone, so it aborts. */
_Noreturn void activation_out_of_room(void);

/* Only this thread and its handlers change the shield, so it takes no more than a compiler barrier. */
static inline activation *shield_raise(void)
{
    activation *current = this_thread->current;
    POKE(current->shield, PEEK(current->shield) + 1);
    atomic_signal_fence(memory_order_seq_cst);
    return current;
}

static inline void shield_lower(activation *current)
{
    atomic_signal_fence(memory_order_seq_cst);
    int shield = PEEK(current->shield) - 1;
    POKE(current->shield, shield);
    if (shield == 0 && PEEK(current->task->unwanted))
        activation_fail();
}

#endif
