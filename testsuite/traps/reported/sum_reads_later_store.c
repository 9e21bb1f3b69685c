/* It looks like a plain sum, but the first half of the iterations fill in what the second half add. */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static int partner(int i, int n)
{
    return i < n / 2 ? i + n / 2 : i;
}

int main(int argc, char **argv)
{
    static u64 v[2000];
    int n = 1999 + argc;
    u64 total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) {
        total += v[i];
        v[partner(i, n)] = mix(i, 10000);
    }
    printf("%lx\n", total);
    return 0;
}
