/* The hook starts out as a pure function but is replaced by one with state before the second batch. */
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

static u64 previous;
static u64 plain(u64 x)
{
    return x;
}
static u64 chained(u64 x)
{
    return previous = previous * 7 + x;
}
static u64 (*hook)(u64) = plain;

static u64 batch(void)
{
    u64 out[16];
#pragma omp parallel for
    for (int i = 0; i < 16; i++)
        out[i] = hook(mix(i, 800000));
    return digest(out, 16);
}

int main(void)
{
    u64 first = batch();
    if (first != 0)
        hook = chained;
    printf("%lx %lx\n", first, batch());
    return 0;
}
