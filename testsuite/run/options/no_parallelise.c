/* The attribute holds for a function's body, even where GCC would inline it.
 * parallel: ordinary
 * sequential: excluded small caller */
#include <stdio.h>
typedef unsigned long u64;

enum { COUNT = 64 };

static u64 mix(u64 x)
{
    for (int round = 0; round < 20000; round++)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + 1;
    return x;
}

__attribute__((noinline)) static void ordinary(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

__attribute__((noinline, no_parallelise)) static void excluded(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

__attribute__((no_parallelise)) static inline void small(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

__attribute__((noinline)) static void caller(u64 *cells)
{
    small(cells);
}

int main(void)
{
    static u64 cells[COUNT];
    ordinary(cells);
    excluded(cells);
    caller(cells);
    for (int i = 0; i < COUNT; i++)
        printf("%lx\n", cells[i]);
    return 0;
}
