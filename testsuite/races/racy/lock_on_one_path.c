/* The lock is skipped on one path.
 * race: events */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static int events;

static void record(int urgent)
{
    if (!urgent)
        pthread_mutex_lock(&guard);
    events++;
    if (!urgent)
        pthread_mutex_unlock(&guard);
}

static void *report(void *argument)
{
    record((intptr_t)argument % 2 == 0);
    return NULL;
}

int main(void)
{
    pthread_t threads[4];
    for (intptr_t i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, report, (void *)i);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", events);
    return 0;
}
