/* A time-step loop whose state is two heap arrays that trade places, and a struct that a callee changes. */
#include <stdio.h>
#include <stdlib.h>

static struct {
    double time;
    const char *label;
    long steps;
} clock_;

static void advance(const double *now, double *next, int cells)
{
    next[0] = (double)(clock_.steps++ % 17);
    for (int i = 1; i < cells - 1; i++)
        next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3;
    clock_.time += 0.1;
}

static void simulate(double *now, double *next, int cells)
{
    for (int step = 0; step < 2000; step++) {
        advance(now, next, cells);
        double *old = now;
        now = next;
        next = old;
        printf("%s %a %a\n", clock_.label, clock_.time, now[20]);
    }
}

int main(void)
{
    enum { CELLS = 2000 };
    double *both = calloc(CELLS, 2 * sizeof *both);
    clock_.label = "time";
    simulate(both, both + CELLS, CELLS);
    free(both);
    return 0;
}
