/* What pointsto.c and pointsto_now.c share. */
#ifndef LIBPAR_GRAPH_POINTSTO_PRIVATE_H
#define LIBPAR_GRAPH_POINTSTO_PRIVATE_H

#include "graph/pointsto.h"
#include "graph/pointsto_model.h"

#include <glib.h>

enum { PT_MOST_LOADS = 3 };

/* What is reached from a pointer by loading at loads[count - 1], from there at the one before, and so on. */
typedef struct {
    ir_operand pointer;
    uint32_t count;
    pt_span loads[PT_MOST_LOADS];
} pt_path;

struct pointsto {
    ir_unit *unit;
    bool tried;
    pt_model *model; /* NULL if it was too costly */
    uint32_t *marks; /* by region id */
    uint32_t mark;
    bool *reachable;   /* from the outside, by region id; made when first needed */
    GHashTable *known; /* a value's or an object's places in all contexts, one for each region */
    ir_stmts *callers; /* by function id, as is the next; made when first needed */
    int8_t *returns_fresh;
};

/* Whether two paths lead to different objects in each context of the function. */
bool pt_apart_in_contexts(pointsto *solution, const ir_function *function, const pt_path *a,
                          const pt_path *b);

#endif
