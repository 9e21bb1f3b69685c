#include "nests/watchdog.h"

#include <glib.h>
#include <time.h>

enum { PATIENCE = CLOCKS_PER_SEC, MICROSECONDS_A_LOOK = 100000 };

struct watchdog {
    isl_ctx *watched;
    GAsyncQueue *dismissal;
    GThread *thread;
};

static gpointer keep_watch(gpointer argument)
{
    watchdog *dog = argument;
    clock_t start = clock();
    while (!g_async_queue_timeout_pop(dog->dismissal, MICROSECONDS_A_LOOK))
        if (clock() - start > PATIENCE)
            isl_ctx_abort(dog->watched);
    return NULL;
}

watchdog *watchdog_start(isl_ctx *watched)
{
    watchdog *dog = g_new(watchdog, 1);
    *dog = (watchdog){.watched = watched, .dismissal = g_async_queue_new()};
    dog->thread = g_thread_new("libpar", keep_watch, dog);
    return dog;
}

void watchdog_stop(watchdog *dog)
{
    g_async_queue_push(dog->dismissal, dog);
    g_thread_join(dog->thread);
    g_async_queue_unref(dog->dismissal);
    g_free(dog);
}
