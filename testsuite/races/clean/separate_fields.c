/* Two threads write different members of one structure, and both read a third. */
#include <pthread.h>
#include <stdio.h>

struct summary {
    int values[16];
    long sum;
    int largest;
};

static void *add(void *argument)
{
    struct summary *s = argument;
    for (int i = 0; i < 16; i++)
        s->sum += s->values[i];
    return NULL;
}

static void *maximise(void *argument)
{
    struct summary *s = argument;
    for (int i = 0; i < 16; i++)
        if (s->values[i] > s->largest)
            s->largest = s->values[i];
    return NULL;
}

int main(void)
{
    struct summary s = {{4, 8, 15, 16, 23, 42}, 0, 0};
    pthread_t a, b;
    pthread_create(&a, NULL, add, &s);
    pthread_create(&b, NULL, maximise, &s);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%ld %d\n", s.sum, s.largest);
    return 0;
}
