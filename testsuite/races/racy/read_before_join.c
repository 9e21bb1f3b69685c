/* The parent reads a result before it joins the thread that writes it.
 * race: result */
#include <pthread.h>
#include <stdio.h>

static int result;

static void *compute(void *unused)
{
    result = 42;
    return unused;
}

int main(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, compute, NULL);
    printf("%d\n", result);
    pthread_join(worker, NULL);
    return 0;
}
