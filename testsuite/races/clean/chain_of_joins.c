/* Each manager joins a helper that works on the manager's own stack. */
#include <pthread.h>
#include <stdio.h>

static int settings, totals[2];

static void *help(void *sum)
{
    *(int *)sum += settings;
    return NULL;
}

static void *manage(void *total)
{
    int sum = 1;
    pthread_t helper;
    pthread_create(&helper, NULL, help, &sum);
    pthread_join(helper, NULL);
    *(int *)total = sum;
    return NULL;
}

int main(void)
{
    pthread_t managers[2];
    settings = 4;
    for (int i = 0; i < 2; i++)
        pthread_create(&managers[i], NULL, manage, &totals[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(managers[i], NULL);
    settings = 0;
    printf("%d\n", totals[0] + totals[1]);
    return 0;
}
