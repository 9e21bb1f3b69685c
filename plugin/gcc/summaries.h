/* The compiler's side of summaries across units: see summary/summary.h. */
#ifndef LIBPAR_GCC_SUMMARIES_H
#define LIBPAR_GCC_SUMMARIES_H

#include "gcc/gcc.h"

extern "C" {
#include "plan/options.h"
#include "summary/loan.h"
}

/* Summarises the unit just before GCC instruments it or applies its profile, where both stages see the same.
 */
void summaries_register(const char *plugin);
/* NULL outside a profile-guided build, and if the unit has nothing to offer. */
const summary *summaries_complete_own();
/* Stage two: adds the functions that the unit is to borrow. If there are any, it frees `unit` and lifts it
 * anew. */
ir_unit *summaries_borrow(ir_unit *unit, const options &settings, loan *taken, remarks *said);
/* In any build: takes the unit's own interposable functions to be the ones that run, on condition. */
void summaries_trust_definitions(ir_unit *unit, loan *taken);
/* Stage two: vouches for the unit's own summary. It makes static objects escape, so it comes last. */
void summaries_export();
/* The declaration of what a lifted function stands for, which is its own unless it is borrowed. */
tree summaries_real_function(const ir_function *lifted);

#endif
