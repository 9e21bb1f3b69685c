/* Which pointers lead to memory that one pass through a scope has to itself: what it allocates, its
   callees' locals, and the variables that live within one iteration. */
#ifndef LIBPAR_GRAPH_PRIVACY_H
#define LIBPAR_GRAPH_PRIVACY_H

#include "graph/frames.h"

/* A set of objects. Bit 0 stands for all older memory; private objects share the other bits. */
typedef uint64_t object_set;
#define OLDER_MEMORY ((object_set)1)

/* Somewhere in these objects, at `offset` plus a multiple of `stride`. */
typedef struct {
    object_set objects;
    int64_t offset, stride;
} spot;

typedef struct privacy privacy;

privacy *privacy_solve(const frame_tree *tree);
spot privacy_of_pointer(privacy *solution, const frame *context, ir_operand pointer);
spot privacy_of_ref(privacy *solution, const frame *context, const ir_ref *ref);
bool privacy_overlap(spot a, int64_t a_size, spot b, int64_t b_size);
/* The locals of the scope's function whose contents do not outlive an iteration. */
ir_objects privacy_iteration_locals(const privacy *solution);
/* The private objects whose addresses may be stored in these. */
object_set privacy_held_by(const privacy *solution, object_set objects);

#endif
