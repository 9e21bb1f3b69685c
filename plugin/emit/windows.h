/* Sends a task's accesses through its windows, and checks those that the guard could not place. */
#ifndef LIBPAR_EMIT_WINDOWS_H
#define LIBPAR_EMIT_WINDOWS_H

#include "emit/writer.h"

/* Reads the task's windows into variables: at a function's start, and whenever they may have moved. */
void write_window_loads(writer *out);
/* At the start of a body: nothing is filled yet. */
void write_empty_windows(writer *out);
bool windows_may_grow(const plan *site);
/* Writes an access's checks. Returns its displacement, or IR_NONE. */
ir_operand write_access(writer *out, const site_access *made);
/* Checks all that a loop will touch, from its first and last addresses and the steps between them. */
void write_swept_access(writer *out, const site_access *made, const ir_operand ends[static 2],
                        ir_operand steps);
/* Extends a filled window over these bytes, or bails. */
void write_filling(writer *out, uint32_t region, ir_operand address, ir_operand size);
/* Says how much of a filled window is filled. */
void write_filled_size(writer *out, uint32_t region, ir_operand size);

#endif
