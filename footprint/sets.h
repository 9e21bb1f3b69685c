/* Sets of integers that move with the iteration, and the operators of abi/footprint.h on them.
   They describe a window of iterations, numbered from 0 to `last`. */
#ifndef LIBPAR_FOOTPRINT_SETS_H
#define LIBPAR_FOOTPRINT_SETS_H

#include "abi/footprint.h"

#include <stdbool.h>

/* Stored numbers stay within FP_LIMIT, so that a product of two cannot overflow. */
typedef __int128 fp_wide;
#define FP_LIMIT ((fp_wide)1 << 63)
#define FP_INFINITY ((fp_wide)1 << 100)
#define FP_LONGEST_WINDOW ((uint64_t)1 << 60)

typedef struct {
    fp_wide base, slope;
} fp_line;

/* An upper bound, both as a constant and as a line. Both are FP_INFINITY if there is none. */
typedef struct {
    fp_wide most;
    fp_line line;
} fp_bound;

/* phase + [0, width] + any multiple of period. A period of 1 says nothing. */
typedef struct {
    fp_line phase;
    fp_wide width, period;
} fp_comb;

/* The lower side bounds the negated members, so that one piece of code serves both sides. */
typedef enum { FP_LOWER, FP_UPPER } fp_side;

typedef struct {
    fp_bound bounds[2];
    fp_comb fine;   /* the elements of an array */
    fp_comb coarse; /* its rows */
} fp_shape;

typedef enum { FP_EMPTY, FP_EXACT, FP_SHAPED } fp_kind;

enum {
    FP_DOUBTFUL = 1 << 0, /* the true set may be empty */
    FP_HUGE = 1 << 1,     /* members may pass FP_LIMIT, so as an address it may wrap round to anywhere */
    FP_SCATTERED = 1 << 2 /* the hull of parts that fp_each_part can list */
};

typedef struct {
    fp_kind kind;
    unsigned flags;
    int64_t base, slope; /* FP_EXACT */
    fp_shape shape;      /* FP_SHAPED */
} fp_set;

static inline fp_wide fp_min(fp_wide a, fp_wide b)
{
    return a < b ? a : b;
}

static inline fp_wide fp_max(fp_wide a, fp_wide b)
{
    return a > b ? a : b;
}

static inline fp_wide fp_at(fp_line line, int64_t iteration)
{
    return line.base + line.slope * iteration;
}

static inline fp_wide fp_least(const fp_shape *shape)
{
    return -shape->bounds[FP_LOWER].most;
}

static inline fp_wide fp_greatest(const fp_shape *shape)
{
    return shape->bounds[FP_UPPER].most;
}

static inline bool fp_is_number(const fp_set *set)
{
    return set->kind == FP_EXACT && set->slope == 0;
}

static inline void fp_set_line(fp_set *set, int64_t base, int64_t slope)
{
    set->kind = FP_EXACT;
    set->flags = 0;
    set->base = base;
    set->slope = slope;
}

static inline fp_wide fp_type_modulus(const par_term *term)
{
    return (fp_wide)1 << (term->bits == 0 || term->bits > 64 ? 64 : term->bits);
}

static inline fp_wide fp_type_least(const par_term *term)
{
    return term->flags & PAR_SIGNED ? -fp_type_modulus(term) / 2 : 0;
}

static inline bool fp_type_holds(const par_term *term, fp_wide least, fp_wide greatest)
{
    return least >= fp_type_least(term) && greatest < fp_type_least(term) + fp_type_modulus(term);
}

fp_wide fp_gcd(fp_wide a, fp_wide b);
/* In [0, period), for a positive period. */
fp_wide fp_residue(fp_wide number, fp_wide period);
/* The shape of a set that is not empty: its own, or one built in `spare`. */
const fp_shape *fp_shape_of(const fp_set *set, int64_t last, fp_shape *spare);
/* The bounds as a comb with a single tooth, of period 0. */
fp_comb fp_single_tooth(const fp_shape *shape, int64_t last);

void fp_set_any(fp_set *set);
void fp_set_range(fp_set *set, fp_wide least, fp_wide greatest);
/* Every value of the type that a term's bits and flags describe. */
void fp_set_type(fp_set *set, const par_term *term);
/* Applies an operator from PAR_ADD to PAR_AT_MOST. `result` is neither operand; PAR_WRAP ignores b. */
void fp_apply(const par_term *term, const fp_set *a, const fp_set *b, int64_t last, fp_set *result);

#endif
