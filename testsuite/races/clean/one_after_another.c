/* One handle serves for three threads, each joined before the next starts. */
#include <pthread.h>
#include <stdio.h>

static int total = 1;

static void *twice(void *unused)
{
    total *= 2;
    return unused;
}

static void *more(void *unused)
{
    total += 3;
    return unused;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, twice, NULL);
    pthread_join(worker, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_create(&worker, NULL, more, NULL);
        pthread_join(worker, NULL);
        total--;
    }
    printf("%d\n", total);
    return 0;
}
