/* The two sorts have separate arrays but one comparator, steered by a global that each call sets for itself.
 */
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

enum { N = 150000 };
static u64 flip;

static int compare(const void *p, const void *q)
{
    u64 a = *(const u64 *)p ^ flip, b = *(const u64 *)q ^ flip;
    return (a > b) - (a < b);
}

static void fill_and_sort(u64 *v, int n, u64 direction)
{
    flip = direction;
    for (int i = 0; i < n; i++)
        v[i] = mix(i + direction, 20);
    qsort(v, n, sizeof *v, compare);
}

int main(void)
{
    static u64 up[N], down[N];
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        fill_and_sort(up, N, 0);
        fill_and_sort(down, N, ~0UL);
    }
    printf("%lx %lx\n", digest(up, N), digest(down, N));
    return 0;
}
