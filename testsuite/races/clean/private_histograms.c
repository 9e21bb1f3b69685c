/* Each thread counts into a table that it allocates and returns. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned char data[400];

static void *tally(void *argument)
{
    const unsigned char *slice = argument;
    int *counts = calloc(256, sizeof *counts);
    for (int i = 0; i < 100; i++)
        counts[slice[i]]++;
    return counts;
}

int main(void)
{
    pthread_t threads[4];
    int threes = 0;
    for (int i = 0; i < 400; i++)
        data[i] = i % 7;
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, tally, data + i * 100);
    for (int i = 0; i < 4; i++) {
        void *counts;
        pthread_join(threads[i], &counts);
        threes += ((int *)counts)[3];
        free(counts);
    }
    printf("%d\n", threes);
    return 0;
}
