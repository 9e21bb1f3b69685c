/* A detached thread reaches a counter through a table of functions.
 * race: ticks */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int ticks;

static void tick(void)
{
    ticks++;
}

static void tock(void)
{
    puts("tock");
}

static void (*const handlers[])(void) = {tick, tock};

static void *run_clock(void *unused)
{
    for (int i = 0; i < 4; i++)
        handlers[i % 2]();
    return unused;
}

int main(void)
{
    pthread_t timer;
    pthread_create(&timer, NULL, run_clock, NULL);
    pthread_detach(timer);
    usleep(50000);
    printf("%d\n", ticks);
    return 0;
}
