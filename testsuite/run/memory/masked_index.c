/* A mask that is only known at run time bounds an index, on whichever side of the & it stands.
 * parallel: look_up
 * guard-fails: look_up */
#include "../mix.h"

enum { COUNT = 512 };
static u64 cells[2 * COUNT];

__attribute__((noipa)) static void look_up(u64 *table, u64 size)
{
    u64 mask = size - 1;
    for (int i = 0; i < COUNT; i++)
        table[COUNT + i] = mix(table[mask & mix((u64)i, 100)], 100);
}

__attribute__((no_parallelise)) int main(void)
{
    for (u64 size = COUNT; size <= 2 * COUNT; size *= 2) {
        for (int i = 0; i < 2 * COUNT; i++)
            cells[i] = mix((u64)i, 1);
        look_up(cells, size);
        printf("%lx\n", digest(cells, 2 * COUNT));
    }
    return 0;
}
