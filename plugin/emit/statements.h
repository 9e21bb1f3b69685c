/* Copies one statement into a head, a body or a task clone. */
#ifndef LIBPAR_EMIT_STATEMENTS_H
#define LIBPAR_EMIT_STATEMENTS_H

#include "emit/writer.h"

/* Neither a PHI nor a terminator. */
void write_statement(writer *out, const ir_stmt *stmt);
/* The same, but leaving a call's callee as it is. */
draft_stmt *write_displaced_copy(writer *out, const ir_stmt *stmt);

#endif
