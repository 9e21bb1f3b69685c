/* Each side takes a lock through a helper, but not the same one.
 * race: balance */
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t paying = PTHREAD_MUTEX_INITIALIZER, earning = PTHREAD_MUTEX_INITIALIZER;
static long balance;

static void adjust(pthread_mutex_t *guard, long amount)
{
    pthread_mutex_lock(guard);
    balance += amount;
    pthread_mutex_unlock(guard);
}

static void *pay(void *unused)
{
    adjust(&paying, -5);
    return unused;
}

static void *earn(void *unused)
{
    adjust(&earning, 7);
    return unused;
}

int main(void)
{
    pthread_t a, b;
    pthread_create(&a, NULL, pay, NULL);
    pthread_create(&b, NULL, earn, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%ld\n", balance);
    return 0;
}
