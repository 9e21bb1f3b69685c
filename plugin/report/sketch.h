/* A site's dependence graph at the grain of source lines. */
#ifndef LIBPAR_REPORT_SKETCH_H
#define LIBPAR_REPORT_SKETCH_H

#include "plan/plan.h"

#include <jansson.h>

/* Null if the planner made no graph for the site. */
json_t *sketch_site(const plan *site);

#endif
