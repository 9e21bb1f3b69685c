/* Counters of every type and direction, and pointers that step.
 * parallel: narrow downwards by_pointer by_stride inclusive */
#include "../mix.h"

static u64 cells[300];

__attribute__((noinline)) static void narrow(u64 *to, unsigned char count)
{
    for (unsigned char i = 0; i < count; i++)
        to[i] = mix(to[i] + i, 500);
}

__attribute__((noinline)) static void downwards(u64 *to, u64 count)
{
    while (count--)
        to[count] = mix(to[count] + count, 500);
}

__attribute__((noinline)) static void by_pointer(u64 *to, const u64 *end)
{
    for (; to != end; to += 3)
        *to = mix(*to + 1, 500);
}

__attribute__((noinline)) static void by_stride(u64 *to, int count, int stride)
{
    for (int i = 0; i < count; i += stride)
        to[i] = mix(to[i] + 2, 500);
}

__attribute__((noinline)) static void inclusive(u64 *to, short low, short high)
{
    for (short i = high; i >= low; i -= 2)
        to[i] = mix(to[i] + 3, 500);
}

int main(void)
{
    narrow(cells, 255);
    downwards(cells, 300);
    by_pointer(cells, cells + 300);
    by_stride(cells, 300, 7);
    inclusive(cells, 5, 298);
    printf("%lx\n", digest(cells, 300));
    return 0;
}
