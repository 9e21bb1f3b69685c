/* Accesses that only add to integers in memory, and so commute. */
#ifndef LIBPAR_PLAN_UPDATES_H
#define LIBPAR_PLAN_UPDATES_H

#include "graph/accesses.h"

/* If a store is `x += something`, the access that loads x. */
site_access *load_of_update(const site_facts *facts, const site_access *store);

/* Whether each of these is half of an update, or a read that only serves to find how much was added since
   another, as in `count - before`. Sets *has_differences if there are such reads. */
bool updates_commute(const site_facts *facts, accesses members, bool *has_differences);

#endif
