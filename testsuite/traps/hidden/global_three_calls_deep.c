/* calibrate() sets a global three calls down, through mutual recursion; measure() must see the new value. */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 bias = 1;
static u64 odd_level(u64 x, int depth);

static void remember(u64 x)
{
    bias = x;
}
static u64 biased(u64 x)
{
    return x + bias;
}

static u64 even_level(u64 x, int depth)
{
    if (depth == 0)
        remember(x);
    return depth ? odd_level(mix(x, 3000000), depth - 1) + 1 : x;
}

static u64 odd_level(u64 x, int depth)
{
    return even_level(mix(x, 3000000), depth - 1) * 3;
}

static u64 calibrate(u64 x)
{
    return odd_level(x, 5);
}
static u64 measure(u64 x)
{
    return mix(biased(x), 9000000);
}

int main(void)
{
    u64 a, b;
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        a = calibrate(1);
        b = measure(2);
    }
    printf("%lx %lx\n", a, b);
    return 0;
}
