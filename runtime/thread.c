#include "runtime/thread.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

/* The program's own handlers may come to run on it. */
enum { SIGNAL_STACK_SIZE = 256 << 10 };
#define LARGEST_STACK (1024 * MEGABYTE)

_Thread_local thread *this_thread __attribute__((tls_model("initial-exec")));
static _Atomic(thread *) threads;

thread *thread_first(void)
{
    /* Acquire: pairs with the push in add_thread(). */
    return atomic_load_explicit(&threads, memory_order_acquire);
}

static thread *add_thread(void)
{
    thread *added = allocate_lines(sizeof *added);
    if (!added)
        return NULL;
    POKE(added->taken, true);
    added->next = PEEK(threads);
    /* Release: publishes its members. Acquire: this thread walks on from its own entry to the older ones. */
    while (!atomic_compare_exchange_weak_explicit(&threads, &added->next, added, memory_order_acq_rel,
                                                  memory_order_relaxed))
        ;
    return added;
}

thread *thread_attach(unsigned seat)
{
    thread *self = thread_first();
    /* Acquire: see what its last user wrote. */
    while (self && atomic_exchange_explicit(&self->taken, true, memory_order_acquire))
        self = self->next;
    if (!self)
        self = add_thread();
    if (!self)
        return NULL;
    self->seat = seat;
    self->handle = pthread_self();
    self->stack = (span){0};
    self->stack_size = 0;
    self->has_signal_stack = self->in_runtime = false;
    this_thread = self;
    return self;
}

void thread_detach(void)
{
    thread *self = this_thread;
    stack_t stack;
    if (self->signal_stack && sigaltstack(NULL, &stack) == 0 && stack.ss_sp == self->signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    this_thread = NULL;
    /* Release: pairs with thread_attach(). */
    atomic_store_explicit(&self->taken, false, memory_order_release);
}

void thread_measure_stack(thread *self)
{
    if (self->stack_size)
        return;
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    self->stack = (span){(uintptr_t)low, (uintptr_t)low + size};
    self->stack_size = size ? least(size, LARGEST_STACK) : 8 * MEGABYTE;
}

bool thread_ensure_signal_stack(thread *self)
{
    if (self->has_signal_stack)
        return true;
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0)
        return false;
    if (stack.ss_flags & SS_DISABLE) {
        if (!self->signal_stack) {
            void *memory = mmap(NULL, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
            if (memory == MAP_FAILED)
                return false;
            self->signal_stack = memory;
        }
        if (sigaltstack(&(stack_t){.ss_sp = self->signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL) != 0)
            return false;
    }
    self->has_signal_stack = true;
    return true;
}

void thread_forget_others(void)
{
    for (thread *each = thread_first(); each; each = each->next) {
        latch_drop(&each->signal_lock);
        if (each != this_thread)
            *each = (thread){.next = each->next, .signal_stack = each->signal_stack};
    }
}
