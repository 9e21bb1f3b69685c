#include "graph/threads/primitives.h"

#include <glib.h>

/* The first prefix that matches decides. */
static const struct {
    const char *prefix;
    primitive kind;
} prefixes[] = {
    {"pthread_create", PRIMITIVE_START},
    {"thrd_create", PRIMITIVE_START},
    {"pthread_join", PRIMITIVE_JOIN},
    {"thrd_join", PRIMITIVE_JOIN},
    {"pthread_exit", PRIMITIVE_EXIT},
    {"thrd_exit", PRIMITIVE_EXIT},
    {"pthread_once", PRIMITIVE_ONCE},
    {"call_once", PRIMITIVE_ONCE},
    {"pthread_mutex_lock", PRIMITIVE_LOCK},
    {"pthread_spin_lock", PRIMITIVE_LOCK},
    {"pthread_rwlock_wrlock", PRIMITIVE_LOCK},
    {"mtx_lock", PRIMITIVE_LOCK},
    {"sem_wait", PRIMITIVE_LOCK},
    {"pthread_rwlock_rdlock", PRIMITIVE_LOCK_SHARED},
    {"pthread_mutex_trylock", PRIMITIVE_TRY},
    {"pthread_mutex_timedlock", PRIMITIVE_TRY},
    {"pthread_spin_trylock", PRIMITIVE_TRY},
    {"pthread_rwlock_trywrlock", PRIMITIVE_TRY},
    {"pthread_rwlock_timedwrlock", PRIMITIVE_TRY},
    {"mtx_trylock", PRIMITIVE_TRY},
    {"mtx_timedlock", PRIMITIVE_TRY},
    {"sem_trywait", PRIMITIVE_TRY},
    {"pthread_rwlock_tryrdlock", PRIMITIVE_TRY_SHARED},
    {"pthread_rwlock_timedrdlock", PRIMITIVE_TRY_SHARED},
    {"pthread_mutex_unlock", PRIMITIVE_UNLOCK},
    {"pthread_spin_unlock", PRIMITIVE_UNLOCK},
    {"pthread_rwlock_unlock", PRIMITIVE_UNLOCK},
    {"mtx_unlock", PRIMITIVE_UNLOCK},
    {"sem_post", PRIMITIVE_UNLOCK},
    {"pthread_barrier_wait", PRIMITIVE_BARRIER},
    {"__atomic_thread_fence", PRIMITIVE_NONE},
    {"__atomic_signal_fence", PRIMITIVE_NONE},
    {"__atomic_is_lock_free", PRIMITIVE_NONE},
    {"__atomic_load", PRIMITIVE_ATOMIC_LOAD},
    {"__atomic_", PRIMITIVE_ATOMIC_WRITE},
    {"__sync_", PRIMITIVE_ATOMIC_WRITE},
};

primitive primitive_of(const ir_function *function)
{
    if (function->blocks.count || !function->symbol)
        return PRIMITIVE_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(function->symbol, prefixes[i].prefix))
            return prefixes[i].kind;
    return PRIMITIVE_NONE;
}
