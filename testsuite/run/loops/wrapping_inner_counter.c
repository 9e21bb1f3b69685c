/* An inner counter runs to its limit the long way round, so it takes values on both sides of its start.
 * parallel: rising falling
 * guard-fails: rising falling */
#include "../mix.h"

#include <stdint.h>

enum { PASSES = 8 };
static u64 cells[256];

#define SWEEP(step)                                                                                          \
    for (int pass = 0; pass < PASSES; pass++)                                                                \
        for (uint8_t i = first; i != end; step) {                                                            \
            u64 v = mix(i, 200);                                                                             \
            if (v % 9973 == 0)                                                                               \
                return;                                                                                      \
            *total += v;                                                                                     \
            out[i] = v + 1;                                                                                  \
        }

__attribute__((noipa)) static void rising(u64 *out, u64 *total, uint8_t first, uint8_t end)
{
    SWEEP(i++)
}

__attribute__((noipa)) static void falling(u64 *out, u64 *total, uint8_t first, uint8_t end)
{
    SWEEP(i--)
}

__attribute__((no_parallelise)) int main(void)
{
    rising(cells, &cells[3], 100, 200);
    falling(cells, &cells[250], 200, 100);
    printf("%lx\n", digest(cells, 256));
    rising(cells, &cells[3], 230, 20);
    falling(cells, &cells[250], 20, 230);
    printf("%lx\n", digest(cells, 256));
    return 0;
}
