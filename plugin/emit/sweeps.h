/* The checks that are made once before an inner loop. See plan/sweeps.h. */
#ifndef LIBPAR_EMIT_SWEEPS_H
#define LIBPAR_EMIT_SWEEPS_H

#include "emit/writer.h"

/* At the end of a block, for the loop that it leads into. */
void write_sweeps_after(writer *out, const ir_block *block);

#endif
