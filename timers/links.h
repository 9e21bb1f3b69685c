#ifndef LIBPAR_TIMERS_LINKS_H
#define LIBPAR_TIMERS_LINKS_H

#include "timers/timers.h"

/* Saves a unit's summary beside its profile, and records where it and the units before it find each other's
   functions. What cannot be written is left out: stage two then follows fewer calls. */
void links_add(const char *profile_path, const char *summary, const char *defined, const char *needed);

#endif
