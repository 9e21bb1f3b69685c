/* Evaluates a footprint for given inputs. The runtime uses it as a site's guard; the plugin uses it on
   sample inputs, to learn which guards could ever hold. No arithmetic in it overflows. */
#ifndef LIBPAR_FOOTPRINT_SURVEY_H
#define LIBPAR_FOOTPRINT_SURVEY_H

#include "abi/footprint.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SURVEY_UNKNOWN UINT64_MAX

typedef struct survey survey;

/* Reads the integer that a PAR_LOAD or PAR_CHAIN describes. False if it cannot be read, which makes the
   term every integer. */
typedef bool survey_reader(void *context, const par_term *term, uint64_t address, int64_t *value);

/* A survey can be used for any number of runs of its footprint. NULL when memory runs out. */
survey *survey_new(const par_footprint *footprint);
void survey_free(survey *state);

/* Begins a run. `inputs` must outlive it. */
void survey_begin(survey *state, const int64_t *inputs, survey_reader *read, void *context);
uint64_t survey_trips(survey *state);
/* Mean nanoseconds for one of the first `trips` iterations, or SURVEY_UNKNOWN. */
uint64_t survey_cost(survey *state, uint64_t trips);
/* False unless the term is one number, the same in every iteration. */
bool survey_value(survey *state, uint16_t term, int64_t *value);

/* Returns an end, at most `limit`, such that every check holds among the iterations [first, end): the
   batch. That is `first` if a check fails within one iteration, or a list has ended. Memory is read as it
   is now, so all iterations before `first` must be complete; `first` never decreases in a run.
   It tries a closed form, and only then inspects iterations one by one, a bounded number at a time. */
uint64_t survey_batch(survey *state, uint64_t first, uint64_t limit);
/* Whether the last batch ended at a conflict, and if so which check found it. */
bool survey_conflict(const survey *state, uint16_t *check);

/* The smallest range [*low, *high) known to hold a region's accesses in some iterations of the last batch.
   False if it is unbounded. Reads no user memory, and any number of threads may call it at once. */
bool survey_extent(const survey *state, unsigned region, uint64_t first, uint64_t count, uint64_t *low,
                   uint64_t *high);

#endif
