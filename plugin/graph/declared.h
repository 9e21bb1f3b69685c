/* Effects that a rule declares for a call. They travel with the call through GCC's early passes, as extra
   arguments that the callee ignores: the size of each access, and last a literal that describes them. */
#ifndef LIBPAR_GRAPH_DECLARED_H
#define LIBPAR_GRAPH_DECLARED_H

#include "graph/library.h"

/* If a direct call's last argument is a literal that starts so, the rest of it; else NULL. */
const char *declared_tag(const ir_stmt *call, const char *start);
/* The literal for a call that only computes, with these accesses and this cost. */
const char *declared_spell(arena *memory, const library_call *declared);
/* What a call that carries such a literal does; else NULL. */
const library_call *declared_describe(arena *memory, const ir_stmt *call);

#endif
