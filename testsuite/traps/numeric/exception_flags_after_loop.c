/* One late iteration overflows and another divides by zero: fetestexcept must report both after the loop. */
/* flags: -frounding-math */
#include <fenv.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

double in[32], out[32];

static void ratios(int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[i] = (1e10 + mix(i, 800000) % 1000) / in[i];
}

int main(void)
{
    for (int i = 0; i < 32; i++)
        in[i] = i == 22 ? 1e-305 : i == 27 ? 0 : i + 1;
    feclearexcept(FE_ALL_EXCEPT);
    ratios(32);
    int flags = fetestexcept(FE_ALL_EXCEPT);
    printf("overflow %d, divide by zero %d, invalid %d\n", !!(flags & FE_OVERFLOW), !!(flags & FE_DIVBYZERO),
           !!(flags & FE_INVALID));
    printf("%a %a %a\n", out[0], out[22], out[27]);
    return 0;
}
