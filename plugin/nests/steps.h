/* A nest's new loops, and what is needed while they are being chosen. */
#ifndef LIBPAR_NESTS_STEPS_H
#define LIBPAR_NESTS_STEPS_H

#include "nests/model.h"
#include "plan/guard.h"

enum { KERNEL_LOOPS = 3, CYCLES_IN_NS = 3 };

typedef VEC(step *) steps;

/* A coordinate runs from the least start to the greatest end of some ranges. */
typedef struct {
    variable coordinate;
    polyhedra ranges;
    uint8_t jam; /* in a kernel: how many of its iterations go into the innermost loop together */
} axis;

typedef enum {
    STEP_SEQUENCE,
    STEP_LOOP,     /* over axes.at[0] */
    STEP_PARALLEL, /* over the box of all its axes */
    STEP_CHOICE,   /* its first child where no point of `rivals` is, and else its second */
    STEP_KERNEL    /* up to KERNEL_LOOPS loops, perhaps none, around one statement */
} step_kind;

struct step {
    step_kind kind;
    polyhedron condition; /* it is skipped elsewhere */
    VEC(axis) axes;
    steps children;
    polyhedra rivals;
    double task_ns; /* for one point of a parallel box */

    const statement *performs;
    polynomial iterators[MAX_DEPTH]; /* in coordinates */
    bool is_plain;  /* within a jammed loop, accesses meet only where their addresses are written alike */
    bool is_vector; /* the innermost loop's iterations are independent, and should be vectorised */
};

/* A statement with some of its iterators already given by coordinates. */
typedef struct {
    const statement *of;
    polyhedron domain;
    polynomial iterators[MAX_DEPTH];
    variables open; /* the rest */
    variables tiled;
    polynomials band; /* the rows of the band that its tile comes from */
} member;

/* Statements that are yet to be given loops inside those so far. */
typedef struct {
    VEC(member) members;
    dependence_list ties; /* those that the loops so far do not carry */
    polyhedron known;     /* about the coordinates so far */
    variable next;        /* coordinate */
    bool may_share;       /* no tile is around them */
    bool is_rare;         /* they are at the edge of the work, and get the least code */
} group;

/* An affine function of the original iterators for each member of a group. */
typedef const polynomial *row;
typedef VEC(row) rows;

/* kernel.c */

/* How to run the innermost loops of one statement. */
typedef struct {
    variable order[KERNEL_LOOPS]; /* iterators, outermost first */
    uint8_t jams[KERNEL_LOOPS];
    uint8_t count;
    bool is_plain, is_vector;
    double cycles; /* for one instance */
} kernel_shape;

/* The best, where any order of the open iterators is allowed. */
kernel_shape best_kernel(nest *model, const member *one, bool may_jam);
/* Cycles for one instance in the original order, with GCC's own vectorising. */
double original_cycles(nest *model, const member *one);
/* The most values that an iterator takes, if that is a small constant; else a guess. */
double likely_extent(nest *model, const member *one, variable iterator);
/* Whether an iterator moves some access by more than an element. */
bool strides_along(const nest *model, const member *one, variable iterator);
/* Whether neighbouring values of an iterator use the same elements or cache lines. */
bool reuses_along(const nest *model, const member *one, variable iterator);

/* groups.c */

member member_of(nest *model, const statement *each);
polynomial in_coordinates(const nest *model, const member *one, polynomial value);
uint32_t member_place(const group *all, const statement *each);
group whole_nest(nest *model);
group subgroup(nest *model, const group *all, uint32_t chosen);
/* The sets of members that cycles tie together, in an order in which they can run. Returns their number. */
uint32_t find_components(const group *all, uint32_t *components);
row iterator_row(nest *model, const group *all, variable iterator);
/* Whether any tie goes forwards (1) or backwards (-1) along a row. */
bool moves_along(nest *model, const group *all, dependence tie, row along, int direction);
bool any_moves_along(nest *model, const group *all, row along, int direction);
/* Keeps only the ties between instances at the same place along a row. */
void drop_carried(nest *model, group *all, row along);
/* Makes the next coordinate a row's value. False if the iterators do not follow from that. */
bool place_row(nest *model, group *all, row along);
/* Confines each member to the tile with this number along a row. */
void confine(nest *model, group *all, row along, polynomial number, int64_t size);
/* The range of a coordinate while later ones and `unknown` ones are free. */
axis axis_of(nest *model, const group *all, variable coordinate, variables unknown, polyhedron *condition);
/* What holds inside a loop over this axis. */
polyhedron known_inside(nest *model, polyhedron known, axis along);

/* arrange.c */

typedef struct {
    double cycles, original_cycles; /* of the deepest statements, for one instance of each */
    bool is_shared;                 /* those run in parallel */
    bool shares_anew;               /* where the outermost loop could not */
    uint8_t depth;
} prospects;

/* NULL if it finds no loops. */
step *arrange(nest *model, prospects *outlook);

/* guards.c */

/* NULL if they would be too large. */
guard *build_guard(nest *model);
/* The original's time, in the units of plan/estimate.h. */
const term *whole_time(nest *model, double cycles);

#endif
