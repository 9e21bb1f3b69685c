/* The only store to mailbox is inside an asm with a memory clobber; the second call must see it. */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 mailbox = 1;

static void post(u64 *where, long rounds)
{
    u64 x = mix(5, rounds);
#if defined __x86_64__
    __asm__("movq %1, (%0)" : : "r"(where), "r"(x) : "memory");
#elif defined __aarch64__
    __asm__("str %1, [%0]" : : "r"(where), "r"(x) : "memory");
#else
    *where = x;
#endif
}

static u64 collect(long rounds)
{
    return mix(mailbox, rounds);
}

int main(void)
{
    u64 got;
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        post(&mailbox, 18000000);
        got = collect(8000000);
    }
    printf("%lx\n", got);
    return 0;
}
