/* Lazy evaluation of a footprint's terms over a window of iterations. */
#ifndef LIBPAR_FOOTPRINT_TERMS_H
#define LIBPAR_FOOTPRINT_TERMS_H

#include "footprint/sets.h"
#include "footprint/survey.h"

enum { FP_INSPECTED = 4096 }; /* iterations that one batch may look at singly */

/* How long a term's value lasts. */
typedef enum { FP_FOR_RUN, FP_FOR_BATCH, FP_FOR_WINDOW, FP_LIFETIMES } fp_lifetime;

/* The nodes of a list in the iterations [first, first + count). The last may be NULL. */
typedef struct {
    uint16_t term;
    uint64_t first;
    uint32_t count;
    int64_t nodes[FP_INSPECTED + 1];
} fp_chain;

typedef struct {
    uint64_t stamp;
    uint8_t lifetime; /* fp_lifetime */
    uint8_t depth;
    bool loads;
    uint16_t chain;
    fp_set value;
} fp_slot;

typedef struct {
    const par_footprint *footprint;
    fp_slot *slots;
    fp_chain *chains;
    uint16_t chain_count;
    const int64_t *inputs;
    survey_reader *read;
    void *context;
    uint64_t clock, stamps[FP_LIFETIMES];
    uint64_t first;
    int64_t last; /* counted from `first` */
    bool gathers; /* whether a load whose address moves within the window reads all its slots */
} fp_terms;

/* False when memory runs out; fp_terms_release is due either way. */
bool fp_terms_init(fp_terms *terms, const par_footprint *footprint);
void fp_terms_release(fp_terms *terms);
void fp_terms_begin(fp_terms *terms, const int64_t *inputs, survey_reader *read, void *context);
/* Forgets what was read from memory. */
void fp_terms_refresh(fp_terms *terms);
/* Moves to `count` iterations, at most FP_LONGEST_WINDOW, that start no later than that. */
void fp_terms_window(fp_terms *terms, uint64_t first, uint64_t count, bool gathers);
/* Walks the lists on to a batch. Returns how many of its `count` iterations they all reach. */
uint64_t fp_terms_follow_chains(fp_terms *terms, uint64_t first, uint64_t count);

const fp_set *fp_compute(fp_terms *terms, uint16_t index);

static inline const fp_set *fp_evaluate(fp_terms *terms, uint16_t term)
{
    const fp_slot *slot = &terms->slots[term];
    return slot->stamp == terms->stamps[slot->lifetime] ? &slot->value : fp_compute(terms, term);
}

typedef bool fp_part_visitor(void *context, const fp_set *part);
/* Visits sets whose union holds the term: one for each row of a table, say. False if there are too many,
   or if the visitor returned false. */
bool fp_each_part(fp_terms *terms, uint16_t term, fp_part_visitor *visit, void *context);

#endif
