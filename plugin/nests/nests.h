/* Gives dense loop nests a new order, for the cache, for vectors and for threads. See doc/nests.md. */
#ifndef LIBPAR_NESTS_NESTS_H
#define LIBPAR_NESTS_NESTS_H

#include "emit/writer.h"
#include "plan/chooser.h"

/* Accepts a plan for the whole nest, if a pattern asks, it is affine, and it should beat the ordinary plans.
 */
bool nests_choose(chooser *state, const ir_loop *loop, const ir_stmt *at);
/* For such a plan, in place of write_start(). */
void nests_write_start(site_writer *owner);

#endif
