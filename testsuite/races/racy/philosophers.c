/* Dining philosophers count all meals under their own forks, which those opposite do not share.
 * race: meals */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { SEATS = 4 };
static pthread_mutex_t forks[SEATS];
static int meals;

static void *dine(void *argument)
{
    intptr_t seat = (intptr_t)argument, next = (seat + 1) % SEATS;
    pthread_mutex_t *first = &forks[seat < next ? seat : next], *second = &forks[seat < next ? next : seat];
    usleep(seat % 2 * 200000); /* a neighbour's meal in between would order the two */
    pthread_mutex_lock(first);
    pthread_mutex_lock(second);
    meals++;
    pthread_mutex_unlock(second);
    pthread_mutex_unlock(first);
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
    printf("%d\n", meals);
    return 0;
}
