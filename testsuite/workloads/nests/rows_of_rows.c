/* Blurs a height map several times with a Gaussian kernel. Matrices are
   arrays of separately allocated rows. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double **alloc_matrix(int rows, int cols)
{
    double **m = malloc(rows * sizeof *m);
    if (!m) {
        perror("malloc");
        exit(1);
    }
    for (int i = 0; i < rows; i++) {
        m[i] = calloc(cols, sizeof **m);
        if (!m[i]) {
            perror("calloc");
            exit(1);
        }
    }
    return m;
}

static void free_matrix(double **m, int rows)
{
    for (int i = 0; i < rows; i++)
        free(m[i]);
    free(m);
}

static double **gaussian(int radius)
{
    int size = 2 * radius + 1;
    double **k = alloc_matrix(size, size), total = 0;
    for (int i = -radius; i <= radius; i++)
        for (int j = -radius; j <= radius; j++)
            total += k[i + radius][j + radius] = exp(-2.0 * (i * i + j * j) / (radius * radius));
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            k[i][j] /= total;
    return k;
}

static void convolve(double **out, double **in, int rows, int cols, double **kernel, int radius)
{
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            double sum = 0;
            for (int di = -radius; di <= radius; di++) {
                for (int dj = -radius; dj <= radius; dj++) {
                    int y = i + di, x = j + dj;
                    if (y >= 0 && y < rows && x >= 0 && x < cols)
                        sum += in[y][x] * kernel[di + radius][dj + radius];
                }
            }
            out[i][j] = sum;
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int rows = train ? 300 : 600, cols = train ? 400 : 800;
    int radius = train ? 6 : 7, passes = train ? 4 : 9;
    unsigned seed = train ? 9 : 8848;

    double **map = alloc_matrix(rows, cols), **work = alloc_matrix(rows, cols);
    double **kernel = gaussian(radius);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            seed = seed * 1664525u + 1013904223u;
            map[i][j] = (i / 50 + j / 70) % 4 * 200 + (seed >> 24);
        }
    }

    for (int p = 0; p < passes; p++) {
        convolve(work, map, rows, cols, kernel, radius);
        double **tmp = map;
        map = work;
        work = tmp;
    }

    unsigned long checksum = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) {
            uint64_t bits;
            memcpy(&bits, &map[i][j], sizeof bits);
            checksum = checksum * 1000003 + bits;
        }
    }
    printf("%d x %d, %d passes, centre %.17g\n", rows, cols, passes, map[rows / 2][cols / 2]);
    printf("checksum %016lx\n", checksum);
    free_matrix(kernel, 2 * radius + 1);
    free_matrix(work, rows);
    free_matrix(map, rows);
    return 0;
}
