/* Inclusion constraints over places in memory, solved incrementally. It does not look into the IR. */
#ifndef LIBPAR_GRAPH_POINTSTO_SOLVER_H
#define LIBPAR_GRAPH_POINTSTO_SOLVER_H

#include "ir/ir.h"

typedef struct pt_solver pt_solver;
typedef struct pt_node pt_node; /* a set of places; NULL is one that stays empty */
typedef struct pt_place pt_place;
typedef struct pt_cell pt_cell;
typedef VEC(pt_place *) pt_places;

/* The `size` bytes at offset + k * stride, for every integer k. */
typedef struct {
    int64_t offset, stride, size;
} pt_span;

#define PT_EXACT ((pt_span){0, 0, 0})
#define PT_ANYWHERE ((pt_span){0, 1, 1})

/* A variable or an allocation site in one calling context, a function, or the outside. */
typedef struct {
    uint32_t id;
    const ir_object *object;
    const ir_stmt *allocation;
    ir_function *function;
    void *owner; /* the context that made a local or an allocation */
    bool is_outside, is_read_only;
    bool escaped; /* the outside may hold a pointer to it */
    pt_places places;
    VEC(pt_cell *) loads, stores;
} pt_region;

struct pt_place {
    uint32_t id;
    pt_region *region;
    pt_span span; /* of no size */
};

typedef void pt_watcher(pt_place *place, void *context);

/* It gives up after about `budget` steps. Unless it is sound, nothing escapes, and a pointer that steps
   through a member's bytes is taken to stay at that member. */
pt_solver *pt_solver_new(arena *memory, uint64_t budget, bool is_sound);
pt_node *pt_node_new(pt_solver *solver);
pt_region *pt_region_new(pt_solver *solver);
uint32_t pt_region_count(const pt_solver *solver);
/* A new node that holds one place. */
pt_node *pt_address(pt_solver *solver, pt_region *region);
/* Holds the outside's one place. */
pt_node *pt_outside(const pt_solver *solver);
/* Whatever flows into this node escapes. */
pt_node *pt_escaped(const pt_solver *solver);

/* Constraints. */
void pt_flow(pt_solver *solver, pt_node *to, pt_node *from, pt_span shift);
void pt_load(pt_solver *solver, pt_node *to, pt_node *pointer, pt_span span);
void pt_store(pt_solver *solver, pt_node *pointer, pt_span span, pt_node *from);
/* Stores anywhere in the region, even a read-only one. */
void pt_initialise(pt_solver *solver, pt_region *region, pt_node *from);
/* The watcher sees each place of the node once, and may add constraints. */
void pt_watch(pt_solver *solver, pt_node *node, pt_watcher *watcher, void *context);
/* False if the budget ran out, after which no set is complete. */
bool pt_solve(pt_solver *solver);

/* The solution. */
pt_places pt_places_of(const pt_node *node);
/* Visits what a load would yield, perhaps more than once. */
void pt_peek(const pt_solver *solver, const pt_place *place, pt_span span, pt_watcher *visit, void *context);

int64_t pt_gcd(int64_t a, int64_t b);
/* `span`, measured from anywhere in `start`. */
pt_span pt_shifted(pt_span start, pt_span span);
bool pt_same_span(pt_span a, pt_span b);
bool pt_overlap(pt_span a, pt_span b);

#endif
