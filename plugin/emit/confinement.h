/* The checks that keep a stray task's writes inside its own objects. See plan/strays.h. */
#ifndef LIBPAR_EMIT_CONFINEMENT_H
#define LIBPAR_EMIT_CONFINEMENT_H

#include "emit/writer.h"

/* On entry to a frame, for its variables that callees write. */
void write_bounds_of_locals(writer *out);
void write_confinements(writer *out, const ir_stmt *stmt);
/* After a statement that may have made a variable-length array or a block. */
void write_bounds_of_result(writer *out, const ir_stmt *stmt);

#endif
