/* The task reads *cell early and overwrites it, while the program has yet to read the old value for itself.
 * parallel: advance */
#include "../mix.h"

#include <stdlib.h>

u64 total;

__attribute__((noinline)) static u64 stir(u64 seed, long rounds)
{
    return mix(seed, rounds);
}

__attribute__((noinline)) static void replace(u64 *cell, u64 old, long rounds)
{
    *cell = mix(old, rounds);
}

__attribute__((noinline)) void advance(u64 *cell, long rounds)
{
    u64 slow = stir(3, rounds * 300);
    u64 old = *cell;
    total += slow + old;
    replace(cell, old, rounds);
}

int main(int argc, char **argv)
{
    (void)argv;
    u64 *cell = calloc(1, sizeof *cell);
    for (int pass = 0; cell && pass < 4; pass++) {
        advance(cell, 20000L * argc);
        printf("%lu %lu\n", total, *cell);
    }
    free(cell);
    return 0;
}
