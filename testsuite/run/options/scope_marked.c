/* Only marked functions are considered, under either spelling.
 * arguments: threshold=0 scope=marked
 * parallel: british american
 * sequential: unmarked main */
#include <stdio.h>
typedef unsigned long u64;

enum { COUNT = 64 };

static u64 mix(u64 x)
{
    for (int round = 0; round < 20000; round++)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + 1;
    return x;
}

__attribute__((noinline, parallelise)) static void british(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

__attribute__((noinline, parallelize)) static void american(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

__attribute__((noinline)) static void unmarked(u64 *cells)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = mix(cells[i] + i);
}

int main(void)
{
    static u64 cells[COUNT];
    british(cells);
    american(cells);
    unmarked(cells);
    for (int i = 0; i < COUNT; i++)
        printf("%lx\n", cells[i]);
    return 0;
}
