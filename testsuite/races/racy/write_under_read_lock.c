/* Readers keep a statistic while they hold only the read side.
 * race: lookups */
#include <pthread.h>
#include <stdio.h>

static pthread_rwlock_t guard = PTHREAD_RWLOCK_INITIALIZER;
static int table[8] = {3, 1, 4}, lookups;

static void *look_up(void *unused)
{
    pthread_rwlock_rdlock(&guard);
    lookups++;
    printf("%d\n", table[2]);
    pthread_rwlock_unlock(&guard);
    return unused;
}

int main(void)
{
    pthread_t readers[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&readers[i], NULL, look_up, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(readers[i], NULL);
    printf("%d\n", lookups);
    return 0;
}
