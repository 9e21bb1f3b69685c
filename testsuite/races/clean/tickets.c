/* Workers draw indices from a counter, and fill those elements with no lock. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { ITEMS = 64 };
static int next_item;
static atomic_int next_cube;
static long squares[ITEMS], cubes[ITEMS];
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

static int draw(void)
{
    pthread_mutex_lock(&guard);
    int item = next_item < ITEMS ? next_item++ : -1;
    pthread_mutex_unlock(&guard);
    return item;
}

static void *work(void *unused)
{
    for (int i = draw(); i >= 0; i = draw())
        squares[i] = (long)i * i;
    for (int i; (i = atomic_fetch_add(&next_cube, 1)) < ITEMS;)
        cubes[i] = (long)i * i * i;
    return unused;
}

int main(void)
{
    pthread_t workers[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(workers[i], NULL);
    printf("%ld %ld\n", squares[9], cubes[9]);
    return 0;
}
