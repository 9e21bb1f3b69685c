/* The first inner loop has one instance, whose tile must still be skipped when the outer loop does not run.
 * parallel: sweep */
#include "../mix.h"

enum { SIDE = 48 };
static u64 cells[SIDE][SIDE], other[SIDE][SIDE];

__attribute__((noipa)) static void sweep(u64 size, u64 width, u64 **a, u64 **b)
{
    for (u64 i = 2; i + 1 <= width; i++) {
        for (u64 j = i + 1; j + 1 <= 4; j += 2) {
            a[i][40 - i] = 3 * a[i][40 - i] + b[i][size] + 1;
            a[i][j] = 3 * a[i][j] + j;
        }
        for (u64 j = i; j + 1 <= size; j++) {
            a[j][i] = j + b[j][1];
            for (u64 k = j + 1; k < size; k++)
                a[k][k] = 3 * a[k][k] + b[j][k] + 1;
        }
    }
}

__attribute__((no_parallelise)) int main(void)
{
    u64 *a[SIDE], *b[SIDE];
    for (int i = 0; i < SIDE; i++) {
        a[i] = cells[i];
        b[i] = other[i];
    }
    for (u64 width = 1; width < 7; width++) {
        sweep(30, width, a, b);
        printf("%lx\n", digest(*cells, SIDE * SIDE));
    }
    return 0;
}
