/* The loops that stage one watches, and the accesses that it observes for them. */
#ifndef LIBPAR_MINING_CANDIDATES_H
#define LIBPAR_MINING_CANDIDATES_H

#include "mining/mining.h"

/* Loops are bits of a word. */
enum { MOST_MINED_LOOPS = 64 };

typedef struct {
    const ir_stmt *stmt;
    const ir_ref *ref;
    uint32_t events; /* mining_event */
    uint64_t loops;
} observed_access;

typedef struct {
    const ir_loop *loop;
    uint32_t first_probe;
} mined_loop;

struct mining {
    VEC(mined_loop) loops;
    VEC(observed_access) accesses;
};

uint64_t mined_row_of(uint64_t loop_key);

#endif
