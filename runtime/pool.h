/* The threads. A host thread opens one libgomp region, whose other members are the workers, and then keeps
   watch over deadlines. Extra threads take blocking tasks, and stand in for owners that wait. */
#ifndef LIBPAR_RUNTIME_POOL_H
#define LIBPAR_RUNTIME_POOL_H

#include "runtime/model.h"

/* Threads for computing, the owner included. */
unsigned pool_threads(void);
/* Whether a site with these flags can ever have help. */
bool pool_serves(uint32_t flags);
bool pool_has_started(void);
/* "started", or why not. */
const char *pool_status(void);

/* Starts it if need be. False if it cannot work for this owner. */
bool pool_start(thread *owner);
/* Ends every thread, which must be out of work. It can be started again. */
void pool_stop(void);
void pool_reset_in_child(void);

/* Wakes the extra threads, after seeing to it that `count` are free. False if none is. */
bool pool_summon(unsigned count);
/* Has the host look at deadlines for a while. */
void pool_watch(void);

#endif
