/* Nothing says which object an indirect read is in. In the second call it reads what the loop writes.
 * parallel: gather */
#include "../mix.h"

void gather(u64 *to, const u64 *from, const int *where, int count)
{
    for (int i = 0; i < count; i++) {
        u64 sum = 0;
        for (int k = 0; k < 4; k++)
            sum += from[where[4 * i + k]];
        to[i] = mix(sum, 1000);
    }
}

int main(void)
{
    static u64 cells[400];
    static int where[800];
    for (int i = 0; i < 800; i++)
        cells[i / 2] = where[i] = i * 7 % 200;
    gather(cells + 200, cells, where, 200);
    gather(cells + 150, cells, where, 200);
    printf("%lx\n", digest(cells, 400));
    return 0;
}
