/* A constructor starts a thread on the object that it returns.
 * race: beats */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct monitor {
    pthread_t thread;
    int beats;
};

static void *beat(void *argument)
{
    struct monitor *monitor = argument;
    monitor->beats++;
    return NULL;
}

__attribute__((noinline)) static struct monitor *monitor_new(void)
{
    struct monitor *monitor = calloc(1, sizeof *monitor);
    pthread_create(&monitor->thread, NULL, beat, monitor);
    return monitor;
}

int main(void)
{
    struct monitor *monitor = monitor_new();
    printf("%d\n", monitor->beats);
    pthread_join(monitor->thread, NULL);
    free(monitor);
    return 0;
}
