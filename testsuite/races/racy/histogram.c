/* Threads read their own slices, but count into one table.
 * race: counts */
#include <pthread.h>
#include <stdio.h>

struct slice {
    const unsigned char *data;
    int length;
    int *counts;
};

static void *tally(void *argument)
{
    struct slice *slice = argument;
    int *counts = slice->counts;
    for (int i = 0; i < slice->length; i++)
        counts[slice->data[i]]++;
    return NULL;
}

int main(void)
{
    static unsigned char data[400];
    int counts[256] = {0};
    struct slice slices[4];
    pthread_t threads[4];
    for (int i = 0; i < 400; i++)
        data[i] = i % 7;
    for (int i = 0; i < 4; i++) {
        slices[i] = (struct slice){data + i * 100, 100, counts};
        pthread_create(&threads[i], NULL, tally, &slices[i]);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", counts[3]);
    return 0;
}
