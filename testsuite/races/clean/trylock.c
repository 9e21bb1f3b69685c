/* Counters that are changed only when a trylock succeeds, or inside a semaphore. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static sem_t turn;
static int lucky, patient;

static void *attempt(void *unused)
{
    if (pthread_mutex_trylock(&guard) == 0) {
        lucky++;
        pthread_mutex_unlock(&guard);
    }
    sem_wait(&turn);
    patient++;
    sem_post(&turn);
    return unused;
}

int main(void)
{
    pthread_t threads[4];
    sem_init(&turn, 0, 1);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, attempt, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%d %d\n", lucky, patient);
    return 0;
}
