/* Puts the reasons for a refusal into the user's own words. */
#ifndef LIBPAR_PLAN_EXPLAIN_H
#define LIBPAR_PLAN_EXPLAIN_H

#include "plan/conflicts.h"

const char *explain_conflict(const plan *site, conflict pair);
/* Why a statement of the scope must run in order, given its conduct. */
const char *explain_obstacle(const plan *site, const ir_stmt *stmt);
/* The same from its effects alone, before there is a plan. */
const char *explain_opaque(const unit_graph *graph, const ir_stmt *stmt);
const char *explain_carried_value(const plan *site, const ir_stmt *phi);
const char *explain_unbuffered(const plan *site, const site_access *write);
const char *explain_crowding(const plan *site, conflicts found);
const char *explain_fusion(const plan *site, const ir_stmt *source);
const char *explain_object(const plan *site, const ir_object *object);

/* The memory behind a region, such as "ctx->depth". */
const char *explain_region(const plan *site, uint32_t region);
/* What a site validates, and what training saw. */
const char *explain_speculation(const plan *site);

#endif
