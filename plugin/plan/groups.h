/* Accesses that share memory, and the ways to give a task its own copy of it. */
#ifndef LIBPAR_PLAN_GROUPS_H
#define LIBPAR_PLAN_GROUPS_H

#include "plan/conflicts.h"

typedef enum {
    KEPT_IN_PLACE,
    KEPT_IN_ORDER, /* every statement that touches it is in the tail */
    KEPT_IN_WINDOW
} keeping;

typedef struct {
    accesses members;
    const conflict *carried; /* a pair that may meet between iterations, or NULL */
    keeping kept;
    par_region window;
    span cover;     /* of PAR_SCRATCH: what every iteration writes first */
    bool is_filled; /* or rather, what it may fill from the start, reading only what it has filled */
    bool is_lazy; /* of PAR_VALIDATED: it starts empty, so that it learns what is written before it is read */
    int8_t region;
} group;

typedef struct {
    VEC(group *) all;
    group **of; /* by access id */
} grouping;

/* Joins accesses that meet; or, with `by_root`, the body's accesses that have one root. */
grouping groups_form(const plan *site, conflicts found, bool by_root);
bool group_writes(const group *memory);
/* Whether every member can be sent through a window that the footprint bounds. */
bool group_fits_window(const plan *site, const group *memory);
/* Whether its extent is the same in every iteration. */
bool group_stands_still(const group *memory);

/* Whether it may be speculated on, and the tail would otherwise have to repeat an inner loop to touch it. */
bool group_shuns_the_tail(const plan *site, const group *memory);

/* Each of these sets the group's treatment if it applies. */
bool group_try_sum(const plan *site, group *memory);
bool group_try_scratch(plan *site, group *memory);
bool group_try_private(const plan *site, group *memory);
bool group_try_validation(plan *site, group *memory);

/* For a task that runs alone: a window that grows to whatever it touches. */
bool group_try_replica(const plan *site, group *memory);

#endif
