#include "footprint/spans.h"

/* Pairs of iterations, one of a and one of b, that form a triangle. A linear function of the pair is at its
   extremes in the corners. */
typedef struct {
    struct {
        int64_t a, b;
    } corners[3];
} pairs;

void fp_span_of(const fp_set *address, const fp_set *size, int64_t last, fp_span *span)
{
    fp_shape spare;
    fp_bound length = {size->base, {size->base, 0}};
    if (size->kind != FP_EMPTY && !fp_is_number(size))
        length = fp_shape_of(size, last, &spare)->bounds[FP_UPPER];
    span->is_empty = address->kind == FP_EMPTY || size->kind == FP_EMPTY || length.most <= 0;
    span->is_fixed =
        fp_is_number(address) && fp_is_number(size) && !((address->flags | size->flags) & FP_DOUBTFUL);
    if (span->is_empty)
        return;
    fp_shape *bytes = &span->bytes;
    if (address->flags & FP_HUGE) {
        fp_set anywhere;
        fp_set_any(&anywhere);
        *bytes = anywhere.shape;
        return;
    }
    if (fp_shape_of(address, last, bytes) != bytes)
        *bytes = address->shape;
    fp_bound *high = &bytes->bounds[FP_UPPER];
    high->most += length.most - 1;
    high->line.base += length.line.base - 1;
    high->line.slope += length.line.slope;
    bytes->fine.width += length.most - 1;
    bytes->coarse.width += length.most - 1;
}

static bool always_below(const fp_shape *a, const fp_shape *b, const pairs *among, bool swapped)
{
    for (int i = 0; i < 3; i++) {
        int64_t in_a = swapped ? among->corners[i].b : among->corners[i].a;
        int64_t in_b = swapped ? among->corners[i].a : among->corners[i].b;
        if (fp_at(a->bounds[FP_UPPER].line, in_a) >= -fp_at(b->bounds[FP_LOWER].line, in_b))
            return false;
    }
    return true;
}

static bool holds_multiple(fp_wide least, fp_wide greatest, fp_wide period)
{
    return least + fp_residue(-least, period) <= greatest;
}

static fp_line slowest_phase(const fp_comb *comb, fp_wide period)
{
    fp_wide slope = fp_residue(comb->phase.slope, period);
    return (fp_line){comb->phase.base, slope > period / 2 ? slope - period : slope};
}

static bool combs_miss(const fp_comb *a, const fp_comb *b, const pairs *among)
{
    fp_wide period = fp_gcd(a->period, b->period);
    if (period == 1)
        return false;
    /* Fields of a structure: whatever the iterations, the teeth keep their distance. */
    fp_wide grain = fp_gcd(period, fp_gcd(a->phase.slope, b->phase.slope));
    fp_wide distance = a->phase.base - b->phase.base;
    if (grain > 1 && !holds_multiple(distance - b->width, distance + a->width, grain))
        return true;
    if (period == 0)
        return false;
    /* Columns: the teeth drift, but by less than a period. */
    fp_line phase_a = slowest_phase(a, period);
    fp_line phase_b = slowest_phase(b, period);
    fp_wide least = 0;
    fp_wide greatest = 0;
    for (int i = 0; i < 3; i++) {
        distance = fp_at(phase_a, among->corners[i].a) - fp_at(phase_b, among->corners[i].b);
        least = i == 0 ? distance : fp_min(least, distance);
        greatest = i == 0 ? distance : fp_max(greatest, distance);
    }
    return !holds_multiple(least - b->width, greatest + a->width, period);
}

static bool apart_among(const fp_shape *a, const fp_shape *b, const pairs *among, int64_t last)
{
    if (always_below(a, b, among, false) || always_below(b, a, among, true))
        return true;
    const fp_comb of_a[] = {a->fine, a->coarse, fp_single_tooth(a, last)};
    const fp_comb of_b[] = {b->fine, b->coarse, fp_single_tooth(b, last)};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (combs_miss(&of_a[i], &of_b[j], among))
                return true;
    return false;
}

bool fp_spans_satisfy(const fp_span *a, const fp_span *b, par_demand demand, int64_t last)
{
    const fp_shape *x = &a->bytes;
    const fp_shape *y = &b->bytes;
    if (demand == PAR_COVERS)
        return a->is_fixed && (b->is_empty || (!a->is_empty && fp_least(x) <= fp_least(y) &&
                                               fp_greatest(y) <= fp_greatest(x)));
    if (a->is_empty || b->is_empty || fp_greatest(x) < fp_least(y) || fp_greatest(y) < fp_least(x))
        return true;
    if (demand == PAR_APART && !apart_among(x, y, &(pairs){{{0, 0}, {0, 0}, {last, last}}}, last))
        return false;
    const pairs a_earlier = {{{0, 1}, {0, last}, {last - 1, last}}};
    return last == 0 ||
           (apart_among(x, y, &a_earlier, last) && (a == b || apart_among(y, x, &a_earlier, last)));
}
