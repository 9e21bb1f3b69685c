/* Polynomials with integer coefficients over a nest's variables. Coefficients wrap, as addresses do. */
#ifndef LIBPAR_NESTS_POLYNOMIAL_H
#define LIBPAR_NESTS_POLYNOMIAL_H

#include "ir/arena.h"

#include <stdbool.h>

/* Variables are numbered so that a set of them fits a word. */
enum {
    MAX_DEPTH = 7,
    FIRST_ITERATOR = 0,               /* of the original loops, by depth. Each counts up by one */
    FIRST_LATER = MAX_DEPTH,          /* the same in a second, later instance */
    FIRST_COORDINATE = 2 * MAX_DEPTH, /* of the new loops */
    FIRST_ATOM = 28,                  /* what the nest starts with, and the pointers to rows */
    VARIABLE_COUNT = 64,
    MAX_DEGREE = 4
};

typedef uint8_t variable;
typedef uint64_t variables;

#define ONLY(v) (UINT64_C(1) << (v))
#define BELOW(v) (ONLY(v) - 1)
#define ITERATORS BELOW(FIRST_LATER)
#define ATOMS (~BELOW(FIRST_ATOM))
// NOLINTBEGIN(bugprone-macro-parentheses): `v` is a name to declare.
#define EACH_VARIABLE(v, set)                                                                                \
    for (variable v = first_variable(set); v != VARIABLE_COUNT;                                              \
         v = first_variable((set) & ~BELOW(v) & ~ONLY(v)))
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    int64_t coefficient;
    uint8_t degree;
    variable factors[MAX_DEGREE]; /* ascending, then zeroes */
} monomial;

/* Sorted, with no zero coefficient. It is never changed once made, and a zeroed one is 0. */
typedef VEC(monomial) polynomial;
typedef VEC(polynomial) polynomials;

/* VARIABLE_COUNT if there is none. */
variable first_variable(variables set);
int variable_count(variables set);

polynomial poly_constant(arena *memory, int64_t number);
polynomial poly_variable(arena *memory, variable v);
polynomial poly_of(arena *memory, monomial part);
/* a + factor * b */
polynomial poly_add(arena *memory, polynomial a, int64_t factor, polynomial b);
polynomial poly_offset(arena *memory, polynomial a, int64_t number);
polynomial poly_scale(arena *memory, polynomial a, int64_t factor);
/* Their degrees must not add up to more than MAX_DEGREE. */
polynomial poly_multiply(arena *memory, polynomial a, polynomial b);
/* Replaces, all at once, each variable of a set by its entry in `values`, which must be affine. */
polynomial poly_substitute(arena *memory, polynomial a, variables set, const polynomial *values);
polynomial poly_replace(arena *memory, polynomial a, variable v, polynomial value);
/* What multiplies `v`, and the rest. */
polynomial poly_slope(arena *memory, polynomial a, variable v);
polynomial poly_without(arena *memory, polynomial a, variables set);

bool poly_equal(polynomial a, polynomial b);
int poly_degree(polynomial a);
variables poly_variables(polynomial a);
int64_t poly_coefficient(polynomial a, variable v);
int64_t poly_constant_part(polynomial a);

variables monomial_variables(monomial part);
/* Divides the variables, not the coefficient. False if `divisor` has one that `part` lacks. */
bool monomial_divide(monomial *part, monomial divisor);

#endif
