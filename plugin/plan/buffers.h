/* The memory that a loop reads its input into. */
#ifndef LIBPAR_PLAN_BUFFERS_H
#define LIBPAR_PLAN_BUFFERS_H

#include "plan/groups.h"

/* Whether this is where a library function puts what it reads from a stream. */
bool buffer_is_destination(const plan *site, const site_access *made);
/* Whether it is, and the function fills it from the start with just the bytes that it consumes. */
bool buffer_is_filled_by(const plan *site, const site_access *made);
/* Takes it that an access into such a buffer stays inside it. A window must then check that. */
void buffers_guess_bounds(const plan *site);
/* Whether each body could fill a copy of its own, and check that it reads no more than it has filled. */
bool buffer_can_be_refilled(const plan *site, const group *memory);
void buffer_refill(const plan *site, group *memory);

#endif
