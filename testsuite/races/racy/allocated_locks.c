/* One call allocates both locks. A thread lets go of the one that it shares, and keeps the other.
 * race: total */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t *outer, *inner;
static long total;

__attribute__((noinline)) static void take(pthread_mutex_t *guard)
{
    pthread_mutex_lock(guard);
}

static void *count_early(void *unused)
{
    take(outer);
    total++;
    pthread_mutex_unlock(outer);
    return unused;
}

static void *count_late(void *unused)
{
    take(inner);
    take(outer);
    pthread_mutex_unlock(outer);
    total++;
    pthread_mutex_unlock(inner);
    return unused;
}

int main(int argc, char **argv)
{
    for (int i = 0; i <= argc; i++) {
        inner = outer;
        outer = malloc(sizeof(pthread_mutex_t));
        pthread_mutex_init(outer, NULL);
    }
    pthread_t a, b;
    pthread_create(&a, NULL, count_late, argv);
    usleep(20000);
    pthread_create(&b, NULL, count_early, argv);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%ld\n", total);
    return 0;
}
