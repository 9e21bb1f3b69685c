/* The only thread ends by pthread_exit in the second pair of calls: the process must then exit with status 0,
   flush stdout and run the atexit handler. */
/* flags: -pthread */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static u64 left, right;
static void farewell(void)
{
    printf("at exit: %lx %lx\n", left, right);
}

static u64 advance(u64 x, long rounds, int stop)
{
    x = mix(x, rounds);
    if (stop && x != 0)
        pthread_exit(NULL);
    return x;
}

int main(void)
{
    atexit(farewell);
    for (int pass = 0; pass < 2; pass++) {
        printf("pass %d\n", pass);
#pragma omp parallel
#pragma omp master
        {
#pragma omp task
            left = advance(left + 1, 10000000, pass);
            right = advance(right + 2, 5000000, 0);
        }
    }
    return 1;
}
