/* Finds the cheapest route of at most four legs between all towns, with global
   tables and a global count, and prints the sum of their prices. */
#include <stdio.h>
#include <string.h>

enum { MOST = 800 };

int towns;
float fare[MOST][MOST], best[MOST][MOST];

static void join_legs(void)
{
    for (int i = 0; i < towns; i++) {
        for (int j = 0; j < towns; j++) {
            best[i][j] = fare[i][j];
            for (int k = 0; k < towns; k++) {
                float through = fare[i][k] + fare[k][j];
                best[i][j] = through < best[i][j] ? through : best[i][j];
            }
        }
    }
}

int main(int argc, char **argv)
{
    towns = argc > 1 && strcmp(argv[1], "train") == 0 ? 90 : MOST;
    unsigned seed = 1;
    for (int i = 0; i < towns * towns; i++) {
        seed = seed * 1664525U + 1013904223U;
        fare[i / towns][i % towns] = (float)(seed >> 12) / 1024;
    }
    for (int round = 0; round < 2; round++) {
        join_legs();
        memcpy(fare, best, sizeof fare);
    }
    double total = 0;
    for (int i = 0; i < towns * towns; i++)
        total += best[i / towns][i % towns];
    printf("total %a\n", total);
    return 0;
}
