/* Joining a thread does not join the thread that it left running.
 * race: status */
#include <pthread.h>
#include <stdio.h>

static int status;
static pthread_t helper;

static void *help(void *unused)
{
    status = 1;
    return unused;
}

static void *manage(void *unused)
{
    pthread_create(&helper, NULL, help, NULL);
    return unused;
}

int main(void)
{
    pthread_t manager;
    pthread_create(&manager, NULL, manage, NULL);
    pthread_join(manager, NULL);
    printf("%d\n", status);
    pthread_join(helper, NULL);
    return 0;
}
