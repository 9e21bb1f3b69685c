/* Names for a unit and its sites that are the same with and without GCC's instrumentation. */
#ifndef LIBPAR_PROFILE_IDENTITY_H
#define LIBPAR_PROFILE_IDENTITY_H

#include "ir/ir.h"
#include "timers/timers.h"

/* Either `loop` or `call`. */
typedef struct {
    uint64_t key;
    ir_loop *loop;
    ir_stmt *call;
} profile_site;

typedef VEC(profile_site) profile_sites;

/* Every loop and call that the user wrote; within a function, its calls come in order. */
profile_sites identify_sites(const ir_unit *unit);
/* The header of a profile with these entries. */
par_profile_header identify_unit(const ir_unit *unit, profile_sites sites);
/* GCC keeps no profile of a unit without code, and neither do we. */
bool has_code(const ir_unit *unit);

#endif
