/* A task's call of an operation on an abstract relation. */
#ifndef LIBPAR_EMIT_OPERATIONS_H
#define LIBPAR_EMIT_OPERATIONS_H

#include "emit/writer.h"
#include "graph/relations.h"

void write_operation_call(writer *out, const ir_stmt *call, relation on);

#endif
