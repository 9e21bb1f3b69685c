/* Separate arguments lead to one total.
 * race: total */
#include <pthread.h>
#include <stdio.h>

struct share {
    long from, to;
    long *total;
};

static void *add_up(void *argument)
{
    struct share *share = argument;
    for (long n = share->from; n < share->to; n++)
        *share->total += n;
    return NULL;
}

int main(void)
{
    long total = 0;
    struct share low = {0, 50, &total}, high = {50, 100, &total};
    pthread_t a, b;
    pthread_create(&a, NULL, add_up, &low);
    pthread_create(&b, NULL, add_up, &high);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%ld\n", total);
    return 0;
}
