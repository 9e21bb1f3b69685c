/* A loop of starts and a loop of joins, each in a helper, with a count known only at run time. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static long *squares;
static pthread_t *threads;

static void *square(void *argument)
{
    intptr_t id = (intptr_t)argument;
    squares[id] = id * id;
    return NULL;
}

static void start_all(int count)
{
    for (intptr_t i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, square, (void *)i);
}

static void join_all(int count)
{
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 4;
    long total = 0;
    squares = calloc(count, sizeof *squares);
    threads = calloc(count, sizeof *threads);
    start_all(count);
    join_all(count);
    for (int i = 0; i < count; i++)
        total += squares[i];
    printf("%ld\n", total);
    return 0;
}
