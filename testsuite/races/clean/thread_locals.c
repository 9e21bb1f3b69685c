/* Thread-locals and locals, used through pointers. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

static _Thread_local unsigned seed;

__attribute__((noinline)) static void fill(unsigned *state, unsigned *numbers)
{
    for (int i = 0; i < 8; i++)
        numbers[i] = *state = *state * 1664525U + 1013904223U;
}

static void *draw(void *argument)
{
    unsigned numbers[8];
    seed = (unsigned)(uintptr_t)argument;
    fill(&seed, numbers);
    printf("%u\n", numbers[7]);
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    for (uintptr_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, draw, (void *)i);
    seed = 9;
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%u\n", seed);
    return 0;
}
