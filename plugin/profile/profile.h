/* Measured durations, in the two stages of a profile-guided build. See doc/profiles.md. */
#ifndef LIBPAR_PROFILE_PROFILE_H
#define LIBPAR_PROFILE_PROFILE_H

#include "ir/draft.h"
#include "plan/options.h"
#include "report/remark.h"
#include "summary/summary.h"

/* Stage one: adds timers that write to `path`. A run also leaves the unit's summary there, unless `own` is
 * NULL. */
void profile_instrument(ir_unit *unit, const options *settings, const char *path, const summary *own,
                        draft *code);
/* Stage two: fills in the `measured` of loops and calls, or warns once. */
void profile_read(ir_unit *unit, const char *path, remarks *said);

#endif
