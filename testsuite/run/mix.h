/* Work that no compiler can shorten, and a digest to print. */
#include <stdio.h>

typedef unsigned long u64;

static inline u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + 1;
    return x;
}

static inline u64 digest(const u64 *cells, long count)
{
    u64 sum = 0;
    for (long i = 0; i < count; i++)
        sum = sum * 31 + cells[i];
    return sum;
}
