/* All that the runtime knows of the processor. <fenv.h> would need libm, and is several times slower. */
#ifndef LIBPAR_RUNTIME_MACHINE_H
#define LIBPAR_RUNTIME_MACHINE_H

#ifndef __x86_64__
#error "libparrt supports only x86-64: port runtime/machine.h"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum { MACHINE_PAGE = 4096, FLOAT_FLAGS = 0x3f, SSE_MASK_SHIFT = 7 };

/* Control and flags. The x87's flags are kept with SSE's: <fenv.h> only ever shows their union. */
typedef struct {
    uint32_t sse;
    uint16_t x87_control;
} float_state;

static inline void machine_pause(void)
{
    __builtin_ia32_pause();
}

/* Not memcpy(), which a sanitizer would check: a window may take in the gaps between objects. */
static inline void copy_unchecked(void *to, const void *from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline uintptr_t machine_program_counter(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uint32_t x87_flags(void)
{
    uint16_t status = 0;
    __asm__ volatile("fnstsw %0" : "=a"(status));
    return status & FLOAT_FLAGS;
}

static inline float_state float_save(void)
{
    float_state state = {__builtin_ia32_stmxcsr() | x87_flags(), 0};
    __asm__ volatile("fnstcw %0" : "=m"(state.x87_control));
    return state;
}

static inline void float_load(float_state state)
{
    if (x87_flags())
        __asm__ volatile("fnclex");
    __asm__ volatile("fldcw %0" : : "m"(state.x87_control));
    if (__builtin_ia32_stmxcsr() != state.sse)
        __builtin_ia32_ldmxcsr(state.sse);
}

static inline float_state float_without_flags(float_state state)
{
    state.sse &= ~(uint32_t)FLOAT_FLAGS;
    return state;
}

static inline bool float_traps(float_state state)
{
    return (state.sse >> SSE_MASK_SHIFT & state.x87_control & FLOAT_FLAGS) != FLOAT_FLAGS;
}

static inline uint32_t float_flags(void)
{
    return (__builtin_ia32_stmxcsr() & FLOAT_FLAGS) | x87_flags();
}

static inline void float_raise(uint32_t flags)
{
    uint32_t sse = __builtin_ia32_stmxcsr();
    if (flags & ~sse)
        __builtin_ia32_ldmxcsr(sse | flags);
}

#endif
