/* Lazy initialisation whose first check is outside the lock.
 * race: instance */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int *instance;
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

static int *get_instance(void)
{
    if (!instance) {
        pthread_mutex_lock(&guard);
        if (!instance)
            instance = calloc(1, sizeof *instance);
        pthread_mutex_unlock(&guard);
    }
    return instance;
}

static void *use(void *unused)
{
    printf("%d\n", *get_instance());
    return unused;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, use, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
