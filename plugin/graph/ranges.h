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
    linear_form form;
    int64_t divisor;
} range_multiple;

typedef struct range_summary {
    /* By parameter: every access, in callees too, whose address is that parameter plus an offset. */
    const parameter_range *ranges;
    /* The ranges hold if each of these is at least 0 on entry. Recursive calls keep them so. */
    VEC(linear_form) assumptions;
    /* And if each of these divides evenly: two pointers are a whole number of elements apart. */
    VEC(range_multiple) multiples;
} range_summary;

/* NULL past the limits of the analysis. It takes milliseconds and is not remembered. */
const range_summary *ranges_of(const unit_graph *graph, const ir_function *function);

#endif
