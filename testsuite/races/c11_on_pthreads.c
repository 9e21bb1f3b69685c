/* GCC 12's ThreadSanitizer does not follow glibc's C11 threads, so its builds use these instead. */
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

struct launch {
    thrd_start_t routine;
    void *argument;
};

static void *run(void *launch)
{
    struct launch copy = *(struct launch *)launch;
    free(launch);
    copy.routine(copy.argument);
    return NULL;
}

int thrd_create(thrd_t *thr, thrd_start_t func, void *arg)
{
    struct launch *launch = malloc(sizeof *launch);
    *launch = (struct launch){func, arg};
    return pthread_create(thr, NULL, run, launch) ? thrd_error : thrd_success;
}

int thrd_join(thrd_t thr, int *res)
{
    return res || pthread_join(thr, NULL) ? thrd_error : thrd_success;
}

int mtx_lock(mtx_t *mutex)
{
    return pthread_mutex_lock((pthread_mutex_t *)mutex) ? thrd_error : thrd_success;
}

int mtx_unlock(mtx_t *mutex)
{
    return pthread_mutex_unlock((pthread_mutex_t *)mutex) ? thrd_error : thrd_success;
}
