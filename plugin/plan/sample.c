#include "plan/sample.h"

#include "footprint/survey.h"
#include "plan/guard.h"

#include <glib.h>

/* A few iterations show every conflict that does not depend on a constant's size. */
enum { SAMPLES = 8, FEWEST_TRIPS = 6, MOST_TRIPS = 24, OBJECT_SPACING_BITS = 36 };

struct sampler {
    const site_facts *facts;
    const term *trips;
    GHashTable *verdicts;
};

sampler *sampler_new(const site_facts *facts, const term *trips)
{
    sampler *samples = ARENA_NEW(facts->area->memory, sampler);
    *samples = (sampler){facts, trips, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    arena_own(facts->area->memory, samples->verdicts, (GDestroyNotify)g_hash_table_unref);
    return samples;
}

static uint64_t scramble(uint64_t key)
{
    key = (key ^ key >> 31) * 0x9e3779b97f4a7c15U;
    return (key ^ key >> 29) * 0xbf58476d1ce4e5b9U >> 32;
}

/* Sample 0 makes all sizes equal, as a row's length and its stride usually are. So does sample 1, small
   enough for the arrays in a struct. The others mix small and large ones. Every pointer leads to an object of
   its own. */
static int64_t made_up(uint32_t sample, uint64_t key, bool is_pointer)
{
    static const int64_t sizes[] = {5, 8, 32, 128};
    if (is_pointer)
        return (int64_t)((scramble(key) % (1U << 24) + 1) << OBJECT_SPACING_BITS);
    if (sample < 2)
        return sample ? FEWEST_TRIPS : 32;
    return sizes[scramble(key * SAMPLES + sample) % G_N_ELEMENTS(sizes)];
}

/* Integers that vary with the iteration rise with their address, like offsets or distinct indices. */
static bool read_made_up(void *context, const par_term *load, uint64_t address, int64_t *value)
{
    uint32_t sample = *(const uint32_t *)context;
    bool is_pointer = load->flags & PAR_POINTER;
    /* In the last sample pointers rise too, so that two neighbours bound a range, as in a std::vector. */
    uint64_t offset = address % (UINT64_C(1) << OBJECT_SPACING_BITS);
    if (is_pointer && sample == SAMPLES - 1)
        *value = made_up(sample, address - offset, true) + (int64_t)(offset % (1 << 24) * 1024);
    else if (is_pointer || sample % 3 != 2)
        *value = made_up(sample, address, is_pointer);
    else
        *value = (int64_t)(offset % (load->bits > 16 ? 1 << 20 : 127));
    return true;
}

/* A sample so small that an access never happens says nothing about it. */
static bool touches_something(const survey *state, unsigned region, uint64_t trips)
{
    uint64_t low = 0, high = 0;
    return !survey_extent(state, region, 0, trips, &low, &high) || high > low;
}

static void begin_sample(const guard *tables, survey *state, uint32_t *sample)
{
    int64_t *inputs = ARENA_ARRAY(tables->memory, int64_t, tables->inputs.count + 1);
    VEC_EACH(source, tables->sources)
        if (source->op == PAR_INPUT)
            inputs[tables->terms.at[source_index].number] =
                made_up(*sample, source->id, source->flags & PAR_POINTER);
    survey_begin(state, inputs, read_made_up, sample);
}

static bool holds_in(const sampler *samples, survey *state)
{
    uint64_t trips = samples->facts->area->loop ? CLAMP(survey_trips(state), FEWEST_TRIPS, MOST_TRIPS) : 1;
    int64_t constant = 0;
    if (samples->trips && term_is_constant(samples->trips, &constant))
        trips = MIN(trips, (uint64_t)MAX(constant, 1));
    return survey_batch(state, 0, trips) == trips && touches_something(state, 0, trips) &&
           touches_something(state, 1, trips);
}

static bool try_samples(const sampler *samples, span a, span b, par_demand demand)
{
    arena *scratch = arena_new();
    guard *tables = guard_new(scratch, 0);
    guard_check(tables, a, b, demand);
    guard_region(tables, a, 0);
    guard_region(tables, b, 1);
    tables->trips = guard_term(tables, samples->trips ? samples->trips : term_any(samples->facts->pool));
    par_footprint footprint = guard_footprint(tables);
    survey *state = guard_too_large(tables) ? NULL : survey_new(&footprint);
    /* A loop that starts past its end touches what no real run does, so such samples are a last resort. */
    bool holds = false, holds_past_the_end = false, any_iterates = false;
    for (uint32_t sample = 0; state && sample < SAMPLES && !holds; sample++) {
        begin_sample(tables, state, &sample);
        bool iterates = survey_trips(state) > 0;
        any_iterates |= iterates;
        *(iterates ? &holds : &holds_past_the_end) |= holds_in(samples, state);
    }
    if (state)
        survey_free(state);
    arena_free(scratch);
    return any_iterates ? holds : holds_past_the_end;
}

bool sample_holds(sampler *samples, span a, span b, par_demand demand)
{
    char *question =
        g_strdup_printf("%u %u %u %u %d", a.address->id, a.size->id, b.address->id, b.size->id, demand);
    gpointer verdict = NULL;
    if (!g_hash_table_lookup_extended(samples->verdicts, question, NULL, &verdict))
        verdict = GINT_TO_POINTER(try_samples(samples, a, b, demand));
    g_hash_table_replace(samples->verdicts, question, verdict);
    return verdict;
}
