/* Lazy initialisation with pthread_once. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int *table;
static pthread_once_t made = PTHREAD_ONCE_INIT;

static void make_table(void)
{
    table = malloc(8 * sizeof *table);
    for (int i = 0; i < 8; i++)
        table[i] = i * i;
}

static void *use(void *unused)
{
    pthread_once(&made, make_table);
    printf("%d\n", table[5]);
    return unused;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, use, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
