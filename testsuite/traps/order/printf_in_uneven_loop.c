/* Lines must appear in iteration order, although early iterations are the slow ones and some print nothing.
 */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

static void report(int i)
{
    if (i % 4 == 0)
        printf("group %d:", i / 4);
    u64 x = mix(i, (24 - i) * 90000L);
    if (x % 3 != 0)
        printf(" %lx", x);
    if (i % 4 == 3)
        putchar('\n');
}

int main(void)
{
    puts("begin");
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 24; i++)
        report(i);
    puts("end");
    return 0;
}
