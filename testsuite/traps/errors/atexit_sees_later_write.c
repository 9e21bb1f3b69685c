/* The first call exits, so the atexit handler must find the second call's table untouched. */
#include <stdio.h>
#include <stdlib.h>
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

static u64 table[16];

static void farewell(void)
{
    printf("table %lx\n", digest(table, 16));
}

static void check(u64 seed)
{
    if (mix(seed, 24000000) % 1000 != 0)
        exit(2);
}

static void fill(void)
{
    for (int i = 0; i < 16; i++)
        table[i] = mix(i, 400000);
}

int main(void)
{
    atexit(farewell);
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        check(1);
        fill();
    }
    return 0;
}
