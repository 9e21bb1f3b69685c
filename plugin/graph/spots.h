/* Where a pointer may lead, among the private objects of a scope. */
#ifndef LIBPAR_GRAPH_SPOTS_H
#define LIBPAR_GRAPH_SPOTS_H

#include <stdbool.h>
#include <stdint.h>

/* A set of objects. Bit 0 stands for all older memory; private objects share the other bits. */
typedef uint64_t object_set;
#define OLDER_MEMORY ((object_set)1)
#define ALL_MEMORY (~(object_set)0)

enum { SPOT_PARTS = 4 };

/* In any of these private objects, at `offset` plus a multiple of `stride`. */
typedef struct {
    object_set objects;
    int32_t offset, stride;
} spot_part;

typedef struct {
    object_set objects; /* of all its parts, and perhaps older memory */
    uint32_t count;
    spot_part parts[SPOT_PARTS];
} spot;

/* The start of these objects. */
spot spot_of(object_set objects);
/* What a pointer made from an integer, or by code that we cannot see, may lead to. */
spot spot_anywhere(void);
spot spot_moved(spot from, int64_t offset, int64_t stride);
/* Returns whether `into` grew. */
bool spot_widen(spot *into, spot more);
/* Whether it is one known offset into private memory. */
bool spot_is_exact(spot place);
/* Whether private bytes may be common to both. A negative size is unknown. */
bool spots_overlap(spot a, int64_t a_size, spot b, int64_t b_size);

#endif
