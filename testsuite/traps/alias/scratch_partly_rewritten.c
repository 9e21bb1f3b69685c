/* Each iteration rewrites only a prefix of scratch and reads all of it: the rest carries over from earlier
 * ones. */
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

static void fill(u64 *buf, int len, u64 seed)
{
    for (int k = 0; k < len; k++)
        buf[k] = mix(seed * 16 + k, 70000);
}

int main(void)
{
    u64 scratch[16] = {0}, out[32];
#pragma omp parallel for firstprivate(scratch)
    for (int i = 0; i < 32; i++) {
        fill(scratch, 16 - i % 7, i);
        out[i] = digest(scratch, 16);
    }
    printf("%lx\n", digest(out, 32));
    return 0;
}
