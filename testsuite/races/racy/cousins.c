/* The helpers of two different managers write one variable.
 * race: last */
#include <pthread.h>
#include <stdio.h>

static const char *last;

static void *print(void *unused)
{
    last = "print";
    return unused;
}

static void *scan(void *unused)
{
    last = "scan";
    return unused;
}

static void run_and_wait(void *(*routine)(void *))
{
    pthread_t helper;
    pthread_create(&helper, NULL, routine, NULL);
    pthread_join(helper, NULL);
}

static void *manage_printing(void *unused)
{
    run_and_wait(print);
    return unused;
}

static void *manage_scanning(void *unused)
{
    run_and_wait(scan);
    return unused;
}

int main(void)
{
    pthread_t a, b;
    pthread_create(&a, NULL, manage_printing, NULL);
    pthread_create(&b, NULL, manage_scanning, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    puts(last);
    return 0;
}
