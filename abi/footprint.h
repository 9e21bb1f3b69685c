/* A site's footprint: the addresses that its iterations touch, as terms over the site's inputs.
   The plugin writes it as data; footprint/survey.h evaluates it. */
#ifndef LIBPAR_ABI_FOOTPRINT_H
#define LIBPAR_ABI_FOOTPRINT_H

#include <stdint.h>

/* For a given iteration a term denotes a set of mathematical integers, and operators apply to every
   combination of members. An evaluator may give any superset. Operands `a` and `b` are earlier terms. */
typedef enum {
    PAR_CONSTANT, /* `number` */
    PAR_INPUT,    /* the int64_t in input slot `number` */
    PAR_INDEX,    /* the iteration, counted from 0 */
    PAR_ANY,      /* every integer */
    PAR_ADD,
    PAR_SUB,
    PAR_MUL,
    PAR_DIV,   /* truncates */
    PAR_MOD,   /* has the sign of a */
    PAR_SHIFT, /* a * 2^b, rounded down; b may be negative */
    PAR_AND,
    PAR_MIN,
    PAR_MAX,
    PAR_WRAP,     /* a, modulo 2^bits, in the range of the type that `bits` and PAR_SIGNED describe */
    PAR_IF_FITS,  /* a if all of b lies in the range of that type, else every integer */
    PAR_STEPS,    /* a / b if each a is a multiple of b and no quotient is negative, else every integer */
    PAR_EITHER,   /* the union */
    PAR_BETWEEN,  /* from the least of a to the greatest of b; just the least of a if that is empty */
    PAR_AT_LEAST, /* the members of a that reach the least of b */
    PAR_AT_MOST,  /* the members of a that do not pass the greatest of b */
    PAR_LOAD,     /* the integer of `bits` bits at address a */
    PAR_CHAIN     /* a in iteration 0, then the pointer stored `number` bytes into the one before */
} par_operator;

enum {
    PAR_SIGNED = 1 << 0,
    PAR_POINTER = 1 << 1 /* an input or load that is an address; only the plugin's samples care */
};

typedef struct {
    uint8_t op; /* par_operator */
    uint8_t bits;
    uint16_t flags;
    uint16_t a, b;
    int64_t number;
} par_term;

/* The bytes [address, address + size), both terms. */
typedef struct {
    uint16_t address, size;
    uint32_t regions; /* bit r: it counts towards the extent of the site's region r */
} par_access;

typedef enum {
    PAR_APART_ACROSS, /* a and b share no byte between different iterations */
    PAR_APART,        /* nor within one iteration */
    PAR_COVERS        /* a is one exact range, and in each iteration b lies inside it */
} par_demand;

typedef struct {
    uint16_t a, b;   /* accesses */
    uint16_t demand; /* par_demand */
} par_check;

typedef struct {
    const par_term *terms;
    const par_access *accesses;
    const par_check *checks;
    uint16_t term_count, access_count, check_count;
    uint16_t trips; /* term: iterations that may be shared. If it is not one number, the end is unknown */
    uint16_t cost;  /* term: estimated nanoseconds for one iteration. Unbounded counts as long */
} par_footprint;

#endif
