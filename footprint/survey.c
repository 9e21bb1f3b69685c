#include "footprint/survey.h"

#include "footprint/inspect.h"

#include <stdlib.h>

enum { FIRST_LOOK = 16, LOOK_GROWTH = 8, COST_SAMPLES = 4, REGIONS = 32 };

/* An access this wide is probably bounded only by the type of an index. */
#define VAST ((fp_wide)1 << 31)

typedef struct {
    uint64_t stamp;
    fp_span span;
} remembered_span;

/* Empty if least > greatest. */
typedef struct {
    fp_wide least, greatest;
} byte_range;

struct survey {
    fp_terms terms;
    fp_inspector inspector;
    remembered_span *spans; /* by access, for the window of the last closed form */
    uint16_t *open_checks;  /* those that it left undecided */
    uint16_t open_count;
    uint32_t regions; /* those that have accesses */
    uint32_t look;    /* iterations that an inspection starts with */

    uint64_t first, count; /* the last batch */
    bool has_conflict;
    uint16_t conflict;
    bool has_extents;    /* whether `extents` describes the batch's moving accesses */
    byte_range *extents; /* by region, then iteration */
};

static const byte_range no_bytes = {FP_INFINITY, -FP_INFINITY};

survey *survey_new(const par_footprint *footprint)
{
    survey *state = calloc(1, sizeof *state);
    if (!state)
        return NULL;
    state->spans = malloc(sizeof(remembered_span) * (footprint->access_count + 1U));
    state->open_checks = malloc(sizeof(uint16_t) * (footprint->check_count + 1U));
    if (!state->spans || !state->open_checks || !fp_terms_init(&state->terms, footprint) ||
        !fp_inspector_init(&state->inspector, &state->terms)) {
        survey_free(state);
        return NULL;
    }
    for (uint16_t i = 0; i < footprint->access_count; i++) {
        state->spans[i].stamp = 0;
        state->regions |= footprint->accesses[i].regions;
    }
    return state;
}

void survey_free(survey *state)
{
    if (!state)
        return;
    fp_inspector_release(&state->inspector);
    fp_terms_release(&state->terms);
    free(state->spans);
    free(state->open_checks);
    free(state->extents);
    free(state);
}

void survey_begin(survey *state, const int64_t *inputs, survey_reader *read, void *context)
{
    fp_terms_begin(&state->terms, inputs, read, context);
    state->look = FIRST_LOOK;
    state->count = 0;
    state->has_conflict = false;
}

bool survey_value(survey *state, uint16_t term, int64_t *value)
{
    fp_terms_refresh(&state->terms);
    fp_terms_window(&state->terms, 0, FP_LONGEST_WINDOW, false);
    const fp_set *set = fp_evaluate(&state->terms, term);
    if (!fp_is_number(set) || set->flags & FP_DOUBTFUL)
        return false;
    *value = set->base;
    return true;
}

uint64_t survey_trips(survey *state)
{
    int64_t trips = 0;
    if (!survey_value(state, state->terms.footprint->trips, &trips))
        return SURVEY_UNKNOWN;
    return trips < 0 ? 0 : (uint64_t)trips;
}

uint64_t survey_cost(survey *state, uint64_t trips)
{
    fp_terms *terms = &state->terms;
    uint16_t cost = terms->footprint->cost;
    /* Where the end is unknown, a later iteration may not exist. */
    if (trips > FP_LONGEST_WINDOW || (terms->chain_count > 0 && trips > COST_SAMPLES))
        trips = COST_SAMPLES;
    uint64_t samples = trips < COST_SAMPLES ? trips : COST_SAMPLES;
    if (samples == 0 || terms->slots[cost].lifetime != FP_FOR_WINDOW)
        samples = 1;
    fp_terms_refresh(terms);
    fp_wide total = 0;
    uint64_t known = 0;
    for (; known < samples; known++) {
        fp_terms_window(terms, trips * (2 * known + 1) / (2 * samples), 1, false);
        const fp_set *set = fp_evaluate(terms, cost);
        fp_shape spare;
        fp_wide most = set->kind == FP_EMPTY ? 0 : fp_greatest(fp_shape_of(set, 0, &spare));
        if (most > FP_LIMIT)
            return SURVEY_UNKNOWN;
        total += fp_max(most, 0);
    }
    return (uint64_t)(total / known);
}

/* The closed form */

static const fp_span *span_of(survey *state, uint16_t access)
{
    remembered_span *known = &state->spans[access];
    if (known->stamp != state->terms.stamps[FP_FOR_WINDOW]) {
        fp_access_span(&state->terms, access, &known->span);
        known->stamp = state->terms.stamps[FP_FOR_WINDOW];
    }
    return &known->span;
}

/* Computes the span of every access in a region. False if single iterations may have much smaller ones. */
static bool bound_regions(survey *state)
{
    const par_footprint *footprint = state->terms.footprint;
    bool tight = true;
    for (uint16_t i = 0; state->regions != 0 && i < footprint->access_count; i++) {
        if (footprint->accesses[i].regions == 0)
            continue;
        const fp_span *span = span_of(state, i);
        if (!span->is_empty && fp_access_moves(&state->terms, i) &&
            span->bytes.bounds[FP_UPPER].line.base + span->bytes.bounds[FP_LOWER].line.base >= VAST)
            tight = false;
    }
    return tight;
}

/* Whether the batch needs no inspection. */
static bool try_closed_form(survey *state)
{
    const par_footprint *footprint = state->terms.footprint;
    fp_terms_window(&state->terms, state->first, state->count, false);
    state->open_count = 0;
    for (uint16_t i = 0; i < footprint->check_count; i++) {
        const par_check *check = &footprint->checks[i];
        if (!fp_spans_satisfy(span_of(state, check->a), span_of(state, check->b), check->demand,
                              state->terms.last))
            state->open_checks[state->open_count++] = i;
    }
    return bound_regions(state) && state->open_count == 0;
}

/* Inspection */

static uint32_t inspect_open_checks(survey *state, uint32_t count)
{
    fp_inspector_start(&state->inspector, state->first);
    for (uint16_t i = 0; i < state->open_count && count > 0; i++) {
        bool conflict = false;
        uint16_t check = state->open_checks[i];
        uint32_t passed =
            fp_inspect(&state->inspector, &state->terms.footprint->checks[check], count, &conflict);
        if (passed < count) {
            count = passed;
            state->has_conflict = conflict;
            state->conflict = check;
        }
    }
    return count;
}

/* Looks ever further ahead, so that the work stays in proportion to the batch that it finds. */
static void inspect_batch(survey *state)
{
    for (uint32_t look = state->look;; look *= LOOK_GROWTH) {
        uint32_t tried = look < state->count ? look : (uint32_t)state->count;
        uint32_t passed = inspect_open_checks(state, tried);
        if (passed < tried || passed == state->count) {
            state->count = passed;
            state->look = 2 * passed + FIRST_LOOK;
            return;
        }
    }
}

static void widen(byte_range *range, fp_wide least, fp_wide greatest)
{
    range->least = fp_min(range->least, least);
    range->greatest = fp_max(range->greatest, greatest);
}

static void record_iteration(survey *state, uint64_t iteration, unsigned region_count)
{
    const par_footprint *footprint = state->terms.footprint;
    byte_range *extents = &state->extents[iteration];
    fp_terms_window(&state->terms, state->first + iteration, 1, false);
    for (size_t region = 0; region < region_count; region++)
        extents[region * FP_INSPECTED] = no_bytes;
    for (uint16_t i = 0; i < footprint->access_count; i++) {
        uint32_t regions = footprint->accesses[i].regions;
        if (regions == 0 || !fp_access_moves(&state->terms, i))
            continue;
        fp_span span;
        fp_access_span(&state->terms, i, &span);
        for (; regions != 0 && !span.is_empty; regions &= regions - 1)
            widen(&extents[(size_t)__builtin_ctz(regions) * FP_INSPECTED], fp_least(&span.bytes),
                  fp_greatest(&span.bytes));
    }
}

/* Without the memory for this, the closed form's extents still hold. */
static void record_extents(survey *state)
{
    unsigned region_count = REGIONS - (unsigned)__builtin_clz(state->regions);
    if (!state->extents)
        state->extents = malloc(sizeof(byte_range) * FP_INSPECTED * region_count);
    state->has_extents = state->extents != NULL;
    for (uint64_t iteration = 0; state->has_extents && iteration < state->count; iteration++)
        record_iteration(state, iteration, region_count);
}

uint64_t survey_batch(survey *state, uint64_t first, uint64_t limit)
{
    state->first = first;
    state->count = 0;
    state->has_conflict = false;
    state->has_extents = false;
    limit = limit < FP_LONGEST_WINDOW ? limit : FP_LONGEST_WINDOW;
    if (first >= limit)
        return first;
    fp_terms_refresh(&state->terms);
    state->count = fp_terms_follow_chains(&state->terms, first, limit - first);
    /* A shorter window may stop before an index wraps, or before a distant dependence. */
    while (state->count > 0 && !try_closed_form(state)) {
        if (state->count <= FP_INSPECTED) {
            inspect_batch(state);
            if (state->regions != 0)
                record_extents(state);
            break;
        }
        state->count = state->count / 2 > FP_INSPECTED ? state->count / 2 : FP_INSPECTED;
    }
    return first + state->count;
}

bool survey_conflict(const survey *state, uint16_t *check)
{
    if (state->has_conflict)
        *check = state->conflict;
    return state->has_conflict;
}

static fp_wide most_among(const fp_bound *bound, int64_t from, int64_t to)
{
    return fp_min(bound->most, fp_max(fp_at(bound->line, from), fp_at(bound->line, to)));
}

static byte_range region_range(const survey *state, unsigned region, int64_t from, int64_t to)
{
    const par_footprint *footprint = state->terms.footprint;
    byte_range range = no_bytes;
    for (uint16_t i = 0; i < footprint->access_count; i++) {
        const fp_span *span = &state->spans[i].span;
        if (!(footprint->accesses[i].regions >> region & 1) || span->is_empty ||
            (state->has_extents && fp_access_moves(&state->terms, i)))
            continue;
        fp_wide least = -most_among(&span->bytes.bounds[FP_LOWER], from, to);
        fp_wide greatest = most_among(&span->bytes.bounds[FP_UPPER], from, to);
        if (least <= greatest)
            widen(&range, least, greatest);
    }
    for (int64_t iteration = from; state->has_extents && iteration <= to; iteration++) {
        const byte_range *own = &state->extents[(size_t)region * FP_INSPECTED + (size_t)iteration];
        widen(&range, own->least, own->greatest);
    }
    return range;
}

bool survey_extent(const survey *state, unsigned region, uint64_t first, uint64_t count, uint64_t *low,
                   uint64_t *high)
{
    uint64_t from = first - state->first;
    if (region >= REGIONS || !(state->regions >> region & 1) || first < state->first || from > state->count ||
        count > state->count - from)
        return false;
    byte_range range =
        count == 0 ? no_bytes : region_range(state, region, (int64_t)from, (int64_t)(from + count - 1));
    if (range.least > range.greatest)
        range = (byte_range){0, -1};
    if (range.least < 0 || range.greatest >= FP_LIMIT)
        return false;
    *low = (uint64_t)range.least;
    *high = (uint64_t)(range.greatest + 1);
    return true;
}
