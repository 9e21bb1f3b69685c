#include "footprint/sets.h"

/* A finite product saturates here: past FP_LIMIT, yet never mistaken for FP_INFINITY. */
#define SATURATED ((fp_wide)1 << 80)

static const fp_comb no_comb = {.period = 1};

/* The operands of one operator. It writes `result`, which is then settled. */
typedef struct {
    const par_term *term;
    const fp_shape *a, *b;
    int64_t last;
    fp_shape *result;
    unsigned flags;
} operation;

static fp_wide magnitude(fp_wide number)
{
    return number < 0 ? -number : number;
}

static bool fits_word(fp_wide number)
{
    return number == (int64_t)number;
}

static bool is_infinite(fp_wide number)
{
    return magnitude(number) >= FP_INFINITY / 2;
}

fp_wide fp_residue(fp_wide number, fp_wide period)
{
    fp_wide rest =
        fits_word(number) && fits_word(period) ? (int64_t)number % (int64_t)period : number % period;
    return rest < 0 ? rest + period : rest;
}

fp_wide fp_gcd(fp_wide a, fp_wide b)
{
    a = magnitude(a);
    b = magnitude(b);
    while (a != 1 && b > 1) {
        fp_wide rest = fp_residue(a, b);
        a = b;
        b = rest;
    }
    return b == 0 ? a : 1;
}

static fp_wide floor_quotient(fp_wide number, fp_wide divisor)
{
    return is_infinite(number) ? number : (number - fp_residue(number, divisor)) / divisor;
}

static fp_wide product(fp_wide a, fp_wide b)
{
    if (a == 0 || b == 0)
        return 0;
    if (is_infinite(a) || is_infinite(b))
        return (a < 0) == (b < 0) ? FP_INFINITY : -FP_INFINITY;
    return fp_max(-SATURATED, fp_min(a * b, SATURATED));
}

/* Bounds */

static fp_bound flat_bound(fp_wide most)
{
    return (fp_bound){most, {most, 0}};
}

static fp_bound scaled_bound(const fp_bound *bound, fp_wide factor)
{
    fp_wide most = product(bound->most, factor);
    if (is_infinite(bound->most) || is_infinite(factor))
        return flat_bound(most);
    return (fp_bound){most, {bound->line.base * factor, bound->line.slope * factor}};
}

static bool never_above(fp_line a, fp_line b, int64_t last)
{
    return a.base <= b.base && fp_at(a, last) <= fp_at(b, last);
}

static fp_line lower_on_average(fp_line a, fp_line b, int64_t last)
{
    return a.base + fp_at(a, last) <= b.base + fp_at(b, last) ? a : b;
}

/* Both bounds hold. Of lines that cross, one parallel to the opposite bound keeps iterations apart. */
static fp_bound tighter_bound(const fp_bound *a, const fp_bound *b, const fp_bound *opposite, int64_t last)
{
    fp_bound result = {fp_min(a->most, b->most), lower_on_average(a->line, b->line, last)};
    if (!opposite || is_infinite(opposite->most) || never_above(a->line, b->line, last) ||
        never_above(b->line, a->line, last))
        return result;
    if (a->line.slope == -opposite->line.slope)
        result.line = a->line;
    else if (b->line.slope == -opposite->line.slope)
        result.line = b->line;
    return result;
}

static fp_line raised_over(fp_line line, fp_line other, int64_t last)
{
    line.base += fp_max(0, fp_max(other.base - line.base, fp_at(other, last) - fp_at(line, last)));
    return line;
}

/* One of the bounds holds. */
static fp_bound looser_bound(const fp_bound *a, const fp_bound *b, int64_t last)
{
    return (fp_bound){fp_max(a->most, b->most), lower_on_average(raised_over(a->line, b->line, last),
                                                                 raised_over(b->line, a->line, last), last)};
}

/* Brings a bound within FP_LIMIT. False if that lost a finite bound. */
static bool settle_bound(fp_bound *bound, int64_t last)
{
    if (bound->most > FP_LIMIT) {
        bool was_infinite = is_infinite(bound->most);
        *bound = flat_bound(FP_INFINITY);
        return was_infinite;
    }
    fp_line *line = &bound->line;
    if (magnitude(line->base) > FP_LIMIT || magnitude(line->slope) > FP_LIMIT ||
        magnitude(fp_at(*line, last)) > FP_LIMIT) {
        *bound = flat_bound(fp_max(bound->most, -FP_LIMIT));
        return true;
    }
    fp_wide end = fp_at(*line, last);
    bound->most = fp_max(-FP_LIMIT, fp_min(bound->most, fp_max(line->base, end)));
    if (line->slope == 0)
        line->base = bound->most;
    return true;
}

/* Combs */

static void settle_comb(fp_comb *comb)
{
    if (comb->period > FP_LIMIT || comb->width > FP_LIMIT || magnitude(comb->phase.base) > FP_LIMIT ||
        magnitude(comb->phase.slope) > FP_LIMIT || (comb->period != 0 && comb->width + 1 >= comb->period))
        *comb = no_comb;
}

fp_comb fp_single_tooth(const fp_shape *shape, int64_t last)
{
    fp_line low = shape->bounds[FP_LOWER].line;
    fp_line high = shape->bounds[FP_UPPER].line;
    fp_wide width = fp_max(high.base + low.base, fp_at(high, last) + fp_at(low, last));
    if (is_infinite(width) || width > FP_LIMIT)
        return no_comb;
    return (fp_comb){{-low.base, -low.slope}, fp_max(width, 0), 0};
}

static fp_comb comb_sum(const fp_comb *a, const fp_comb *b)
{
    return (fp_comb){{a->phase.base + b->phase.base, a->phase.slope + b->phase.slope},
                     a->width + b->width,
                     fp_gcd(a->period, b->period)};
}

static fp_comb scaled_comb(const fp_comb *comb, fp_wide factor)
{
    fp_wide start = factor < 0 ? comb->phase.base + comb->width : comb->phase.base;
    if (magnitude(start) > FP_LIMIT)
        return no_comb;
    return (fp_comb){{start * factor, comb->phase.slope * factor},
                     comb->width * magnitude(factor),
                     comb->period * magnitude(factor)};
}

static void keep_wider_gap(fp_comb *best, const fp_comb *comb, const fp_comb *other)
{
    if (comb->period <= 1)
        return;
    fp_comb sum = comb_sum(comb, other);
    if (sum.period - sum.width > best->period - best->width)
        *best = sum;
}

/* The members of the result are members of a or of b. */
static void unite_combs(operation *op)
{
    const fp_comb *a = &op->a->fine;
    const fp_comb *b = &op->b->fine;
    fp_wide drift = fp_gcd(a->phase.base - b->phase.base, a->phase.slope - b->phase.slope);
    op->result->fine = (fp_comb){a->phase, 0, fp_gcd(fp_gcd(a->period, b->period), drift)};
    op->result->coarse = no_comb;
}

/* Shapes */

static void shape_range(fp_shape *shape, fp_wide least, fp_wide greatest)
{
    shape->bounds[FP_LOWER] = flat_bound(-least);
    shape->bounds[FP_UPPER] = flat_bound(greatest);
    shape->fine = no_comb;
    shape->coarse = no_comb;
}

static void shape_any(fp_shape *shape)
{
    shape_range(shape, -FP_INFINITY, FP_INFINITY);
}

static void shape_line(fp_shape *shape, fp_line line, int64_t last)
{
    fp_wide end = fp_at(line, last);
    shape->bounds[FP_LOWER] = (fp_bound){-fp_min(line.base, end), {-line.base, -line.slope}};
    shape->bounds[FP_UPPER] = (fp_bound){fp_max(line.base, end), line};
    shape->fine = (fp_comb){line, 0, 0};
    shape->coarse = no_comb;
}

const fp_shape *fp_shape_of(const fp_set *set, int64_t last, fp_shape *spare)
{
    if (set->kind == FP_SHAPED)
        return &set->shape;
    shape_line(spare, (fp_line){set->base, set->slope}, last);
    return spare;
}

static bool is_constant(const fp_shape *shape)
{
    return fp_least(shape) == fp_greatest(shape);
}

static void shift_shape(fp_shape *shape, fp_wide distance)
{
    shape->bounds[FP_LOWER].most -= distance;
    shape->bounds[FP_LOWER].line.base -= distance;
    shape->bounds[FP_UPPER].most += distance;
    shape->bounds[FP_UPPER].line.base += distance;
    shape->fine.phase.base += distance;
    shape->coarse.phase.base += distance;
}

static void scale_shape(const fp_shape *shape, fp_wide factor, fp_shape *result)
{
    for (int side = FP_LOWER; side <= FP_UPPER; side++)
        result->bounds[factor < 0 ? !side : side] = scaled_bound(&shape->bounds[side], magnitude(factor));
    result->fine = scaled_comb(&shape->fine, factor);
    result->coarse = shape->coarse.period > 1 ? scaled_comb(&shape->coarse, factor) : no_comb;
}

/* Rounds down; the divisor is positive. */
static void divide_shape(const fp_shape *shape, fp_wide divisor, fp_shape *result)
{
    shape_any(result);
    for (int side = FP_LOWER; side <= FP_UPPER; side++) {
        const fp_bound *bound = &shape->bounds[side];
        fp_wide bias = side == FP_LOWER ? divisor - 1 : 0;
        result->bounds[side] = flat_bound(floor_quotient(bound->most + bias, divisor));
        if (bound->line.slope != 0 && fp_residue(bound->line.slope, divisor) == 0)
            result->bounds[side].line =
                (fp_line){floor_quotient(bound->line.base + bias, divisor), bound->line.slope / divisor};
    }
}

static bool all_multiples(const fp_shape *shape, fp_wide divisor)
{
    const fp_comb *comb = &shape->fine;
    return fp_residue(comb->period, divisor) == 0 && fp_residue(comb->phase.base, divisor) == 0 &&
           fp_residue(comb->phase.slope, divisor) == 0;
}

/* Whether every member of a is at most (FP_UPPER), or at least (FP_LOWER), every member of b. */
static bool within_all(const fp_shape *a, const fp_shape *b, fp_side side, int64_t last)
{
    const fp_bound *mine = &a->bounds[side];
    const fp_bound *theirs = &b->bounds[!side];
    return mine->most <= -theirs->most ||
           never_above(mine->line, (fp_line){-theirs->line.base, -theirs->line.slope}, last);
}

/* Pulls a bound in to the nearest tooth of the fine comb. */
static void align_bound(fp_shape *shape, fp_side side)
{
    const fp_comb *comb = &shape->fine;
    fp_bound *bound = &shape->bounds[side];
    if (comb->period <= 1 || is_infinite(bound->most))
        return;
    fp_line phase = side == FP_UPPER ? comb->phase : (fp_line){-comb->phase.base, -comb->phase.slope};
    if (fp_residue(phase.slope, comb->period) == 0)
        bound->most -= fp_residue(bound->most - phase.base, comb->period);
    if (fp_residue(bound->line.slope - phase.slope, comb->period) == 0)
        bound->line.base -= fp_residue(bound->line.base - phase.base, comb->period);
}

/* Operators */

static void add(operation *op)
{
    const fp_shape *a = op->a;
    const fp_shape *b = op->b;
    for (int side = FP_LOWER; side <= FP_UPPER; side++) {
        const fp_bound *x = &a->bounds[side];
        const fp_bound *y = &b->bounds[side];
        op->result->bounds[side] =
            (fp_bound){x->most + y->most, {x->line.base + y->line.base, x->line.slope + y->line.slope}};
    }
    op->result->fine = comb_sum(&a->fine, &b->fine);
    op->result->coarse = no_comb;
    const fp_shape *operands[] = {a, b, a};
    for (int i = 0; i < 2; i++) {
        const fp_shape *rows = operands[i];
        const fp_shape *other = operands[i + 1];
        if (other->fine.period == 0 && rows->coarse.period > 1)
            op->result->coarse = comb_sum(&rows->coarse, &other->fine);
        if (other->fine.period == 0 || (rows->coarse.period <= 1 && rows->fine.period <= 1))
            continue;
        fp_comb tooth = fp_single_tooth(other, op->last);
        keep_wider_gap(&op->result->coarse, &rows->coarse, &tooth);
        keep_wider_gap(&op->result->coarse, &rows->coarse, &other->fine);
        keep_wider_gap(&op->result->coarse, &rows->fine, &tooth);
    }
}

static void subtract(operation *op)
{
    fp_shape negated;
    scale_shape(op->b, -1, &negated);
    operation sum = *op;
    sum.b = &negated;
    add(&sum);
}

static void multiply(operation *op)
{
    bool swap = is_constant(op->a) || (!is_constant(op->b) && op->a->bounds[FP_UPPER].line.slope == 0);
    const fp_shape *a = swap ? op->b : op->a;
    const fp_shape *b = swap ? op->a : op->b;
    if (is_constant(b)) {
        scale_shape(a, fp_least(b), op->result);
        return;
    }
    fp_wide corners[] = {product(fp_least(a), fp_least(b)), product(fp_least(a), fp_greatest(b)),
                         product(fp_greatest(a), fp_least(b)), product(fp_greatest(a), fp_greatest(b))};
    shape_range(op->result, fp_min(fp_min(corners[0], corners[1]), fp_min(corners[2], corners[3])),
                fp_max(fp_max(corners[0], corners[1]), fp_max(corners[2], corners[3])));
    if (fp_least(a) >= 0 && fp_least(b) >= 0) {
        op->result->bounds[FP_LOWER] = scaled_bound(&a->bounds[FP_LOWER], fp_least(b));
        op->result->bounds[FP_UPPER] = scaled_bound(&a->bounds[FP_UPPER], fp_greatest(b));
    }
}

static fp_wide truncated_quotient(fp_wide number, fp_wide divisor)
{
    return is_infinite(number) ? number : number / divisor;
}

/* A divisor of 0 among others adds no member: the program would stop there. */
static void doubt_divisor(operation *op)
{
    if (fp_least(op->b) <= 0 && fp_greatest(op->b) >= 0)
        op->flags |= FP_DOUBTFUL;
}

static void divide(operation *op)
{
    fp_wide least = fp_least(op->a);
    fp_wide greatest = fp_greatest(op->a);
    fp_wide divisor = fp_least(op->b);
    doubt_divisor(op);
    if (is_constant(op->b) && divisor == 0) {
        shape_any(op->result);
    } else if (is_constant(op->b)) {
        fp_shape quotient;
        fp_wide size = magnitude(divisor);
        if (least >= 0 || all_multiples(op->a, size))
            divide_shape(op->a, size, &quotient);
        else
            shape_range(&quotient, truncated_quotient(least, size), truncated_quotient(greatest, size));
        scale_shape(&quotient, divisor < 0 ? -1 : 1, op->result);
    } else if (divisor >= 0) {
        shape_range(op->result, truncated_quotient(fp_min(least, 0), fp_max(divisor, 1)),
                    truncated_quotient(fp_max(greatest, 0), fp_max(divisor, 1)));
    } else {
        shape_range(op->result, -fp_max(-least, greatest), fp_max(-least, greatest));
    }
}

static void take_remainder(operation *op)
{
    fp_wide least = fp_least(op->a);
    fp_wide greatest = fp_greatest(op->a);
    fp_wide divisor = fp_max(-fp_least(op->b), fp_greatest(op->b));
    doubt_divisor(op);
    if (divisor == 0) {
        shape_any(op->result);
    } else if (is_constant(op->b) && !is_infinite(least) && !is_infinite(greatest) &&
               least / divisor == greatest / divisor) {
        *op->result = *op->a;
        shift_shape(op->result, -(least / divisor * divisor));
    } else {
        shape_range(op->result, fp_max(fp_min(least, 0), 1 - divisor),
                    fp_min(fp_max(greatest, 0), divisor - 1));
    }
}

static void shift_by(const fp_shape *shape, fp_wide count, fp_shape *result)
{
    if (count >= 0)
        scale_shape(shape, (fp_wide)1 << count, result);
    else
        divide_shape(shape, (fp_wide)1 << -count, result);
}

static void shift(operation *op)
{
    fp_wide fewest = fp_least(op->b);
    fp_wide most = fp_greatest(op->b);
    if (most > 63 || fewest > 63) {
        shape_any(op->result);
        return;
    }
    /* Past 64 places to the right, no number within FP_LIMIT changes any more. */
    shift_by(op->a, fp_max(most, -64), op->result);
    if (fewest == most)
        return;
    fp_shape other;
    shift_by(op->a, fp_max(fewest, -64), &other);
    fp_wide least = fp_min(fp_least(&other), fp_least(op->result));
    fp_wide greatest = fp_max(fp_greatest(&other), fp_greatest(op->result));
    shape_range(op->result, least, greatest);
}

static bool is_power_of_two(fp_wide number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

static void mask(operation *op)
{
    const fp_shape *a = is_constant(op->a) ? op->b : op->a;
    const fp_shape *b = is_constant(op->a) ? op->a : op->b;
    fp_wide bits = fp_least(b);
    if (is_constant(b) && is_constant(a)) {
        shape_range(op->result, fp_least(a) & bits, fp_least(a) & bits);
    } else if (is_constant(b) && is_power_of_two(bits + 1) && fp_least(a) >= 0 && fp_greatest(a) <= bits) {
        *op->result = *a;
    } else if (is_constant(b) && is_power_of_two(-bits)) {
        fp_shape quotient;
        divide_shape(a, -bits, &quotient);
        scale_shape(&quotient, -bits, op->result);
    } else if (fp_least(a) >= 0 || bits >= 0) {
        shape_range(op->result, 0,
                    fp_min(fp_least(a) >= 0 ? fp_greatest(a) : FP_INFINITY,
                           bits >= 0 ? fp_greatest(b) : FP_INFINITY));
    } else {
        shape_any(op->result);
    }
}

static void extreme(operation *op)
{
    fp_side side = op->term->op == PAR_MIN ? FP_UPPER : FP_LOWER;
    if (within_all(op->a, op->b, side, op->last)) {
        *op->result = *op->a;
    } else if (within_all(op->b, op->a, side, op->last)) {
        *op->result = *op->b;
    } else {
        op->result->bounds[side] = tighter_bound(&op->a->bounds[side], &op->b->bounds[side], 0, op->last);
        op->result->bounds[!side] = looser_bound(&op->a->bounds[!side], &op->b->bounds[!side], op->last);
        unite_combs(op);
    }
}

static void wrap(operation *op)
{
    fp_wide modulus = fp_type_modulus(op->term);
    fp_wide start = fp_type_least(op->term);
    fp_wide least = fp_least(op->a);
    fp_wide greatest = fp_greatest(op->a);
    fp_wide offset = is_infinite(least) ? 0 : (least - start) & -modulus;
    if (fp_type_holds(op->term, least - offset, greatest - offset)) {
        *op->result = *op->a;
        shift_shape(op->result, -offset);
    } else if (start + modulus > FP_LIMIT && least >= 0) {
        /* A size_t with no known end is no likelier to wrap round than the number that it came from. */
        shape_range(op->result, 0, FP_INFINITY);
    } else {
        shape_range(op->result, start, start + modulus - 1);
    }
}

static void if_fits(operation *op)
{
    if (fp_type_holds(op->term, fp_least(op->b), fp_greatest(op->b)))
        *op->result = *op->a;
    else
        shape_any(op->result);
}

static void steps(operation *op)
{
    fp_wide step = fp_least(op->b);
    if (is_constant(op->b) && step != 0 && all_multiples(op->a, magnitude(step)) &&
        (step > 0 ? fp_least(op->a) >= 0 : fp_greatest(op->a) <= 0))
        divide(op);
    else
        shape_any(op->result);
}

static void either(operation *op)
{
    for (int side = FP_LOWER; side <= FP_UPPER; side++)
        op->result->bounds[side] = looser_bound(&op->a->bounds[side], &op->b->bounds[side], op->last);
    unite_combs(op);
    op->flags |= FP_SCATTERED;
}

/* Any member of a may be the least of the true set, so the result holds them all. */
static void between(operation *op)
{
    op->result->bounds[FP_LOWER] = op->a->bounds[FP_LOWER];
    op->result->bounds[FP_UPPER] = looser_bound(&op->a->bounds[FP_UPPER], &op->b->bounds[FP_UPPER], op->last);
    op->result->fine = no_comb;
    op->result->coarse = no_comb;
    op->flags &= ~(unsigned)FP_SCATTERED;
}

static void clamp(operation *op)
{
    fp_side side = op->term->op == PAR_AT_MOST ? FP_UPPER : FP_LOWER;
    *op->result = *op->a;
    if (within_all(op->a, op->b, side, op->last))
        return;
    op->result->bounds[side] =
        tighter_bound(&op->a->bounds[side], &op->b->bounds[side], &op->a->bounds[!side], op->last);
    align_bound(op->result, side);
    op->flags |= FP_DOUBTFUL;
}

static void (*const operators[])(operation *) = {
    [PAR_ADD] = add,       [PAR_SUB] = subtract,       [PAR_MUL] = multiply,
    [PAR_DIV] = divide,    [PAR_MOD] = take_remainder, [PAR_SHIFT] = shift,
    [PAR_AND] = mask,      [PAR_MIN] = extreme,        [PAR_MAX] = extreme,
    [PAR_WRAP] = wrap,     [PAR_IF_FITS] = if_fits,    [PAR_STEPS] = steps,
    [PAR_EITHER] = either, [PAR_BETWEEN] = between,    [PAR_AT_LEAST] = clamp,
    [PAR_AT_MOST] = clamp,
};

/* Sets */

static bool set_if_fits(fp_set *set, fp_wide base, fp_wide slope, int64_t last, unsigned flags)
{
    if (!fits_word(base) || !fits_word(slope) || !fits_word(base + slope * last))
        return false;
    fp_set_line(set, (int64_t)base, (int64_t)slope);
    set->flags = flags & FP_DOUBTFUL;
    return true;
}

/* Restores the limits on a freshly computed shape, and finds the simplest kind for it. */
static void settle(fp_set *set, int64_t last, unsigned flags)
{
    fp_shape *shape = &set->shape;
    for (int side = FP_LOWER; side <= FP_UPPER; side++)
        if (!settle_bound(&shape->bounds[side], last))
            flags |= FP_HUGE;
    fp_wide least = fp_least(shape);
    fp_wide greatest = fp_greatest(shape);
    fp_line high = shape->bounds[FP_UPPER].line;
    fp_line low = shape->bounds[FP_LOWER].line;
    fp_line width = {high.base + low.base, high.slope + low.slope};
    if (least > greatest || (width.base < 0 && fp_at(width, last) < 0)) {
        set->kind = FP_EMPTY;
        set->flags = 0;
        return;
    }
    if (least == greatest && set_if_fits(set, least, 0, last, flags))
        return;
    if (width.base == 0 && width.slope == 0) {
        if (greatest - least == magnitude(high.slope * last) &&
            set_if_fits(set, high.base, high.slope, last, flags))
            return;
        shape->fine = (fp_comb){high, 0, 0};
    }
    settle_comb(&shape->fine);
    settle_comb(&shape->coarse);
    set->kind = FP_SHAPED;
    set->flags = is_infinite(least) || is_infinite(greatest) ? flags : flags & ~(unsigned)FP_HUGE;
}

void fp_set_range(fp_set *set, fp_wide least, fp_wide greatest)
{
    shape_range(&set->shape, least, greatest);
    settle(set, 0, 0);
}

void fp_set_any(fp_set *set)
{
    fp_set_range(set, -FP_INFINITY, FP_INFINITY);
}

void fp_set_type(fp_set *set, const par_term *term)
{
    fp_set_range(set, fp_type_least(term), fp_type_least(term) + fp_type_modulus(term) - 1);
}

void fp_apply(const par_term *term, const fp_set *a, const fp_set *b, int64_t last, fp_set *result)
{
    if (term->op == PAR_WRAP)
        b = a;
    if (a->kind == FP_EMPTY && term->op == PAR_EITHER) {
        *result = *b;
        return;
    }
    if (b->kind == FP_EMPTY &&
        (term->op == PAR_EITHER || term->op == PAR_BETWEEN || term->op == PAR_IF_FITS)) {
        *result = *a;
        return;
    }
    if (a->kind == FP_EMPTY || b->kind == FP_EMPTY) {
        result->kind = FP_EMPTY;
        result->flags = 0;
        return;
    }
    fp_shape spare[2];
    operation op = {term,
                    fp_shape_of(a, last, &spare[0]),
                    fp_shape_of(b, last, &spare[1]),
                    last,
                    &result->shape,
                    a->flags | b->flags};
    operators[term->op](&op);
    settle(result, last, op.flags);
}
