/* The first round of the user's rules, on the program as it was written, before GCC inlines anything.
   The planner lifts the result afresh, so it knows of every call that a rule adds. */
#ifndef LIBPAR_RULES_EARLY_H
#define LIBPAR_RULES_EARLY_H

#include "ir/draft.h"
#include "plan/options.h"
#include "report/remark.h"

typedef struct {
    ir_functions held;    /* must not be inlined early, because a rule will look for them again */
    ir_functions inlined; /* had better be */
} inlining;

/* Drafts the rules' code, and adds their attributes to functions' traits. */
inlining rules_apply_early(ir_unit *unit, const options *settings, draft *code, remarks *said);
/* The second round, after GCC's early passes: drafts the batches of the calls that the first has tagged. */
inlining rules_apply_batches(ir_unit *unit, const options *settings, draft *code, remarks *said);

#endif
