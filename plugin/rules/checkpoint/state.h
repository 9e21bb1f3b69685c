/* What a checkpoint of one loop holds. */
#ifndef LIBPAR_RULES_CHECKPOINT_STATE_H
#define LIBPAR_RULES_CHECKPOINT_STATE_H

#include "rules/actions/actions.h"

enum { CHECKPOINT_EVERY, CHECKPOINT_FILE, CHECKPOINT_NAMES };
enum { SCALAR_BYTES = 32, FORTRAN_STDOUT = 6 };

/* A number, a value, or an integer of `bytes` at an address. */
typedef struct {
    ir_operand operand;
    uint16_t bytes;
} factor;

typedef struct {
    const char *name;
    ir_operand base; /* a variable's address, or a pointer */
    int64_t offset, size;
    bool is_indirect;    /* it lies where the pointer at `base` leads */
    VEC(factor) factors; /* of its size, if the rule gives that */
} piece;

typedef struct {
    ir_stmts scalars; /* the header's PHIs, apart from pointers */
    VEC(piece) pieces;
    bool prints_fortran; /* to standard output */
} loop_state;

/* Memory that a loop changes, by the variable through which it gets there. */
typedef struct {
    ir_operand root;     /* an object's address, or a value of the loop's function */
    bool is_indirect;    /* through a pointer that is stored there */
    bool is_certain;     /* not just an argument of a function that we cannot see */
    bool stores_pointer; /* at `offset` */
    int64_t offset;
} change;

typedef struct {
    VEC(change) all;
    bool prints_fortran;
} changes;

changes changes_find(const action_site *site, const ir_loop *loop);
/* False after an error. */
bool state_find(action_site *site, const application *applied, loop_state *state);

#endif
