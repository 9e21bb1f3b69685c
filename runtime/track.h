/* PAR_TRACKED regions: a task's private copies of the lines that it touches, wherever they are. */
#ifndef LIBPAR_RUNTIME_TRACK_H
#define LIBPAR_RUNTIME_TRACK_H

#include "runtime/model.h"

/* These need a shielded activation, which they may end. */
uintptr_t track_access(tracker *own, uint32_t region, uintptr_t address, size_t size, uint32_t how);
void track_log(task *job);
/* The region of a byte that is no longer what the task read, or NOTHING_STALE. */
int track_find_stale(const tracker *own);

void track_clear(tracker *own);

#endif
