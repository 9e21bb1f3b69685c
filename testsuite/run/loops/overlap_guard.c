/* Bounds and pointers come from a struct. The second call's rows overlap, and only its guard fails.
 * parallel: scale_rows
 * guard-fails: scale_rows */
#include "../mix.h"

struct grid {
    u64 *cells;
    int rows, width, pitch;
};

void scale_rows(const struct grid *g)
{
    for (int y = 0; y < g->rows; y++)
        for (int x = 0; x < g->width; x++)
            g->cells[y * g->pitch + x] = mix(g->cells[y * g->pitch + x] + y, 200);
}

int main(void)
{
    static u64 cells[2000];
    scale_rows(&(struct grid){cells, 40, 30, 32});
    scale_rows(&(struct grid){cells, 40, 33, 32});
    printf("%lx\n", digest(cells, 2000));
    return 0;
}
