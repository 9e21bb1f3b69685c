/* Collects terms, accesses and checks into the tables of a footprint. */
#ifndef LIBPAR_PLAN_GUARD_H
#define LIBPAR_PLAN_GUARD_H

#include "graph/accesses.h"

#include <glib.h>

enum { GUARD_MAX_TERMS = 2000, GUARD_MAX_CHECKS = 1000 };

typedef struct {
    arena *memory;
    GHashTable *places; /* of terms and of spans */
    VEC(par_term) terms;
    VEC(const term *) sources; /* parallel to `terms` */
    VEC(par_access) spans;
    VEC(par_check) checks;
    VEC(ir_operand) inputs; /* by slot */
    uint32_t first_slot;
    uint16_t trips, cost, draws;
} guard;

/* Input slots below `first_slot` are left for the site's state. */
guard *guard_new(arena *memory, uint32_t first_slot);
uint16_t guard_term(guard *tables, const term *t);
void guard_check(guard *tables, span a, span b, par_demand demand);
void guard_region(guard *tables, span bytes, uint32_t region);
bool guard_too_large(const guard *tables);
par_footprint guard_footprint(const guard *tables);

#endif
