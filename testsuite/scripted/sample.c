/* One function for each built-in pattern. The scripted tests build this in many ways. */
#include <stdio.h>
typedef unsigned long u64;

enum { COUNT = 200 };

__attribute__((noinline)) static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + 1;
    return x;
}

__attribute__((noinline)) static u64 two_calls(long rounds)
{
    u64 first = mix(1, rounds);
    u64 second = mix(2, rounds);
    return first * 3 + second;
}

__attribute__((noinline)) static void fill(u64 *out, int count, long rounds)
{
    for (int i = 0; i < count; i++)
        out[i] = mix(i, rounds);
}

__attribute__((noinline)) static u64 total(const u64 *in, int count, long rounds)
{
    u64 sum = 0;
    for (int i = 0; i < count; i++)
        sum += mix(in[i], rounds);
    return sum;
}

int main(void)
{
    u64 values[COUNT];
    printf("%lx\n", two_calls(10000000));
    fill(values, COUNT, 100000);
    printf("%lx\n", total(values, COUNT, 100000));
    return 0;
}
