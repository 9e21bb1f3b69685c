/* With best = best > x ? best : x, a NaN wipes out everything before it: the result is the maximum after the
 * NaN. */
#include <math.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

static double reading(int i)
{
    double noise = mix(i, 800000) % 1000 / 1000.0;
    return i == 20 ? NAN : 100 - i + noise;
}

int main(void)
{
    double best = -INFINITY;
#pragma omp parallel for reduction(max : best)
    for (int i = 0; i < 32; i++) {
        double x = reading(i);
        best = best > x ? best : x;
    }
    printf("%a\n", best);
    return 0;
}
