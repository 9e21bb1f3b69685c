/* An atomic flag, and atomic counters in three spellings. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int stop;
static atomic_long turns;
static long legacy, builtin;

static void *spin(void *unused)
{
    do {
        turns++;
        __sync_fetch_and_add(&legacy, 1);
        __atomic_add_fetch(&builtin, 1, __ATOMIC_RELAXED);
    } while (!atomic_load(&stop));
    return unused;
}

int main(void)
{
    pthread_t a, b;
    pthread_create(&a, NULL, spin, NULL);
    pthread_create(&b, NULL, spin, NULL);
    atomic_store(&stop, 1);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%d\n", turns == legacy && legacy == builtin);
    return 0;
}
