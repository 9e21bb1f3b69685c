/* Each thread multiplies its own band of rows, and the parent takes a band too. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, SIDE = 16 };
struct band {
    const double *a, *b;
    double *product;
    int id;
};

static void multiply_row(const double *row, const double *b, double *out)
{
    for (int j = 0; j < SIDE; j++)
        for (int k = 0; k < SIDE; k++)
            out[j] += row[k] * b[k * SIDE + j];
}

static void *multiply(void *argument)
{
    struct band band = *(struct band *)argument;
    for (int i = band.id * SIDE / THREADS; i < (band.id + 1) * SIDE / THREADS; i++)
        multiply_row(band.a + i * SIDE, band.b, band.product + i * SIDE);
    return NULL;
}

int main(void)
{
    double *a = malloc(SIDE * SIDE * sizeof *a), *product = calloc(SIDE * SIDE, sizeof *a);
    struct band bands[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i] = i;
    for (int i = 0; i < THREADS; i++)
        bands[i] = (struct band){a, a, product, i};
    for (int i = 1; i < THREADS; i++)
        pthread_create(&threads[i], NULL, multiply, &bands[i]);
    multiply(&bands[0]);
    for (int i = 1; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%g\n", product[SIDE]);
    return 0;
}
