/* The checks that keep a stray task's writes inside its own objects. See plan/strays.h. */
#ifndef LIBPAR_EMIT_CONFINEMENT_H
#define LIBPAR_EMIT_CONFINEMENT_H

#include "emit/writer.h"

/* Notes those of a frame's variables that callees write, and loads those that its own checks need. */
void write_bounds_on_entry(writer *out);
/* A copy of the task for a fork on another thread, whose objects are not its parent's. */
ir_operand write_task_with_own_bounds(writer *out, ir_operand task);
void write_confinements(writer *out, const ir_stmt *stmt);
/* For all that a loop will write, from its first and last addresses. */
void write_swept_confinement(writer *out, confinement check, const ir_operand ends[static 2]);
/* After a statement that may have made a variable-length array, or made or freed a block. */
void write_bounds_of_result(writer *out, const ir_stmt *stmt);

#endif
