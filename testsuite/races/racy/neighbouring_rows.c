/* Smoothing in place reads the edge row of the next thread's band.
 * race: rows */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 3, BAND = 4, WIDTH = 8 };
struct band {
    double **rows;
    int first, end;
};

static void *smooth(void *argument)
{
    const struct band *band = argument;
    double **rows = band->rows;
    for (int i = band->first; i < band->end; i++)
        for (int j = 0; j < WIDTH; j++)
            rows[i][j] = (rows[i][j] + rows[i + 1][j] + 1) / 2;
    return NULL;
}

int main(void)
{
    double *rows[THREADS * BAND + 1];
    struct band bands[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i <= THREADS * BAND; i++)
        rows[i] = calloc(WIDTH, sizeof(double));
    for (int i = 0; i < THREADS; i++) {
        bands[i] = (struct band){rows, i * BAND, (i + 1) * BAND};
        pthread_create(&threads[i], NULL, smooth, &bands[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%g\n", rows[1][1]);
    return 0;
}
