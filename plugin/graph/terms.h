/* Terms as the plugin builds them: shared when equal, with sums in a canonical form so that they cancel.
   abi/footprint.h says what each operator means. */
#ifndef LIBPAR_GRAPH_TERMS_H
#define LIBPAR_GRAPH_TERMS_H

#include "abi/footprint.h"
#include "ir/ir.h"

typedef struct term_pool term_pool;
typedef struct term term;

struct term {
    par_operator op;
    uint8_t bits;
    uint16_t flags;
    const term *a, *b;
    int64_t number; /* in a set, a serial number: equal sets need not hold equal values */
    ir_operand input;
    uint32_t id;
    bool varies;    /* with the iteration */
    bool inexact;   /* may denote more than one number in an iteration */
    bool scattered; /* varies through memory, so that neighbouring iterations may be far apart */
    bool has_low, has_high;
};

term_pool *term_pool_new(arena *memory);
uint32_t term_count(const term_pool *pool);

const term *term_constant(term_pool *pool, int64_t number);
const term *term_input(term_pool *pool, ir_operand input);
const term *term_index(term_pool *pool);
/* Each call of these two makes a different unknown. */
const term *term_any(term_pool *pool);
const term *term_set(term_pool *pool, par_operator op, const term *a, const term *b);
/* A PAR_BETWEEN whose members that really occur are known to fit a type. */
const term *term_counter(term_pool *pool, const term *low, const term *high, ir_type type);
/* Any other operator of two terms that needs no type. */
const term *term_binary(term_pool *pool, par_operator op, const term *a, const term *b);
const term *term_offset(term_pool *pool, const term *a, int64_t number);
const term *term_scale(term_pool *pool, const term *a, int64_t number);
const term *term_wrap(term_pool *pool, const term *a, ir_type type);
const term *term_if_fits(term_pool *pool, const term *a, const term *b, ir_type type);
const term *term_load(term_pool *pool, const term *address, ir_type type);
const term *term_chain(term_pool *pool, const term *first, int64_t offset);

/* The term that a set starts from, as far as its form shows; else NULL. */
const term *term_least(term_pool *pool, const term *t);

/* The addends of a sum that are one number in each iteration, without its constant. */
const term *term_exact_part(term_pool *pool, const term *t);
/* An exact term as it is in the next iteration. */
const term *term_next(term_pool *pool, const term *t);

bool term_bounded(const term *t);
/* One number, the same in every iteration. */
bool term_fixed(const term *t);
bool term_is_constant(const term *t, int64_t *number);
/* Whether a - b is a constant. */
bool term_distance(term_pool *pool, const term *a, const term *b, int64_t *distance);
/* Writes t as rest + factor * atom, for an atom of its sum; false if the atom is not one. */
bool term_split(term_pool *pool, const term *t, const term *atom, const term **rest, int64_t *factor);

#endif
