/* Calls that rules declare to be operations on an abstract relation. See doc/speculation.md. */
#ifndef LIBPAR_GRAPH_RELATIONS_H
#define LIBPAR_GRAPH_RELATIONS_H

#include "graph/scope.h"

typedef struct {
    uint32_t number;      /* the same for all operations on one relation */
    uint32_t key_count;   /* the first arguments */
    ir_function *look_up; /* NULL if the unit has none */
} relation;

/* Whether the scope treats this statement by its declaration, and not by what its callee does. */
bool relation_of(const scope *area, const ir_stmt *call, relation *found);
/* Whether such a call can be described by a par_operation. */
bool relation_fits_words(const ir_stmt *call);

#endif
