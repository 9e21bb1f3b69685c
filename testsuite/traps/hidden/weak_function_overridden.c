/* The pure weak adjust() seen here is replaced at link time by one with state, which must be called in order.
 */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

__attribute__((weak)) u64 adjust(u64 x)
{
    return x + 1;
}

int main(void)
{
    u64 out[16];
#pragma omp parallel for
    for (int i = 0; i < 16; i++)
        out[i] = adjust(mix(i, 1600000));
    for (int i = 0; i < 16; i++)
        printf("%lx\n", out[i]);
    return 0;
}
