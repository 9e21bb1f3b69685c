/* What a draft is made of. Only the code that builds drafts and the code that lowers them look inside. */
#ifndef LIBPAR_IR_DRAFT_PARTS_H
#define LIBPAR_IR_DRAFT_PARTS_H

#include "ir/draft.h"

/* The id of a value, object or function that a draft made. Its origin is NULL. */
#define DRAFT_ID UINT32_MAX

typedef VEC(draft_block *) draft_blocks;

typedef enum {
    DRAFT_COPY,
    DRAFT_COMPUTE,    /* result = op(operands) */
    DRAFT_LOAD,       /* result = *(operands[0] + number) */
    DRAFT_STORE,      /* *(operands[0] + number) = operands[1] */
    DRAFT_COPY_BYTES, /* `number` bytes, to operands[0] from operands[1] */
    DRAFT_PUBLISH,
    DRAFT_ACQUIRE,
    DRAFT_CALL
} draft_stmt_kind;

typedef struct {
    int position;
    ir_operand operand;
} draft_change;

struct draft_stmt {
    draft_stmt_kind kind;
    draft_block *block;
    ir_value *result;
    ir_op op;
    VEC(ir_operand) operands; /* of a copy: the arguments to append */
    ir_operand callee;        /* of a copy: IR_NONE unless it is replaced */
    int64_t number;
    uint32_t traits; /* draft_call_trait */
    const ir_stmt *original;
    VEC(draft_change) displacements, replacements, classes;
};

/* A point of the user's function, where control passes from `gate` through each detour to `last`. */
typedef struct {
    const ir_stmt *before; /* NULL if it is on `along` */
    const ir_edge *along;
    draft_block *gate, *last;
} draft_place;

typedef enum {
    DRAFT_OPEN,
    DRAFT_JUMP,
    DRAFT_BRANCH,
    DRAFT_COPIED_BRANCH,
    DRAFT_COPIED_RETURN,
    DRAFT_RETURN,
    DRAFT_UNREACHABLE,
    DRAFT_GO_ON, /* the last block of a place */
    DRAFT_RESUME
} draft_ending;

struct draft_block {
    uint32_t id; /* index in its owner's blocks */
    draft_function *owner;
    VEC(draft_stmt *) stmts;
    draft_ending ending;
    draft_blocks targets;
    ir_operand a, b;
    ir_relation relation;
    draft_odds odds;
    bool vectorises, stays_scalar;
    const ir_stmt *original;
    const ir_loop *resumed;
};

typedef struct {
    ir_object *object;
    ir_value *address;
} draft_sharing;

typedef enum { DRAFT_OUTLINE, DRAFT_CLONE, DRAFT_HELPER, DRAFT_EDIT } draft_function_kind;

struct draft_function {
    draft_function_kind kind;
    draft *code;
    ir_function *source; /* NULL in a helper */
    ir_function *handle; /* what operands call it. An outline's or a clone's symbol is only its suffix */
    bool is_cold, is_constructor;
    bool is_inlined;
    ir_values parameters; /* those that a clone adds to its source's */
    VEC(draft_sharing) shared;
    draft_blocks blocks;
    VEC(draft_place *) places;
};

typedef enum { DRAFT_PRIVATE_DATA, DRAFT_COMMON_DATA, DRAFT_WEAK_DATA } draft_linkage;

typedef struct {
    size_t offset;
    ir_operand address;
} draft_relocation;

typedef struct {
    ir_object object;
    draft_linkage linkage;
    const unsigned char *bytes; /* NULL, or padded with zeroes to whole 8-byte words */
    VEC(draft_relocation) relocations;
} draft_datum;

typedef struct {
    ir_function handle;
    bool is_weak;
} draft_import;

struct draft {
    ir_unit *unit;
    arena *memory;
    VEC(draft_function *) functions;
    VEC(draft_import *) imports;
    VEC(draft_datum *) data;
};

/* The blocks that the entry, or an edit's places, lead to, in reverse postorder. */
draft_blocks draft_reachable(const draft_function *function);

#endif
