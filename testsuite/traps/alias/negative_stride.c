/* dst starts beyond the end of src but walks backwards into it: later iterations read what earlier ones
 * stored. */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ (x >> 29)) * 0x9e3779b97f4a7c15UL + 1;
    return x;
}

static u64 digest(const u64 *v, int n)
{
    u64 h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + v[i];
    return h;
}

static void map(u64 *dst, long dstep, const u64 *src, long sstep, long n)
{
#pragma omp parallel for
    for (long i = 0; i < n; i++)
        dst[i * dstep] = mix(src[i * sstep] + i, 200000);
}

int main(void)
{
    static u64 v[160];
    map(v + 70, 1, v, 1, 64);
    printf("%lx\n", digest(v, 160));
    map(v + 70, -1, v, 1, 64);
    printf("%lx\n", digest(v, 160));
    return 0;
}
