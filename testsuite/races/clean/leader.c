/* One thread adds up the parts between two barriers. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4 };
static long parts[THREADS], total;
static pthread_barrier_t gate;

static void *step(void *argument)
{
    intptr_t id = (intptr_t)argument;
    for (int round = 0; round < 3; round++) {
        parts[id] = total + id;
        pthread_barrier_wait(&gate);
        if (id == 0)
            for (int i = 0; i < THREADS; i++)
                total += parts[i];
        pthread_barrier_wait(&gate);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&gate, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, step, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", total);
    return 0;
}
