/* An access whose address moves steadily with an inner loop's counter, so that checking its first and last
   addresses before the loop checks them all. */
#ifndef LIBPAR_PLAN_SWEEPS_H
#define LIBPAR_PLAN_SWEEPS_H

#include "graph/accesses.h"

typedef struct {
    const ir_loop *loop;
    const ir_ref *ref;
    const ir_stmt *counter; /* its PHI */
    ir_relation stays;      /* the loop goes on while the counter stands so to `limit` */
    ir_operand limit;
    ir_stmts for_limit, for_address; /* the loop's statements that compute each, in order */
} sweep;

/* NULL if this operand of the statement is no such access. */
const sweep *sweep_find(const site_facts *facts, occurrence at, const ir_ref *ref);

#endif
