/* Most terms are one number in each iteration. These need no shape, and only machine arithmetic. */
#ifndef LIBPAR_FOOTPRINT_EXACT_H
#define LIBPAR_FOOTPRINT_EXACT_H

#include "footprint/sets.h"

/* False on overflow, or if the result is no line. */
static inline bool fp_combine_lines(const par_term *term, const fp_set *a, const fp_set *b, int64_t last,
                                    fp_set *result)
{
    bool numbers = (a->slope | b->slope) == 0;
    switch (term->op) {
    case PAR_ADD:
        return !__builtin_add_overflow(a->base, b->base, &result->base) &&
               !__builtin_add_overflow(a->slope, b->slope, &result->slope);
    case PAR_SUB:
        return !__builtin_sub_overflow(a->base, b->base, &result->base) &&
               !__builtin_sub_overflow(a->slope, b->slope, &result->slope);
    case PAR_MUL:
        return (a->slope == 0 || b->slope == 0) && !__builtin_mul_overflow(a->base, b->base, &result->base) &&
               !__builtin_mul_overflow(a->slope | b->slope, a->slope ? b->base : a->base, &result->slope);
    case PAR_WRAP:
    case PAR_IF_FITS: {
        fp_wide end = b->base + (fp_wide)b->slope * last;
        fp_set_line(result, a->base, a->slope);
        return fp_type_holds(term, fp_min(b->base, end), fp_max(b->base, end));
    }
    case PAR_DIV:
    case PAR_MOD:
        if (!numbers || b->base <= 0)
            return false;
        fp_set_line(result, term->op == PAR_DIV ? a->base / b->base : a->base % b->base, 0);
        return true;
    case PAR_MIN:
    case PAR_MAX:
        fp_set_line(result, (a->base < b->base) == (term->op == PAR_MIN) ? a->base : b->base, 0);
        return numbers;
    default:
        return false;
    }
}

/* As fp_apply, with b == a for PAR_WRAP. False leaves the work to that. */
static inline bool fp_apply_exactly(const par_term *term, const fp_set *a, const fp_set *b, int64_t last,
                                    fp_set *result)
{
    int64_t end = 0;
    result->kind = FP_EXACT;
    if (a->kind != FP_EXACT || b->kind != FP_EXACT || !fp_combine_lines(term, a, b, last, result))
        return false;
    result->flags = a->flags | b->flags;
    return !__builtin_mul_overflow(result->slope, last, &end) &&
           !__builtin_add_overflow(end, result->base, &end);
}

#endif
