/* Calls of library functions, as a task must make them. */
#ifndef LIBPAR_EMIT_LIBRARY_CALLS_H
#define LIBPAR_EMIT_LIBRARY_CALLS_H

#include "emit/writer.h"

/* `displacements` are by argument position, with the destination's last. */
void write_library_call(writer *out, const ir_stmt *stmt, const library_call *known,
                        ir_operand *displacements);
/* Lists the functions that the site takes to be the system's own. */
void list_library(site_writer *owner);

#endif
