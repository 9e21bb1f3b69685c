/* Nothing bounds a heap's indices. Each row keeps to its own part in the first call and strays in the second.
 * Two whole heaps are built at once, although the first may exit.
 * parallel: heap_rows two_heaps */
#include "../mix.h"

#include <stdlib.h>

static void build_heap(u64 *cells, long count)
{
    if (count < 1)
        exit(4);
    for (long added = 1; added < count; added++) {
        for (long child = added; cells[(child - 1) / 2] < cells[child]; child = (child - 1) / 2) {
            u64 parent = cells[(child - 1) / 2];
            cells[(child - 1) / 2] = cells[child];
            cells[child] = parent;
        }
    }
}

__attribute__((noinline)) void heap_rows(u64 *cells, int rows, long pitch, long width)
{
    for (int row = 0; row < rows; row++)
        build_heap(cells + row * pitch, width);
}

__attribute__((noinline)) void two_heaps(u64 *restrict first, u64 *restrict second, long count)
{
    build_heap(first, count);
    build_heap(second, count);
}

__attribute__((no_parallelise)) int main(void)
{
    static u64 cells[4100];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 4100; i++)
            cells[i] = mix(i + round, 2);
        if (round < 2)
            heap_rows(cells, 40, 100, round ? 130 : 100);
        else
            two_heaps(cells, cells + 2000, 2000);
        printf("%lx\n", digest(cells, 4100));
    }
    return 0;
}
