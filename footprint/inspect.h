/* Decides a check that has no closed form, by listing what each iteration touches. */
#ifndef LIBPAR_FOOTPRINT_INSPECT_H
#define LIBPAR_FOOTPRINT_INSPECT_H

#include "footprint/pieces.h"
#include "footprint/spans.h"
#include "footprint/terms.h"

typedef struct {
    uint64_t stamp;
    uint32_t count; /* iterations that are listed */
    fp_wide period; /* the greatest that all its strided pieces share, or 0 if it has none */
    fp_pieces pieces;
} fp_listing;

typedef struct {
    fp_terms *terms;
    fp_listing *listings; /* by access */
    uint16_t listing_count;
    fp_listing trial[2];
    fp_pieces scratch;
    uint64_t stamp, first;
} fp_inspector;

/* False when memory runs out; fp_inspector_release is due either way. */
bool fp_inspector_init(fp_inspector *inspector, fp_terms *terms);
void fp_inspector_release(fp_inspector *inspector);
/* Starts on the iterations from `first`. Until the next start, counts must not grow. */
void fp_inspector_start(fp_inspector *inspector, uint64_t first);
/* The most iterations, up to `count`, among which the check holds. `conflict` says whether the next one
   breaks it; otherwise there was too much to list. */
uint32_t fp_inspect(fp_inspector *inspector, const par_check *check, uint32_t count, bool *conflict);

/* The span of an access in the current window. */
void fp_access_span(fp_terms *terms, uint16_t access, fp_span *span);
bool fp_access_moves(const fp_terms *terms, uint16_t access);

#endif
