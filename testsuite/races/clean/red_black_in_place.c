/* Red-black relaxation in one grid, where only the parity of the indices keeps the threads apart. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4, ROWS = 4, SIDE = THREADS * ROWS + 2 };
static double grid[SIDE][SIDE] = {{0, 100, 100, 100}};
static pthread_barrier_t swept;

static void *relax(void *argument)
{
    int first = 1 + (int)(intptr_t)argument * ROWS;
    for (int colour = 0; colour < 6; colour++) {
        for (int i = first; i < first + ROWS; i++)
            for (int j = 1 + (i + colour) % 2; j < SIDE - 1; j += 2)
                grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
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
    printf("%g\n", grid[2][2]);
    return 0;
}
