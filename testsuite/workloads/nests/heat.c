/* Simulates heat spreading through a small plate with fixed edge
   temperatures, using an explicit five-point stencil. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void init_plate(double *t, int rows, int cols, unsigned seed)
{
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            seed = seed * 22695477u + 1;
            t[i * cols + j] = 15 + (seed >> 16) % 1000 / 100.0;
        }
        t[i * cols] = 100;
    }
    for (int j = cols / 3; j < 2 * cols / 3; j++)
        t[j] = 250;
}

static void step(double *next, const double *cur, int rows, int cols, double alpha)
{
    for (int i = 1; i < rows - 1; i++) {
        for (int j = 1; j < cols - 1; j++) {
            double here = cur[i * cols + j];
            double around = cur[(i - 1) * cols + j] + cur[(i + 1) * cols + j] + cur[i * cols + j - 1] +
                            cur[i * cols + j + 1];
            next[i * cols + j] = here + alpha * (around - 4 * here);
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int rows = train ? 150 : 220, cols = train ? 180 : 250;
    int steps = train ? 3000 : 15000;
    double alpha = train ? 0.15 : 0.2;
    size_t cells = (size_t)rows * cols;
    assert(alpha <= 0.25);

    double *cur = malloc(cells * sizeof *cur);
    double *next = malloc(cells * sizeof *next);
    if (!cur || !next) {
        perror("malloc");
        exit(1);
    }
    init_plate(cur, rows, cols, train ? 7 : 1822);
    memcpy(next, cur, cells * sizeof *cur);

    for (int t = 1; t <= steps; t++) {
        step(next, cur, rows, cols, alpha);
        double *tmp = cur;
        cur = next;
        next = tmp;
        if (t % 1000 == 0)
            printf("step %5d: centre %.12f\n", t, cur[rows / 2 * cols + cols / 2]);
    }

    double total = 0;
    unsigned long checksum = 0;
    for (size_t i = 0; i < cells; i++) {
        uint64_t bits;
        memcpy(&bits, &cur[i], sizeof bits);
        checksum = checksum * 1000003 + bits;
        total += cur[i];
    }
    printf("mean %.17g, checksum %016lx\n", total / cells, checksum);
    free(cur);
    free(next);
    return 0;
}
