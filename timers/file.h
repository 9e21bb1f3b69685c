#ifndef LIBPAR_TIMERS_FILE_H
#define LIBPAR_TIMERS_FILE_H

#include "timers/timers.h"

/* Moves the path as libgcov moves a .gcda file's. The caller frees the result, which may be NULL. */
char *file_relocate(const char *path);
/* Maps the unit's profile for sharing with other processes, after making it or replacing one that does not
   fit. If it cannot, it says why on stderr, as libgcov does, and returns NULL. */
par_profile_entry *file_map(const char *path, const par_profile_header *header, const par_probe *probes);

#endif
