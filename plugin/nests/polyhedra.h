/* The questions about integer points that isl answers, within a bound on its work for each nest. */
#ifndef LIBPAR_NESTS_POLYHEDRA_H
#define LIBPAR_NESTS_POLYHEDRA_H

#include "nests/polynomial.h"

/* The integer points at which each of these affine polynomials is at least 0. Never changed once made. */
typedef polynomials polyhedron;
typedef VEC(polyhedron) polyhedra;

typedef struct {
    arena *memory;
    struct isl_ctx *isl;
    bool gave_up; /* then answers mean nothing, and the nest must be refused */
} solver;

/* Ties instances of two statements, as iterators and later iterators. */
typedef struct {
    uint32_t from, to;
    polyhedron pairs;
} precedence;

typedef VEC(precedence) precedences;

/* Whether a polynomial is affine, with numbers so small that no loop bound made from it can overflow. */
bool is_modest(polynomial value);
polyhedron with(arena *memory, polyhedron points, polynomial at_least_zero);
polyhedron with_zero(arena *memory, polyhedron points, polynomial zero);
polyhedron with_all(arena *memory, polyhedron points, polyhedron more);
polyhedron substituted(arena *memory, polyhedron points, variables set, const polynomial *values);
/* The constraints that mention a variable of the set, or those that do not. */
polyhedron constraints_on(arena *memory, polyhedron points, variables set, bool mentioning);
bool has_constraint(polyhedron points, polynomial constraint);
/* What is at least 0 exactly where `constraint` is not. */
polynomial violated(arena *memory, polynomial constraint);

solver *solver_new(arena *memory);
bool is_empty(solver *sets, polyhedron points);
/* Holds the projection that drops some variables, and perhaps a few points more. */
polyhedron shadow(solver *sets, polyhedron points, variables dropped);
/* Without the constraints that the others and `known` imply. */
polyhedron simplified(solver *sets, polyhedron points, polyhedron known);
/* The union, as few parts that share no point. */
polyhedra united(solver *sets, polyhedra parts);
/* The outermost band of isl's schedule: for each statement, as many affine functions of its iterators as
   `*rows` then says, none of which falls along a precedence. */
polynomials *outer_band(solver *whole, polyhedra domains, const uint8_t *depths, precedences order,
                        uint32_t *rows);

#endif
