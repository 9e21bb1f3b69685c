/* Every thread is given the address of the loop's counter.
 * race: i */
#include <pthread.h>
#include <stdio.h>

static void *greet(void *number)
{
    printf("thread %d\n", *(int *)number);
    return NULL;
}

int main(void)
{
    pthread_t threads[4];
    int i;
    for (i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, greet, &i);
    for (int k = 0; k < 4; k++)
        pthread_join(threads[k], NULL);
    return 0;
}
