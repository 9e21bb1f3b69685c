#include "footprint/inspect.h"

#include <stdlib.h>

enum { MOST_PIECES = 1 << 16 }; /* after which an access lists no further iteration */

typedef struct {
    fp_terms *terms;
    fp_listing *listing;
    const fp_set *size;
    uint32_t iteration;
    fp_wide fold; /* if not 0, addresses are listed modulo this */
} collector;

void fp_access_span(fp_terms *terms, uint16_t access, fp_span *span)
{
    const par_access *bytes = &terms->footprint->accesses[access];
    fp_span_of(fp_evaluate(terms, bytes->address), fp_evaluate(terms, bytes->size), terms->last, span);
}

bool fp_access_moves(const fp_terms *terms, uint16_t access)
{
    const par_access *bytes = &terms->footprint->accesses[access];
    return terms->slots[bytes->address].lifetime == FP_FOR_WINDOW ||
           terms->slots[bytes->size].lifetime == FP_FOR_WINDOW;
}

bool fp_inspector_init(fp_inspector *inspector, fp_terms *terms)
{
    *inspector = (fp_inspector){.terms = terms,
                                .listing_count = terms->footprint->access_count,
                                .listings = calloc(terms->footprint->access_count + 1U, sizeof(fp_listing))};
    return inspector->listings != NULL;
}

void fp_inspector_release(fp_inspector *inspector)
{
    for (uint16_t i = 0; inspector->listings && i < inspector->listing_count; i++)
        free(inspector->listings[i].pieces.at);
    free(inspector->listings);
    free(inspector->trial[0].pieces.at);
    free(inspector->trial[1].pieces.at);
    free(inspector->scratch.at);
}

void fp_inspector_start(fp_inspector *inspector, uint64_t first)
{
    inspector->stamp++;
    inspector->first = first;
}

static int64_t saturated(fp_wide number)
{
    return (int64_t)fp_max(INT64_MIN, fp_min(number, INT64_MAX));
}

static bool add_range(const collector *into, fp_wide least, fp_wide greatest)
{
    fp_pieces *pieces = &into->listing->pieces;
    if (into->fold != 0) {
        fp_wide width = fp_min(greatest - least, into->fold - 1);
        least = fp_residue(least, into->fold);
        greatest = least + width;
        if (greatest >= into->fold &&
            !fp_pieces_add(pieces, (fp_piece){0, saturated(greatest - into->fold), into->iteration}))
            return false;
    }
    return fp_pieces_add(pieces, (fp_piece){saturated(least), saturated(greatest), into->iteration});
}

static bool collect_part(void *context, const fp_set *address)
{
    const collector *into = context;
    if (fp_is_number(address) && fp_is_number(into->size))
        return into->size->base <= 0 ||
               add_range(into, address->base, (fp_wide)address->base + into->size->base - 1);
    fp_span span;
    fp_span_of(address, into->size, into->terms->last, &span);
    if (span.is_empty)
        return true;
    const fp_comb *comb = span.bytes.coarse.period > 1 ? &span.bytes.coarse : &span.bytes.fine;
    if (comb->width + 1 < comb->period) {
        if (into->fold != 0 && fp_residue(comb->period, into->fold) == 0)
            return add_range(into, comb->phase.base, comb->phase.base + comb->width);
        into->listing->period = fp_gcd(into->listing->period, comb->period);
    }
    return add_range(into, fp_least(&span.bytes), fp_greatest(&span.bytes));
}

/* Lists an access in the current window. False when memory runs out. */
static bool collect(collector *into, uint16_t index)
{
    const par_access *access = &into->terms->footprint->accesses[index];
    const fp_set *address = fp_evaluate(into->terms, access->address);
    uint32_t before = into->listing->pieces.count;
    into->size = fp_evaluate(into->terms, access->size);
    if (address->flags & FP_SCATTERED && fp_each_part(into->terms, access->address, collect_part, into))
        return true;
    into->listing->pieces.count = before;
    return collect_part(into, address);
}

static void list_iterations(fp_inspector *inspector, uint16_t access, uint32_t count, fp_wide fold,
                            fp_listing *listing)
{
    collector into = {inspector->terms, listing, NULL, 0, fold};
    /* What never moves meets each rival first in one of the first two iterations. */
    uint32_t needed = count <= 2 || fp_access_moves(inspector->terms, access) ? count : 2;
    listing->pieces.count = 0;
    listing->period = 0;
    for (; into.iteration < needed && listing->pieces.count < MOST_PIECES; into.iteration++) {
        fp_terms_window(inspector->terms, inspector->first + into.iteration, 1, false);
        if (!collect(&into, access))
            break;
    }
    listing->count = into.iteration == needed ? count : into.iteration;
    if (!fp_pieces_sort(&listing->pieces, &inspector->scratch))
        listing->count = 0;
}

static const fp_listing *listing_of(fp_inspector *inspector, uint16_t access, uint32_t count)
{
    fp_listing *listing = &inspector->listings[access];
    if (listing->stamp != inspector->stamp)
        list_iterations(inspector, access, count, 0, listing);
    listing->stamp = inspector->stamp;
    return listing;
}

/* Compares all the rows of one access with all of another's, whichever iteration touches them. A row that
   many iterations read is then listed once. */
static bool apart_throughout(fp_inspector *inspector, const par_check *check, uint32_t count)
{
    fp_terms *terms = inspector->terms;
    const par_access *accesses = terms->footprint->accesses;
    if (check->a == check->b ||
        !(terms->slots[accesses[check->a].address].loads || terms->slots[accesses[check->b].address].loads))
        return false;
    fp_terms_window(terms, inspector->first, count, true);
    fp_span spans[2];
    fp_access_span(terms, check->a, &spans[0]);
    fp_access_span(terms, check->b, &spans[1]);
    if (fp_spans_satisfy(&spans[0], &spans[1], check->demand, terms->last))
        return true;
    for (int i = 0; i < 2; i++) {
        collector into = {.terms = terms, .listing = &inspector->trial[i]};
        into.listing->pieces.count = 0;
        if (!collect(&into, i == 0 ? check->a : check->b) ||
            !fp_pieces_sort(&into.listing->pieces, &inspector->scratch))
            return false;
    }
    return fp_pieces_apart(&inspector->trial[0].pieces, &inspector->trial[1].pieces, false, 1) == 1;
}

static uint32_t listed_by_both(const fp_listing *a, const fp_listing *b, uint32_t count)
{
    return (uint32_t)fp_min(count, fp_min(a->count, b->count));
}

static uint32_t inspect_apart(fp_inspector *inspector, const par_check *check, uint32_t count, bool *conflict)
{
    bool across = check->demand == PAR_APART_ACROSS;
    const fp_listing *a = listing_of(inspector, check->a, count);
    const fp_listing *b = listing_of(inspector, check->b, count);
    count = listed_by_both(a, b, count);
    uint32_t apart = fp_pieces_apart(&a->pieces, &b->pieces, across, count);
    fp_wide period = fp_gcd(a->period, b->period);
    if (apart < count && period > 1) {
        /* Columns overlap as ranges, but not modulo the length of a row. */
        fp_listing *folded = inspector->trial;
        list_iterations(inspector, check->a, count, period, &folded[0]);
        list_iterations(inspector, check->b, count, period, &folded[1]);
        apart = (uint32_t)fp_max(apart, fp_pieces_apart(&folded[0].pieces, &folded[1].pieces, across,
                                                        listed_by_both(&folded[0], &folded[1], count)));
    }
    *conflict = apart < count;
    return apart;
}

static uint32_t inspect_cover(fp_inspector *inspector, const par_check *check, uint32_t count)
{
    fp_span first;
    for (uint32_t iteration = 0; iteration < count; iteration++) {
        fp_span cover;
        fp_span covered;
        fp_terms_window(inspector->terms, inspector->first + iteration, 1, false);
        fp_access_span(inspector->terms, check->a, &cover);
        fp_access_span(inspector->terms, check->b, &covered);
        if (iteration == 0)
            first = cover;
        if (!fp_spans_satisfy(&cover, &covered, PAR_COVERS, 0) ||
            !fp_spans_satisfy(&cover, &first, PAR_COVERS, 0) ||
            !fp_spans_satisfy(&first, &cover, PAR_COVERS, 0))
            return iteration;
    }
    return count;
}

uint32_t fp_inspect(fp_inspector *inspector, const par_check *check, uint32_t count, bool *conflict)
{
    *conflict = false;
    if (check->demand != PAR_COVERS)
        return apart_throughout(inspector, check, count) ? count
                                                         : inspect_apart(inspector, check, count, conflict);
    uint32_t covered = inspect_cover(inspector, check, count);
    *conflict = covered < count;
    return covered;
}
