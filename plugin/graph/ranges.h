/* The bytes that a recursive function touches through each pointer parameter, as linear bounds in its
   parameters. They hold for executions without undefined behaviour or a doomed block. */
#ifndef LIBPAR_GRAPH_RANGES_H
#define LIBPAR_GRAPH_RANGES_H

#include "graph/effects.h"

/* constant + the sum of coefficients[p] * parameter p */
typedef struct {
    int64_t constant;
    const int64_t *coefficients;
} linear_form;

typedef struct {
    bool reads, writes;
    bool bounded;
    linear_form low, high; /* addresses: [low, high), empty if high <= low */
} parameter_range;

typedef struct {
    /* By parameter: every access, in callees too, whose address is that parameter plus an offset. */
    const parameter_range *ranges;
    /* The ranges hold if each of these is at least 0 on entry. Recursive calls keep them so. */
    VEC(linear_form) assumptions;
} range_summary;

/* NULL if nothing could be bounded within the limits of the analysis. */
const range_summary *ranges_of(const unit_graph *graph, const ir_function *function);

#endif
