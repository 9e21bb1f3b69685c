/* Multiplies two dense matrices stored row by row in flat arrays and
   prints the trace, the norm and a checksum of the product. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double *new_matrix(int n)
{
    double *m = malloc((size_t)n * n * sizeof *m);
    if (!m) {
        perror("malloc");
        exit(1);
    }
    return m;
}

static void fill(double *m, int n, unsigned seed)
{
    for (int i = 0; i < n * n; i++) {
        seed = seed * 1664525u + 1013904223u;
        m[i] = (seed >> 8) / 16777213.0 - 0.5;
    }
}

static void matmul(double *c, const double *a, const double *b, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
}

static void report(const double *m, int n)
{
    double trace = 0, squares = 0;
    unsigned long checksum = 0;
    for (int i = 0; i < n; i++)
        trace += m[i * n + i];
    for (int i = 0; i < n * n; i++) {
        uint64_t bits;
        memcpy(&bits, &m[i], sizeof bits);
        checksum = checksum * 1000003 + bits;
        squares += m[i] * m[i];
    }
    printf("%d x %d: trace %.17g, norm %.17g\n", n, n, trace, sqrt(squares));
    printf("checksum %016lx\n", checksum);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 470 : 1000;
    double *a = new_matrix(n), *b = new_matrix(n), *c = new_matrix(n);

    fill(a, n, train ? 1 : 101);
    fill(b, n, train ? 2 : 202);
    matmul(c, a, b, n);
    report(c, n);

    free(a);
    free(b);
    free(c);
    return 0;
}
