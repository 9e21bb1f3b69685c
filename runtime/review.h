/* Whether a run pays: what is measured of it for the governor, and when it is given up. */
#ifndef LIBPAR_RUNTIME_REVIEW_H
#define LIBPAR_RUNTIME_REVIEW_H

#include "runtime/model.h"

uint64_t review_iterations_to_spare(const par_run *run);
/* After each task. It may end the run. */
void review_progress(par_run *run, uint64_t wall);
/* finish() was called at `entered`. */
void review_outcome(par_run *run, uint64_t entered, uint64_t now);

#endif
