/* Both stages would fail; only the first one's message and status may be seen, though the second fails
 * sooner. */
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ (x >> 29)) * 0x9e3779b97f4a7c15UL + 1;
    return x;
}

static u64 stage(int number, long rounds)
{
    u64 x = mix(number, rounds);
    if (x % 1000 != 0) {
        fprintf(stderr, "stage %d failed: %lx\n", number, x);
        exit(10 + number);
    }
    return x;
}

int main(void)
{
    u64 a, b;
    puts("starting");
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        a = stage(1, 24000000);
        b = stage(2, 4000000);
    }
    printf("%lx %lx\n", a, b);
    return 0;
}
