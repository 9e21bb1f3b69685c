/* Remembers the runs that a guard passed whole, with all that it read. A table of rows seldom changes
   between runs, and reading it again costs far less than inspecting it. */
#ifndef LIBPAR_RUNTIME_MEMO_H
#define LIBPAR_RUNTIME_MEMO_H

#include "footprint/survey.h"
#include "runtime/base.h"
#include "runtime/probe.h"

/* Enough for buffers that take turns. */
enum { MEMO_ENTRIES = 4, MEMO_HINTS = 4096 };

typedef struct {
    buffer readings;
    uint64_t trips; /* 0 unless it holds a run that passed */
} memo_entry;

typedef struct {
    probe_cache probes;
    memo_entry entries[MEMO_ENTRIES];
    buffer *recording;
    uint16_t hints[MEMO_HINTS]; /* by address: where the recording may already have that word */
    unsigned oldest, misses;
} memo;

/* The survey_reader for a memo. */
bool memo_read(void *context, const par_term *term, uint64_t address, int64_t *value);
/* survey_batch() over all of a run's iterations. It leaves the survey without extents. */
uint64_t memo_survey(memo *known, survey *state, const par_footprint *footprint, const int64_t *inputs,
                     uint64_t trips);

#endif
