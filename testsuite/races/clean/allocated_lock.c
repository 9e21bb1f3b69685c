/* Each round allocates a new lock, which one variable points to. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t *guard_of_total;
static long total;

__attribute__((noinline)) static void take(pthread_mutex_t *guard)
{
    pthread_mutex_lock(guard);
}

static void *count(void *unused)
{
    take(guard_of_total);
    total++;
    pthread_mutex_unlock(guard_of_total);
    return unused;
}

int main(int argc, char **argv)
{
    for (int round = 0; round <= argc; round++) {
        pthread_t a, b;
        guard_of_total = malloc(sizeof(pthread_mutex_t));
        pthread_mutex_init(guard_of_total, NULL);
        pthread_create(&a, NULL, count, argv);
        pthread_create(&b, NULL, count, argv);
        pthread_join(a, NULL);
        pthread_join(b, NULL);
        free(guard_of_total);
    }
    printf("%ld\n", total);
    return 0;
}
