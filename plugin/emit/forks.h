/* The clone of a recursive function that offers its calls to other threads. */
#ifndef LIBPAR_EMIT_FORKS_H
#define LIBPAR_EMIT_FORKS_H

#include "emit/writer.h"

/* Writes the outermost call, in the site's body. */
void write_forking_call(writer *out, const ir_stmt *call);

#endif
