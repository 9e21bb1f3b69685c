/* Variables outside the loop that a callee fills through a pointer. The second keeps an older value at times.
 * parallel: always_filled */
#include "../mix.h"

static u64 results[100];

__attribute__((noinline)) static void split(u64 seed, u64 *low, u64 *high)
{
    u64 whole = mix(seed, 2000);
    *low = whole & 0xffff;
    *high = whole >> 48;
}

__attribute__((noinline)) static void split_if_odd(u64 seed, u64 *low)
{
    u64 whole = mix(seed, 2000);
    if (whole & 2)
        *low = whole & 0xffff;
}

__attribute__((noinline)) static void always_filled(void)
{
    u64 low, high;
    for (int i = 0; i < 100; i++) {
        split(i, &low, &high);
        results[i] += mix(low + high, 500);
    }
}

__attribute__((noinline)) static void sometimes_filled(void)
{
    u64 low = 0;
    for (int i = 0; i < 100; i++) {
        split_if_odd(i, &low);
        results[i] += mix(low, 500);
    }
}

int main(void)
{
    always_filled();
    sometimes_filled();
    printf("%lx\n", digest(results, 100));
    return 0;
}
