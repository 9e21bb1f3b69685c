/* What the functions of libc, libm, libstdc++, libgfortran and GCC itself do. */
#ifndef LIBPAR_GRAPH_LIBRARY_H
#define LIBPAR_GRAPH_LIBRARY_H

#include "ir/ir.h"

typedef enum {
    LIBRARY_COMPUTES,    /* thread-safe; touches only what `accesses` lists, errno and the flags */
    LIBRARY_ALLOCATES,   /* likewise, and returns fresh memory */
    LIBRARY_REALLOCATES, /* realloc */
    LIBRARY_FREES,       /* its first argument */
    LIBRARY_OUTPUT,      /* writes to or flushes a stdio stream */
    LIBRARY_INPUT,       /* reads from or asks about a stdio stream */
    LIBRARY_RANDOM,      /* rand and random */
    LIBRARY_ERRNO,       /* returns the address of errno */
    LIBRARY_TABLE,       /* returns the address of a pointer to a constant table, such as ctype's */
    LIBRARY_ORDERED,     /* has state of its own or in the kernel, but runs none of the program's code
                            and touches none of its memory beyond `accesses` */
    LIBRARY_EXITS,       /* exit, abort and failed assertions */
    LIBRARY_JUMPS        /* longjmp, throw and pthread_exit */
} library_role;

typedef enum {
    EXTENT_FIXED,   /* `bytes` */
    EXTENT_SIZED,   /* at most argument `size`, times argument `count` unless that is negative */
    EXTENT_STRING,  /* up to and including a NUL, and at most argument `size` unless that is negative */
    EXTENT_UNKNOWN, /* somewhere in the object */
} library_extent;

typedef struct {
    uint8_t argument;
    bool reads, writes;
    bool grows; /* it writes only if it has to replace the caller's buffer with a larger one */
    bool whole; /* every byte of the extent, each time */
    library_extent extent;
    int8_t size, count;
    uint16_t bytes;
} library_access;

/* How an LIBRARY_OUTPUT function says what to write. */
typedef enum {
    OUTPUT_OTHER,
    OUTPUT_FORMAT,    /* argument `subject` is a format, and the rest follow it */
    OUTPUT_STRING,    /* argument `subject` */
    OUTPUT_LINE,      /* that, and a newline */
    OUTPUT_CHARACTER, /* argument `subject` */
    OUTPUT_BYTES,     /* accesses.at[0] */
    OUTPUT_FLUSH
} library_output;

/* Argument positions are -1 where there is none. */
typedef struct {
    library_role role;
    VEC(library_access) accesses; /* with those that a constant format implies */
    int8_t stream;                /* none means stdout or stdin */
    int8_t returns_into;          /* the result is NULL or points into what this argument does */
    int8_t copies_from;           /* what it writes may be pointers that it read through this argument */
    int8_t ends_in;               /* what it writes is a pointer into this argument, as strtol's end is */
    int8_t callback;              /* a function that it calls with pointers into its accesses */
    int8_t subject;
    library_output output;
    bool sets_errno;
    bool zeroes;          /* the memory that it allocates */
    bool uninterruptible; /* may hold a lock or memory of its own */
    bool may_abort;       /* a fortified variant */
    bool inlined;         /* GCC's own: there is no such symbol */
    bool spells_pointers; /* its format has %p */
    bool stores_fresh;    /* what it writes is the address of fresh memory: posix_memalign */
    const char *disposer; /* the one-argument function that frees what it allocates or frees */
    uint32_t cost_ns;     /* of a typical call, apart from its sized accesses */
} library_call;

/* What a call does, or NULL if the callee is not certainly a function that we know, or the call is one
   that we cannot describe, such as printf with %n or with a format that is not constant. */
const library_call *library_describe(arena *memory, const ir_stmt *call);
/* Whether a function is like getline(): its first two arguments lead to a buffer and its size. It is
   described only where those two follow its own arguments. */
bool library_grows_buffer(const char *symbol);
/* Whether a function that we cannot describe is still known to leave the floating-point mode alone. */
bool library_keeps_float_mode(const ir_function *callee);

#endif
