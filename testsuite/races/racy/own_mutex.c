/* Each thread locks a mutex on its own stack.
 * race: buckets */
#include <pthread.h>
#include <stdio.h>

static int buckets[4];

static void *count(void *unused)
{
    pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
    for (int i = 0; i < 40; i++) {
        pthread_mutex_lock(&guard);
        buckets[i % 4]++;
        pthread_mutex_unlock(&guard);
    }
    return unused;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", buckets[1]);
    return 0;
}
