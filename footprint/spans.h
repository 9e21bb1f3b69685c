/* The bytes that an access touches in a window of iterations, and checks on them in closed form. */
#ifndef LIBPAR_FOOTPRINT_SPANS_H
#define LIBPAR_FOOTPRINT_SPANS_H

#include "footprint/sets.h"

typedef struct {
    bool is_empty;
    bool is_fixed; /* exactly the same range in every iteration */
    fp_shape bytes;
} fp_span;

void fp_span_of(const fp_set *address, const fp_set *size, int64_t last, fp_span *span);
/* True only if the demand is certain to hold among the iterations from 0 to `last`. */
bool fp_spans_satisfy(const fp_span *a, const fp_span *b, par_demand demand, int64_t last);

#endif
