/* The accesses that a constant printf or scanf format implies. */
#ifndef LIBPAR_GRAPH_LIBRARY_FORMAT_H
#define LIBPAR_GRAPH_LIBRARY_FORMAT_H

#include "graph/library.h"

/* Each appends to `described` for the format that is argument `position`, and returns false if it is not
   constant or does something that a library_call cannot say. */
bool library_add_printed(arena *memory, library_call *described, const ir_stmt *call, uint32_t position);
bool library_add_scanned(arena *memory, library_call *described, const ir_stmt *call, uint32_t position);

#endif
