/* Dining philosophers count their own meals, and the uses of each fork under that fork. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { SEATS = 5 };
static pthread_mutex_t forks[SEATS];
static int meals[SEATS], uses[SEATS];

static void *dine(void *argument)
{
    intptr_t seat = (intptr_t)argument, next = (seat + 1) % SEATS;
    intptr_t first = seat < next ? seat : next, second = seat < next ? next : seat;
    for (int course = 0; course < 20; course++) {
        pthread_mutex_lock(&forks[first]);
        pthread_mutex_lock(&forks[second]);
        uses[second]++;
        pthread_mutex_unlock(&forks[second]);
        uses[first]++;
        pthread_mutex_unlock(&forks[first]);
        meals[seat]++;
    }
    return NULL;
}

int main(void)
{
    pthread_t diners[SEATS];
    for (int i = 0; i < SEATS; i++)
        pthread_mutex_init(&forks[i], NULL);
    for (intptr_t i = 0; i < SEATS; i++)
        pthread_create(&diners[i], NULL, dine, (void *)i);
    for (int i = 0; i < SEATS; i++)
        pthread_join(diners[i], NULL);
    for (int i = 0; i < SEATS; i++)
        printf("%d %d\n", meals[i], uses[i]);
    return 0;
}
