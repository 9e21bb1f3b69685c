/* j runs two past the row length, so each row also updates the start of the next, before that row's own pass.
 */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

static u64 digest(const u64 *v, int n)
{
    u64 h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + v[i];
    return h;
}

static void sweep(u64 *a, int rows, int n, int width)
{
#pragma omp parallel for
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < width; j++)
            a[i * n + j] = mix(a[i * n + j] + i, 50000);
}

int main(void)
{
    static u64 a[17 * 16];
    sweep(a, 16, 16, 16);
    printf("%lx\n", digest(a, 17 * 16));
    sweep(a, 16, 16, 18);
    printf("%lx\n", digest(a, 17 * 16));
    return 0;
}
