/* The functions of POSIX threads, C11 threads and GCC's atomics. */
#ifndef LIBPAR_GRAPH_THREADS_PRIMITIVES_H
#define LIBPAR_GRAPH_THREADS_PRIMITIVES_H

#include "ir/ir.h"

typedef enum {
    PRIMITIVE_NONE,
    PRIMITIVE_START, /* its last two arguments are the routine and the routine's argument */
    PRIMITIVE_JOIN,
    PRIMITIVE_EXIT,
    PRIMITIVE_ONCE,
    PRIMITIVE_LOCK,
    PRIMITIVE_LOCK_SHARED,
    PRIMITIVE_TRY, /* takes the lock if it returns 0 */
    PRIMITIVE_TRY_SHARED,
    PRIMITIVE_UNLOCK,
    PRIMITIVE_BARRIER,
    PRIMITIVE_ATOMIC_LOAD,
    PRIMITIVE_ATOMIC_WRITE
} primitive;

/* The first argument of each is the handle, lock, barrier or variable that it is about. */
primitive primitive_of(const ir_function *function);

#endif
