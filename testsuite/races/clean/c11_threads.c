/* C11 threads, each with an argument allocated for it. */
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static mtx_t guard;
static int takings;

static int serve(void *argument)
{
    int *bill = argument;
    *bill += *bill / 10;
    mtx_lock(&guard);
    takings += *bill;
    mtx_unlock(&guard);
    free(bill);
    return 0;
}

int main(void)
{
    thrd_t clerks[3];
    mtx_init(&guard, mtx_plain);
    for (int i = 0; i < 3; i++) {
        int *bill = malloc(sizeof *bill);
        *bill = 20 * i;
        thrd_create(&clerks[i], serve, bill);
    }
    for (int i = 0; i < 3; i++)
        thrd_join(clerks[i], NULL);
    printf("%d\n", takings);
    return 0;
}
