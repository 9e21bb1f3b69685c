/* Linear expressions over numbered dimensions, and isl's sets of the points that satisfy them. */
#ifndef LIBPAR_GRAPH_RANGES_LINEAR_H
#define LIBPAR_GRAPH_RANGES_LINEAR_H

#include "ir/arena.h"

#include <isl/set.h>
#include <stdbool.h>

enum { LINEAR_DIMENSIONS = 48 };

/* Never changed once made. NULL is an unknown number: overflow gives it, and every operation passes it on. */
typedef struct {
    int64_t constant;
    int64_t of[LINEAR_DIMENSIONS];
} linear;

const linear *linear_constant(arena *memory, int64_t number);
const linear *linear_dimension(arena *memory, uint32_t dimension);
/* a + factor * b */
const linear *linear_add(arena *memory, const linear *a, int64_t factor, const linear *b);
const linear *linear_offset(arena *memory, const linear *a, int64_t number);
const linear *linear_scale(arena *memory, const linear *a, int64_t factor);
/* Rounds each number down; the divisor is positive. */
const linear *linear_divide(arena *memory, const linear *a, int64_t divisor);
/* Replaces `count` dimensions, from `first` on, all at once. */
const linear *linear_substitute(arena *memory, const linear *a, uint32_t first, uint32_t count,
                                const linear *const *values);
bool linear_equal(const linear *a, const linear *b);

/* One more than the last dimension that it mentions. */
uint32_t linear_extent(const linear *a);

static inline bool linear_is_constant(const linear *a)
{
    return a && linear_extent(a) == 0;
}

int64_t linear_gcd(int64_t a, int64_t b);
/* The greatest common divisor of its coefficients, and of those and its constant. */
int64_t linear_stride(const linear *a);
int64_t linear_content(const linear *a);

/* The arena owns every set, and no function consumes one. Dimensions that a set lacks are free in it.
   NULL stands for a set that is not being computed, or that isl gave up on. */
isl_set *points_all(arena *memory, isl_ctx *context);
/* The points where a >= 0, and where a == 0. An unknown `a` excludes none. */
isl_set *points_where(arena *memory, isl_set *points, const linear *a);
isl_set *points_where_zero(arena *memory, isl_set *points, const linear *a);
/* May hold more than the union. */
isl_set *points_unite(arena *memory, isl_set *a, isl_set *b);
/* Whether a >= 0 is certain at every point. */
bool points_imply(isl_set *points, const linear *a);
/* Raises *most to the greatest value of `a`. False if that is unknown or passes `limit`. */
bool points_raise_to_maximum(isl_set *points, const linear *a, int64_t limit, int64_t *most);

#endif
