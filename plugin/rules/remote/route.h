/* Where a scout can go in one function, and what it must compute on the way. See batches.c. */
#ifndef LIBPAR_RULES_REMOTE_ROUTE_H
#define LIBPAR_RULES_REMOTE_ROUTE_H

#include "rules/actions/actions.h"

/* The arguments of aggregate. */
enum { REMOTE_SEND, REMOTE_RECEIVE, REMOTE_RELEASE, REMOTE_WINDOW };

/* A scout's doubts are a set of bits. The others each stand for some statements that it may no longer run,
   because it has left out a store that they might see. */
enum {
    DOUBT_SEEN =
        1 << 0, /* it has left out what others can see, or guessed, so only a read-only call may go */
    DOUBT_GUESSED = 1 << 1, /* the program may never come this way */
    DOUBT_FIRST_FREE = 2
};

typedef VEC(ir_operand) pointers;

/* What a statement does, with its callees. */
typedef struct {
    bool stops; /* it could observe the server or the connection, or it may not return */
    bool prints;
    pointers reads, writes;
    ir_values demands; /* it fails if one of these is NULL, and in no other way */
} manners;

typedef struct {
    const application *send; /* if it is one of the aggregated calls */
    manners does;
    bool runs;       /* the scout executes it, when it knows its operands */
    uint64_t doubt;  /* the bit that keeps it from doing so, or 0 */
    uint64_t spoils; /* the doubts that come of leaving it out */
} waypoint;

typedef struct {
    action_site *site;
    ir_function *function;
    applications sends;
    waypoint *points;   /* by statement id */
    bool *leads_on;     /* by block id: from its start, a send may come before any stop */
    bool *sends_within; /* by loop id */
    bool *is_needed;    /* by value id */
    bool *is_private;   /* by object id: the scout works on a copy */
    ir_objects locals;  /* that the scout mentions */
    uint64_t guess;     /* the doubts that come of a guess */
} route;

/* A stretch that a scout passes over, since it does not know the way through. */
typedef struct {
    ir_blocks blocks;
    ir_edges ends; /* all lead to one block; none if there is no such stretch */
    bool may_leave;
} gap;

/* batches.c */
void batches_write(action_site *site);

/* manners.c */
manners manners_of(const route *path, const ir_stmt *stmt);
/* The source of the pointer that a branch or a comparison tests for NULL; else NULL. */
ir_value *tested_for_null(const ir_stmt *stmt);

/* route.c */
route *route_new(action_site *site, applications sends);
bool route_is_reply(const route *path, const ir_value *value);
/* Whether a scout may take this edge. */
bool route_follows(const route *path, const ir_edge *edge);
/* Whether a scout may come to this block's end. */
bool route_touches(const route *path, const ir_block *block);
/* Whether the block is in a loop with no send, which a scout passes over whole. */
bool route_skips(const route *path, const ir_block *block);
/* The gap that starts with such a loop if this block is its header, and else at this block's branch. */
gap route_gap(const route *path, const ir_block *start);
/* What keeps the scout from going on to any send after this statement, or NULL. */
const ir_stmt *route_obstacle(const route *path, const ir_stmt *after);

/* slice.c: fills in what the scout runs, and its doubts. */
void route_slice(route *path);

/* scout.c */
typedef struct {
    draft_function *function;
    int64_t inputs_size;
} scout;

scout scout_write(const route *path, int window);
/* Calls it from one of the sends. Gives the number of calls that it sent, the first of which is that one. */
ir_operand scout_call(const route *path, scout written, draft_block *block, uint32_t send, ir_operand inputs,
                      ir_operand most, ir_operand most_guessed);

#endif
