/* Iteration 13 fails its assertion: exactly the 13 earlier lines are printed, then the process dies of
 * SIGABRT. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

static u64 weigh(int i, int limit)
{
    assert(i != limit);
    return mix(i, 2000000);
}

int main(int argc, char **argv)
{
    program_invocation_short_name = "weigh"; /* the message must not depend on the binary's name */
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 24; i++) {
        u64 x = weigh(i, 12 + argc);
#pragma omp ordered
        {
            printf("%d %lx\n", i, x);
            fflush(stdout);
        }
    }
    return 0;
}
