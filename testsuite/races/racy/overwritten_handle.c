/* Every start overwrites one handle, so only the last thread is joined.
 * race: done */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int done[3];

static void *finish(void *flag)
{
    *(int *)flag = 1;
    return NULL;
}

int main(void)
{
    pthread_t worker;
    for (int i = 0; i < 3; i++)
        pthread_create(&worker, NULL, finish, &done[i]);
    pthread_join(worker, NULL);
    printf("%d\n", done[0]);
    usleep(50000);
    return 0;
}
