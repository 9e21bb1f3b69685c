/* Measured durations, in the two stages of a profile-guided build. See doc/profiles.md. */
#ifndef LIBPAR_PROFILE_PROFILE_H
#define LIBPAR_PROFILE_PROFILE_H

#include "ir/draft.h"
#include "plan/options.h"
#include "report/remark.h"

/* Stage one: adds timers that write to `path`. */
void profile_instrument(ir_unit *unit, const options *settings, const char *path, draft *code);
/* Stage two: fills in the `measured` of loops and calls, or warns once. */
void profile_read(ir_unit *unit, const char *path, remarks *said);

#endif
