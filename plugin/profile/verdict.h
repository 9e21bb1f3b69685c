/* What measured durations mean for the plan. */
#ifndef LIBPAR_PROFILE_VERDICT_H
#define LIBPAR_PROFILE_VERDICT_H

#include "plan/plan.h"

/* Marks an accepted site PAR_WANTED if it was measured to be long. Returns an ending for its remark. */
const char *profile_endorse(plan *site, const ir_stmt *at);
/* Says which calls the threshold keeps sequential. */
void profile_explain_short_calls(const ir_unit *unit, const options *settings, remarks *said);

#endif
