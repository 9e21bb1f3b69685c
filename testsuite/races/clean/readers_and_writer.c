/* Readers hold the read side, and the writer the write side. */
#include <pthread.h>
#include <stdio.h>

static pthread_rwlock_t guard = PTHREAD_RWLOCK_INITIALIZER;
static int table[8];

static void *look_up(void *unused)
{
    pthread_rwlock_rdlock(&guard);
    printf("%d\n", table[2]);
    pthread_rwlock_unlock(&guard);
    return unused;
}

int main(void)
{
    pthread_t readers[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&readers[i], NULL, look_up, NULL);
    pthread_rwlock_wrlock(&guard);
    for (int i = 0; i < 8; i++)
        table[i] = i;
    pthread_rwlock_unlock(&guard);
    for (int i = 0; i < 3; i++)
        pthread_join(readers[i], NULL);
    return 0;
}
