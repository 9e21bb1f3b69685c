/* A counter is raised atomically, but read plainly.
 * race: progress */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static long progress;

static void *work(void *unused)
{
    for (int i = 0; i < 100; i++)
        __atomic_fetch_add(&progress, 1, __ATOMIC_RELAXED);
    return unused;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    usleep(20000);
    printf("%ld\n", progress);
    pthread_join(worker, NULL);
    return 0;
}
