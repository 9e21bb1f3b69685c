/* Computes escape times for a view of the Mandelbrot set, row by row.
   Nearly all of the set lies in the lower half of the view. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct view {
    double left, right, top, bottom;
    int width, height, max_iter;
};

static int escape_time(double cr, double ci, int max_iter)
{
    double zr = 0, zi = 0;
    int n = 0;
    while (n < max_iter && zr * zr + zi * zi <= 4.0) {
        double t = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = t;
        n++;
    }
    return n;
}

static void compute_row(const struct view *v, int y, int *row)
{
    double ci = v->top + (v->bottom - v->top) * y / v->height;
    for (int x = 0; x < v->width; x++) {
        double cr = v->left + (v->right - v->left) * x / v->width;
        row[x] = escape_time(cr, ci, v->max_iter);
    }
}

int main(int argc, char **argv)
{
    struct view v = {-2.0, 0.6, 1.3, -0.1, 1300, 700, 1500};
    if (argc > 1 && strcmp(argv[1], "train") == 0)
        v = (struct view){-1.8, 0.5, 1.2, 0.0, 560, 300, 750};

    int *counts = malloc((size_t)v.width * v.height * sizeof *counts);
    if (!counts) {
        perror("malloc");
        exit(1);
    }

#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < v.height; y++)
        compute_row(&v, y, counts + (size_t)y * v.width);

    unsigned long checksum = 0;
    long inside = 0, iterations = 0;
    for (int i = 0; i < v.width * v.height; i++) {
        checksum = checksum * 8191 + counts[i];
        iterations += counts[i];
        if (counts[i] == v.max_iter)
            inside++;
    }
    for (int y = 0; y < v.height; y += v.height / 20) {
        for (int x = 0; x < v.width; x += v.width / 70)
            putchar(counts[y * v.width + x] == v.max_iter ? '#' : '.');
        putchar('\n');
    }
    printf("%ld points inside, %ld iterations, checksum %016lx\n", inside, iterations, checksum);
    free(counts);
    return 0;
}
