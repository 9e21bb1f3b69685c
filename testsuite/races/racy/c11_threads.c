/* C11 threads, with an update just after the unlock.
 * race: served */
#include <stdio.h>
#include <threads.h>

static mtx_t guard;
static int waiting = 3, served;

static int serve(void *unused)
{
    mtx_lock(&guard);
    waiting--;
    mtx_unlock(&guard);
    served++;
    return 0;
}

int main(void)
{
    thrd_t clerks[3];
    mtx_init(&guard, mtx_plain);
    for (int i = 0; i < 3; i++)
        thrd_create(&clerks[i], serve, NULL);
    for (int i = 0; i < 3; i++)
        thrd_join(clerks[i], NULL);
    printf("%d %d\n", waiting, served);
    return 0;
}
