/* Factorises a matrix of separately allocated rows by Gaussian elimination,
   and prints the logarithm of its determinant. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void eliminate(double **a, int n)
{
    for (int k = 0; k < n - 1; k++) {
#pragma omp parallel for
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
    }
}

int main(int argc, char **argv)
{
    enum { MOST = 1600 };
    static double *a[MOST];
    int n = argc > 1 && strcmp(argv[1], "train") == 0 ? 100 : MOST;
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        a[i] = malloc(n * sizeof **a);
        if (!a[i])
            return 1;
        for (int j = 0; j < n; j++) {
            seed = seed * 1664525U + 1013904223U;
            a[i][j] = (seed >> 8) / 16777216.0 + (i == j ? n : 0);
        }
    }
    eliminate(a, n);
    double logarithm = 0;
    for (int i = 0; i < n; i++) {
        logarithm += log(a[i][i]);
        free(a[i]);
    }
    printf("log det %a\n", logarithm);
    return 0;
}
