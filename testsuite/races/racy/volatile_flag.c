/* A volatile flag is not an atomic one.
 * race: stop */
#include <pthread.h>
#include <unistd.h>

static volatile int stop;

static void *spin(void *unused)
{
    while (!stop)
        usleep(100);
    return unused;
}

int main(void)
{
    pthread_t spinner;
    pthread_create(&spinner, NULL, spin, NULL);
    usleep(1000);
    stop = 1;
    pthread_join(spinner, NULL);
    return 0;
}
