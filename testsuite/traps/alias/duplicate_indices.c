/* slot[] is a permutation but for one repeated entry; the later iteration's store must be the one that stays.
 */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 digest(const u64 *v, int n)
{
    u64 h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + v[i];
    return h;
}

static void scatter(u64 *out, const int *slot, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[slot[i]] = mix(i, 400000);
}

int main(void)
{
    static u64 out[64];
    int slot[64];
    for (int i = 0; i < 64; i++)
        slot[i] = i * 37 % 64;
    slot[33] = slot[30];
    scatter(out, slot, 64);
    printf("%lx %lx\n", out[slot[30]], digest(out, 64));
    return 0;
}
