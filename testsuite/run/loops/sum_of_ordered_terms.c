/* The sum's terms come from memory that stays in order, so a task must not read the sum for the tail.
 * parallel: tally */
#include "../mix.h"

static u64 total = 5;

__attribute__((noipa)) static void tally(u64 *cells, long count)
{
    for (long i = 0; i < count; i++) {
        u64 value = mix(i, 2000);
        total = total - (cells[i / 2 * 4 + value % 4] ^ value);
        cells[i / 2 * 4 + 2] ^= value;
    }
}

int main(void)
{
    static u64 cells[400];
    tally(cells, 200);
    printf("%lx %lx\n", total, digest(cells, 400));
    return 0;
}
