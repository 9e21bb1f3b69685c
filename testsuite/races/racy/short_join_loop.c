/* The loop of joins stops one thread short.
 * race: squares */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4 };
static long squares[THREADS];

static void *square(void *argument)
{
    intptr_t id = (intptr_t)argument;
    squares[id] = id * id;
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    long total = 0;
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, square, (void *)i);
    for (int i = 0; i < THREADS - 1; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        total += squares[i];
    printf("%ld\n", total);
    pthread_join(threads[THREADS - 1], NULL);
    return 0;
}
