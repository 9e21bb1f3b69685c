#include "runtime/memo.h"

/* Fewer readings are quickly inspected, and more would take too much memory. */
enum { FEWEST_READINGS = 128, MOST_READINGS = 1 << 16, MOST_MISSES = 4 * MEMO_ENTRIES };

typedef struct {
    const par_term *term; /* a load, or an input */
    uint64_t address;
    int64_t value;
} reading;

static void note(memo *known, reading made)
{
    if (known->recording && (known->recording->used == MOST_READINGS * sizeof made ||
                             !buffer_append(known->recording, &made, sizeof made)))
        known->recording = NULL;
}

/* An inspection reads each word of a table several times. */
static void note_once(memo *known, reading made)
{
    uint16_t *hint = &known->hints[made.address / sizeof(int64_t) % MEMO_HINTS];
    size_t count = known->recording->used / sizeof made;
    const reading *earlier = *hint < count ? (const reading *)known->recording->bytes + *hint : NULL;
    if (earlier && earlier->term->op != PAR_INPUT && earlier->address == made.address &&
        earlier->term->bits == made.term->bits)
        return;
    *hint = (uint16_t)count;
    note(known, made);
}

bool memo_read(void *context, const par_term *term, uint64_t address, int64_t *value)
{
    memo *known = context;
    if (!probe_read(&known->probes, term, address, value)) {
        known->recording = NULL;
        return false;
    }
    if (known->recording)
        note_once(known, (reading){term, address, *value});
    return true;
}

/* In their first order, so that each address follows from readings that have just been confirmed. */
static bool still_holds(memo *known, const buffer *readings, const int64_t *inputs)
{
    const reading *first = (const reading *)readings->bytes;
    for (const reading *each = first; each < first + readings->used / sizeof *each; each++) {
        int64_t now = 0;
        if (each->term->op == PAR_INPUT)
            now = inputs[each->term->number];
        else if (!probe_read(&known->probes, each->term, each->address, &now))
            return false;
        if (now != each->value)
            return false;
    }
    return true;
}

static uint64_t record(memo *known, survey *state, const par_footprint *footprint, const int64_t *inputs,
                       uint64_t trips)
{
    memo_entry *entry = &known->entries[known->oldest];
    entry->trips = entry->readings.used = 0;
    known->recording = &entry->readings;
    for (const par_term *term = footprint->terms; term < footprint->terms + footprint->term_count; term++)
        if (term->op == PAR_INPUT)
            note(known, (reading){term, 0, inputs[term->number]});
    uint64_t end = survey_batch(state, 0, trips);
    if (end == trips && known->recording && entry->readings.used >= FEWEST_READINGS * sizeof(reading)) {
        entry->trips = trips;
        known->oldest = (known->oldest + 1) % MEMO_ENTRIES;
    }
    known->recording = NULL;
    return end;
}

uint64_t memo_survey(memo *known, survey *state, const par_footprint *footprint, const int64_t *inputs,
                     uint64_t trips)
{
    if (known->misses == MOST_MISSES)
        return survey_batch(state, 0, trips);
    for (const memo_entry *entry = known->entries; entry < known->entries + MEMO_ENTRIES; entry++) {
        if (entry->trips == trips && still_holds(known, &entry->readings, inputs)) {
            known->misses = 0;
            return trips;
        }
    }
    known->misses++;
    return record(known, state, footprint, inputs, trips);
}
