/* Where the processor fuses each product into the running sum, the product must not be rounded on its own
 * first. */
/* flags: -march=native -mtune=skylake */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static double sample(int i)
{
    return (double)(long)mix(i, 10000) / 3e18;
}

int main(int argc, char **argv)
{
    int n = 999 + argc;
    double sum = 0;
#ifdef _OPENMP
    static double term[1000];
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        term[i] = sample(i) * sample(i + n);
    for (int i = 0; i < n; i++)
        sum += term[i];
#else
    for (int i = 0; i < n; i++)
        sum += sample(i) * sample(i + n);
#endif
    printf("%a\n", sum);
    return 0;
}
