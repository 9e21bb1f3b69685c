/* Red-black relaxation with no barrier between the colours.
 * race: red */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4, CELLS = 8, SWEEPS = 3 };
static double red[THREADS * CELLS + 2], black[THREADS * CELLS + 2] = {100};
static pthread_barrier_t swept;

static void *relax(void *argument)
{
    int first = 1 + (int)(intptr_t)argument * CELLS;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int i = first; i < first + CELLS; i++)
            red[i] = (black[i - 1] + black[i]) / 2;
        for (int i = first; i < first + CELLS; i++)
            black[i] = (red[i] + red[i + 1]) / 2;
        pthread_barrier_wait(&swept);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&swept, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, relax, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%g\n", red[2]);
    return 0;
}
