/* What one thread knows at a point in its run: which of its descendants may be running, how many barriers
   it may have passed, and which locks it must hold. Equal moments are one pointer; NULL is "never". */
#ifndef LIBPAR_GRAPH_THREADS_MOMENT_H
#define LIBPAR_GRAPH_THREADS_MOMENT_H

#include "graph/threads/study.h"

/* The slots are the threads, the phases, and then the locks, each of which counts how often it is held. */
enum {
    RUNS = 1 << 0,
    RUNS_SEVERAL = 1 << 1,
    RUNS_CURRENT = 1 << 2 /* perhaps the one that this iteration of a loop starts or joins */
};

/* Bit n of the phases: the barriers passed may be n, modulo this. It keeps apart the phases of loops
   with 2, 3, 4 or 6 barriers. */
enum { PHASES = 12 };

uint32_t moment_phase_slot(const study *all);
/* A thread's first. */
const moment *moment_initial(study *all);
uint16_t moment_get(const moment *when, uint32_t slot);
const moment *moment_with(study *all, const moment *when, uint32_t slot, uint16_t value);
const moment *moment_merge(study *all, const moment *a, const moment *b);

#endif
