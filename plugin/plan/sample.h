/* Tries a check on made-up inputs, to tell a guard that can hold from one that never will. */
#ifndef LIBPAR_PLAN_SAMPLE_H
#define LIBPAR_PLAN_SAMPLE_H

#include "graph/accesses.h"

typedef struct sampler sampler;

/* `trips` is NULL if the number of iterations is unknown. */
sampler *sampler_new(const site_facts *facts, const term *trips);
bool sample_holds(sampler *samples, span a, span b, par_demand demand);

#endif
