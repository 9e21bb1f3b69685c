#include "graph/ranges_linear.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DISJUNCTS = 8 };

const linear *linear_constant(arena *memory, int64_t number)
{
    linear *result = ARENA_NEW(memory, linear);
    result->constant = number;
    return number == INT64_MIN ? NULL : result;
}

const linear *linear_dimension(arena *memory, uint32_t dimension)
{
    linear *result = ARENA_NEW(memory, linear);
    result->of[dimension] = 1;
    return result;
}

/* INT64_MIN counts as overflow, so that every number can be negated. */
static bool add_product(int64_t a, int64_t factor, int64_t b, int64_t *sum)
{
    return !__builtin_mul_overflow(factor, b, sum) && !__builtin_add_overflow(*sum, a, sum) &&
           *sum != INT64_MIN;
}

const linear *linear_add(arena *memory, const linear *a, int64_t factor, const linear *b)
{
    if (factor == 0 || !a)
        return a;
    if (!b)
        return NULL;
    linear *sum = ARENA_NEW(memory, linear);
    bool fits = add_product(a->constant, factor, b->constant, &sum->constant);
    for (uint32_t i = 0; i < LINEAR_DIMENSIONS; i++)
        fits &= add_product(a->of[i], factor, b->of[i], &sum->of[i]);
    return fits ? sum : NULL;
}

const linear *linear_offset(arena *memory, const linear *a, int64_t number)
{
    static const linear one = {.constant = 1};
    return linear_add(memory, a, number, &one);
}

const linear *linear_scale(arena *memory, const linear *a, int64_t factor)
{
    static const linear zero;
    return linear_add(memory, &zero, factor, a);
}

static int64_t floor_quotient(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

const linear *linear_divide(arena *memory, const linear *a, int64_t divisor)
{
    if (!a)
        return NULL;
    linear *quotient = ARENA_NEW(memory, linear);
    quotient->constant = floor_quotient(a->constant, divisor);
    for (uint32_t i = 0; i < LINEAR_DIMENSIONS; i++)
        quotient->of[i] = floor_quotient(a->of[i], divisor);
    return quotient;
}

const linear *linear_substitute(arena *memory, const linear *a, uint32_t first, uint32_t count,
                                const linear *const *values)
{
    if (!a)
        return NULL;
    linear *rest = ARENA_NEW(memory, linear);
    *rest = *a;
    memset(rest->of + first, 0, count * sizeof *rest->of);
    const linear *result = rest;
    for (uint32_t i = 0; i < count; i++)
        result = linear_add(memory, result, a->of[first + i], values[i]);
    return result;
}

bool linear_equal(const linear *a, const linear *b)
{
    return a && b && memcmp(a, b, sizeof *a) == 0;
}

uint32_t linear_extent(const linear *a)
{
    uint32_t extent = LINEAR_DIMENSIONS;
    while (extent > 0 && a->of[extent - 1] == 0)
        extent--;
    return extent;
}

int64_t linear_gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

int64_t linear_stride(const linear *a)
{
    int64_t stride = 0;
    for (uint32_t i = 0; i < LINEAR_DIMENSIONS; i++)
        stride = linear_gcd(stride, a->of[i]);
    return stride;
}

int64_t linear_content(const linear *a)
{
    return linear_gcd(linear_stride(a), a->constant);
}

/* Sets */

static void release_points(void *points)
{
    isl_set_free(points);
}

static isl_set *owned(arena *memory, isl_set *points)
{
    return points ? arena_own(memory, points, release_points) : NULL;
}

static isl_set *padded_copy(isl_set *points, uint32_t dimensions)
{
    isl_size present = isl_set_dim(points, isl_dim_set);
    isl_set *copy = isl_set_copy(points);
    return present >= (isl_size)dimensions ? copy : isl_set_add_dims(copy, isl_dim_set, dimensions - present);
}

static isl_aff *to_isl(isl_set *points, const linear *a)
{
    if (!points)
        return NULL;
    isl_ctx *context = isl_set_get_ctx(points);
    isl_aff *result = isl_aff_zero_on_domain(isl_local_space_from_space(isl_set_get_space(points)));
    for (int i = 0; i < LINEAR_DIMENSIONS; i++)
        if (a->of[i] != 0)
            result =
                isl_aff_set_coefficient_val(result, isl_dim_in, i, isl_val_int_from_si(context, a->of[i]));
    return isl_aff_set_constant_val(result, isl_val_int_from_si(context, a->constant));
}

isl_set *points_all(arena *memory, isl_ctx *context)
{
    return owned(memory, isl_set_universe(isl_space_set_alloc(context, 0, 0)));
}

static isl_set *constrained(arena *memory, isl_set *points, const linear *a, isl_constraint *make(isl_aff *))
{
    if (!points || !a)
        return points;
    isl_set *result = padded_copy(points, linear_extent(a));
    return owned(memory, isl_set_add_constraint(result, make(to_isl(result, a))));
}

isl_set *points_where(arena *memory, isl_set *points, const linear *a)
{
    return linear_is_constant(a) && a->constant >= 0
               ? points
               : constrained(memory, points, a, isl_inequality_from_aff);
}

isl_set *points_where_zero(arena *memory, isl_set *points, const linear *a)
{
    return constrained(memory, points, a, isl_equality_from_aff);
}

isl_set *points_unite(arena *memory, isl_set *a, isl_set *b)
{
    if (!a || !b || a == b)
        return b ? a : NULL;
    isl_set *both = isl_set_union(padded_copy(a, (uint32_t)isl_set_dim(b, isl_dim_set)),
                                  padded_copy(b, (uint32_t)isl_set_dim(a, isl_dim_set)));
    both = isl_set_coalesce(both);
    if (isl_set_n_basic_set(both) > MOST_DISJUNCTS)
        both = isl_set_from_basic_set(isl_set_simple_hull(both));
    return owned(memory, both);
}

bool points_imply(isl_set *points, const linear *a)
{
    if (linear_is_constant(a) && a->constant >= 0)
        return true;
    if (!points || !a)
        return false;
    isl_set *against = padded_copy(points, linear_extent(a));
    isl_aff *negated = isl_aff_add_constant_si(isl_aff_neg(to_isl(against, a)), -1);
    against = isl_set_add_constraint(against, isl_inequality_from_aff(negated));
    bool is_empty = isl_set_is_empty(against) == isl_bool_true;
    isl_set_free(against);
    return is_empty;
}

bool points_raise_to_maximum(isl_set *points, const linear *a, int64_t limit, int64_t *most)
{
    if (!points || !a)
        return false;
    isl_set *padded = padded_copy(points, linear_extent(a));
    isl_aff *objective = to_isl(padded, a);
    isl_val *maximum = isl_set_max_val(padded, objective);
    /* Not a number if there are no points. */
    bool bounded = isl_val_is_nan(maximum) == isl_bool_true;
    if (isl_val_is_int(maximum) == isl_bool_true && isl_val_cmp_si(maximum, limit) <= 0) {
        bounded = true;
        if (isl_val_cmp_si(maximum, *most) > 0)
            *most = isl_val_get_num_si(maximum);
    }
    isl_val_free(maximum);
    isl_aff_free(objective);
    isl_set_free(padded);
    return bounded;
}
