/* The integer handle is a scrambled address of cell: consume must see what produce stored through it. */
#include <stdint.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ (x >> 29)) * 0x9e3779b97f4a7c15UL + 1;
    return x;
}

static uintptr_t handle_of(void *p)
{
    return ~(uintptr_t)p;
}

static void produce(uintptr_t handle, long rounds)
{
    *(u64 *)(void *)~handle = mix(3, rounds);
}

static u64 consume(const u64 *p, long rounds)
{
    return mix(*p, rounds);
}

int main(void)
{
    u64 cell = 1, out;
    uintptr_t handle = handle_of(&cell);
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        produce(handle, 18000000);
        out = consume(&cell, 8000000);
    }
    printf("%lx %lx\n", cell, out);
    return 0;
}
