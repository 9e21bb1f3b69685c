/* The first round of the user's rules, on the program as it was written, before GCC inlines anything.
   The planner lifts the result afresh, so it knows of every call that a rule adds. */
#ifndef LIBPAR_RULES_EARLY_H
#define LIBPAR_RULES_EARLY_H

#include "ir/draft.h"
#include "plan/options.h"
#include "report/remark.h"

/* Drafts the rules' code, and adds their attributes to functions' traits. Returns the functions that must
   not be inlined early, because a rule will look for them again when the planner asks. */
ir_functions rules_apply_early(ir_unit *unit, const options *settings, draft *code, remarks *said);

#endif
