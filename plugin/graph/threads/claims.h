/* Why memory that several threads can reach may yet belong to one of them. These are the habits of
   threaded programs, recognised from where an address comes from; none is a proof. */
#ifndef LIBPAR_GRAPH_THREADS_CLAIMS_H
#define LIBPAR_GRAPH_THREADS_CLAIMS_H

#include "graph/threads/study.h"

typedef enum {
    CLAIM_UNASKED,
    CLAIM_NONE,
    CLAIM_ARGUMENT, /* it follows from the argument of the thread's routine */
    CLAIM_TICKET,   /* from something taken out of a shared counter, list or queue */
    CLAIM_MADE      /* this thread allocated it, or has it as a local or a thread-local */
} claim_kind;

typedef struct claim {
    claim_kind kind;
    bool ranges; /* a thread goes through many of these, so what it loads there is only data */
    const ir_function *routine;
    const void *source;    /* if not NULL, all threads that have this source have the same value */
    uint64_t displacement; /* the constants added to the claimed index: a[i + 1] is a neighbour's */
} claim;

/* Of the address at `pointer` plus the indices of `ref`, which may be NULL. */
claim claim_address(study *all, const pt_context *context, ir_operand pointer, const ir_ref *ref);
/* Whether two different threads with these claims are at different addresses. */
bool claims_differ(claim a, claim b);
bool claims_same(claim a, claim b);

/* handover.c */

/* Whether the operand is a new one each time that the statement is reached. */
bool handover_varies(const study *all, const pt_context *context, ir_operand operand, const ir_stmt *at);
/* Whether the pointer leads to, or was loaded from, an allocation that has not yet been stored anywhere or
 * given to a thread. */
bool handover_is_pending(study *all, const pt_context *context, ir_operand pointer, const ir_stmt *at);
/* Whether the load's variable is then replaced by something computed from it, as in next++ or a pop. */
bool handover_takes(const ir_stmt *load);

#endif
