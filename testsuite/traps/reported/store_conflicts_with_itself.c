/* One store folds a large grid onto a small ring, so it meets itself in later rows: the last writer must win.
 */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 ring[512];

int main(void)
{
    u64 h = 0;
#pragma omp parallel for
    for (int row = 0; row < 200; row++)
        for (int col = 0; col < 128; col++) {
            int cell = row * 128 + col;
            ring[cell % 512] = mix(cell, row < 100 ? 1200 : 100);
        }
    for (int i = 0; i < 512; i++)
        h = h * 31 + ring[i];
    printf("%lx\n", h);
    return 0;
}
