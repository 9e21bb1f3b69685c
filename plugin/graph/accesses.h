/* Everything that a scope does: each access to memory that it does not have to itself, in its calling
   context, and each statement's other effects. */
#ifndef LIBPAR_GRAPH_ACCESSES_H
#define LIBPAR_GRAPH_ACCESSES_H

#include "graph/symbolic.h"

typedef struct {
    const term *address, *size;
} span;

typedef struct {
    uint32_t id; /* in order of execution, loops aside */
    occurrence at;
    int position; /* of the argument, or -1 for the destination */
    const ir_stmt *top;
    const ir_ref *ref;
    const library_access *touch; /* instead of `ref`, when a library function makes it */
    root origin;
    span bytes;
    const term *unbounded; /* its address, if that has no bounds of its own */
    bool reads, writes;
    bool assumed;   /* its bounds are those of its array or object, which a stray task could pass */
    bool guessed;   /* its bounds are only likely */
    bool indexed;   /* those bounds hold if each index is inside its array as declared */
    bool mixed;     /* it may also be to private memory */
    bool vouched;   /* an argument of a par_independent function */
    bool immovable; /* no clone could redirect or check it */
} site_access;

typedef VEC(site_access *) accesses;

typedef enum {
    DOES_UNKNOWN = 1 << 0, /* anything at all, to memory that escapes */
    DOES_ORDERED = 1 << 1, /* something else that only the program's own thread can do, in order */
    DOES_FAIL = 1 << 2,    /* may reach a doomed block */
    DOES_PRINT = 1 << 3,   /* output, which can be logged unless it is DOES_ORDERED too */
    DOES_READ = 1 << 4,    /* from a stream */
    DOES_RANDOM = 1 << 5,
    DOES_ALLOCATE = 1 << 6,
    DOES_RELEASE = 1 << 7, /* frees older memory */
    DOES_SET_ERRNO = 1 << 8,
    DOES_USE_LOCALE = 1 << 9,
    DOES_WAIT = 1 << 10, /* par_independent */
    DOES_FLOAT = 1 << 11,
    DOES_SYSTEM = 1 << 12, /* LIBRARY_ORDERED, which may change files or rand()'s state */
    DOES_FREE = 1 << 13,
    DOES_MOVE_STACK = 1 << 14, /* for a variable-length array of the scope itself */
    DOES_OPERATE = 1 << 15     /* on an abstract relation */
} deed;

/* What a statement of the scope does, with its callees. */
typedef struct {
    uint32_t deeds;
    object_set reads, writes; /* private objects */
    occurrence obstacle;      /* the cause of DOES_UNKNOWN or DOES_ORDERED */
    accesses shared;
} conduct;

typedef struct {
    const term *stream;
    const ir_stmt *top;
    bool reads;
} stream_use;

typedef struct {
    const scope *area;
    const frame_tree *tree;
    privacy *private;
    term_pool *pool;
    symbolic *symbols;
    accesses all;
    conduct *stmts; /* by scope_slot */
    VEC(stream_use) streams;
    bool has_blind_spot; /* it may call code in this unit that we could not follow */
} site_facts;

/* NULL if the scope calls too much code to follow. */
site_facts *facts_gather(const scope *area);
/* Gathers them again, after some loads were distrusted. */
void facts_refresh(site_facts *facts);
conduct *facts_of(const site_facts *facts, const ir_stmt *top);
bool span_bounded(span bytes);
/* The elements that an index is likely to stay within, or 0. */
int64_t index_limit(ir_index index);

#endif
