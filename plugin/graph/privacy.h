/* Which pointers lead to memory that one pass through a scope has to itself: what it allocates, its
   callees' locals, and the variables that live within one iteration. */
#ifndef LIBPAR_GRAPH_PRIVACY_H
#define LIBPAR_GRAPH_PRIVACY_H

#include "graph/frames.h"
#include "graph/spots.h"

typedef struct privacy privacy;

privacy *privacy_solve(const frame_tree *tree);
spot privacy_of_pointer(privacy *solution, const frame *context, ir_operand pointer);
spot privacy_of_ref(privacy *solution, const frame *context, const ir_ref *ref);
/* The locals of the scope's function whose contents do not outlive an iteration. */
ir_objects privacy_iteration_locals(const privacy *solution);
/* The private objects whose addresses may be stored in these. */
object_set privacy_held_by(const privacy *solution, object_set objects);

#endif
