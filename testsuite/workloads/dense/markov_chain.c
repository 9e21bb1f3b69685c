/* Squares the transition matrix of a Markov chain a few times, in flat arrays,
   and prints where a walk from the first state is then likely to be. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void square(double *result, const double *m, size_t n)
{
    for (size_t from = 0; from < n; from++) {
        for (size_t to = 0; to < n; to++) {
            double chance = 0;
            for (size_t via = 0; via < n; via++)
                chance += m[from * n + via] * m[via * n + to];
            result[from * n + to] = chance;
        }
    }
}

int main(int argc, char **argv)
{
    size_t n = argc > 1 && strcmp(argv[1], "train") == 0 ? 90 : 700;
    double *m = malloc(2 * n * n * sizeof *m);
    if (!m)
        return 1;
    double *next = m + n * n;
    unsigned seed = 1;
    for (size_t i = 0; i < n * n; i++) {
        seed = seed * 1664525U + 1013904223U;
        m[i] = (seed >> 8) / 8388608.0 / (double)n;
    }
    for (int round = 0; round < 3; round++) {
        square(next, m, n);
        memcpy(m, next, n * n * sizeof *m);
    }
    double total = 0;
    for (size_t i = 0; i < n * n; i++)
        total += m[i];
    printf("stays %a, all %a\n", m[0], total);
    free(m);
    return 0;
}
