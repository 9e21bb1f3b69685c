/* The lifted program: a small SSA form with one statement for each GIMPLE statement.
   Every `origin` is GCC's own node, which only plugin/gcc/ looks into. */
#ifndef LIBPAR_IR_IR_H
#define LIBPAR_IR_IR_H

#include "ir/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct ir_unit ir_unit;
typedef struct ir_function ir_function;
typedef struct ir_loop ir_loop;
typedef struct ir_block ir_block;
typedef struct ir_edge ir_edge;
typedef struct ir_stmt ir_stmt;
typedef struct ir_value ir_value;
typedef struct ir_object ir_object;
typedef struct ir_ref ir_ref;

typedef VEC(ir_stmt *) ir_stmts;
typedef VEC(ir_block *) ir_blocks;
typedef VEC(ir_edge *) ir_edges;
typedef VEC(ir_value *) ir_values;
typedef VEC(ir_object *) ir_objects;
typedef VEC(ir_loop *) ir_loops;
typedef VEC(ir_function *) ir_functions;

enum { IR_UNKNOWN_SIZE = -1 };

typedef struct {
    const char *file;
    uint32_t line, column;
} ir_location;

/* What the timers of a profile found: how often it ran, or 0, and the average of one run. */
typedef struct {
    double runs, wall_ns, cpu_ns;
} ir_timing;

/* What a training run found of a loop: pairs of successive iterations that were watched, their accesses to
   doubtful memory, and how many of the pairs met in each way. */
typedef struct {
    uint64_t pairs, accesses;
    uint64_t conflicts;       /* the later read what the earlier had changed */
    uint64_t write_conflicts; /* the later touched what the earlier had written */
    uint64_t set_first, commuting, restored, same_value;
    uint32_t worst_line; /* of the read in most conflicts, or 0 */
} ir_mined;

/* Booleans and enumerations are integers. Complex numbers, vectors and aggregates are "other". */
typedef enum { IR_VOID, IR_INTEGER, IR_POINTER, IR_FLOAT, IR_OTHER } ir_type_kind;

typedef struct {
    uint8_t kind; /* ir_type_kind */
    bool is_signed;
    bool wraps;    /* overflow is defined */
    uint16_t bits; /* precision */
    uint16_t bytes;
    void *origin; /* NULL in a type that we made: the plain C type of this kind and width */
} ir_type;

struct ir_value {
    uint32_t id; /* index in its function's values */
    ir_type type;
    const char *name; /* the user's variable, or NULL */
    ir_function *function;
    ir_stmt *definition; /* NULL for a parameter or an uninitialised value */
    int32_t parameter;   /* its position, or -1 */
    bool is_restrict;    /* a parameter that is declared so */
    bool reassociates;   /* a PHI that a rule names as a reduction: its terms may be regrouped */
    ir_stmts uses;       /* one entry for each mention, those inside an ir_ref too */
    void *origin;
};

typedef enum {
    IR_NONE,
    IR_VALUE,
    IR_INT,      /* an integer or pointer constant of at most 64 bits, extended as its type says */
    IR_ADDRESS,  /* the address of `object`, plus `number` bytes */
    IR_FUNCTION, /* the address of a function */
    IR_CONSTANT, /* any other constant; the empty constructor that zeroes an aggregate is one */
    IR_MEMORY    /* the contents of `ref`: a load, a store or an aggregate passed by value */
} ir_operand_kind;

typedef struct {
    ir_operand_kind kind;
    ir_type type;
    int64_t number;
    union {
        ir_value *value;
        ir_object *object;
        ir_function *function;
        ir_ref *ref;
        void *origin; /* IR_CONSTANT */
    };
} ir_operand;

typedef enum { IR_LOCAL, IR_STATIC, IR_EXPORTED, IR_IMPORTED } ir_storage;

/* A variable that lives in memory, a string literal, or an aggregate parameter or result. */
struct ir_object {
    uint32_t id; /* index in the unit's objects */
    const char *name;
    const char *symbol; /* the linker's name; NULL for locals and literals */
    ir_location location;
    ir_storage storage;
    int64_t size;
    ir_function *function; /* the owner of a local */
    int32_t parameter;     /* its position if it is a parameter, or -1 */
    bool is_result;
    bool is_constant; /* never written: a literal, or declared const */
    bool is_thread_local;
    bool address_taken;
    bool may_be_aliased;               /* has or is an alias, is weak, or is a common block */
    const char *text;                  /* a narrow string literal's or constant array's characters */
    VEC(ir_operand) initial_addresses; /* every address in its initialiser */
    void *origin;
};

/* Adds (index - first) * scale * scale_by bytes to an address. */
typedef struct {
    ir_operand index;
    ir_operand scale_by; /* IR_NONE unless the element's size varies */
    int64_t scale;
    int64_t first;
    int64_t length;   /* elements that the index must stay within; 0 if unknown or a trailing member */
    int64_t declared; /* elements that its type has, even if it is a trailing member; 0 if unknown */
} ir_index;

/* The `size` bytes at base + offset + indices. A bit-field stands for its whole container. */
struct ir_ref {
    ir_operand base; /* IR_VALUE, IR_ADDRESS or IR_INT */
    int64_t offset;
    VEC(ir_index) indices;
    int64_t size;
    int64_t member_size; /* of the innermost enclosing array member that is not trailing, or 0 */
    bool is_volatile;
    bool is_packed;  /* it may lie at any address */
    bool is_partial; /* a bit-field: a store keeps, and a load drops, some of these bytes' bits */
    void *origin;
};

typedef enum {
    IR_COPY,       /* dest = args[0]; either or both may be IR_MEMORY */
    IR_ADDRESS_OF, /* dest = &args[0], which is IR_MEMORY and is not accessed */
    IR_CONVERT,
    IR_ADD, /* with a pointer result, args[0] is the pointer */
    IR_SUB,
    IR_MUL,
    IR_DIV, /* truncating or exact for integers */
    IR_MOD,
    IR_NEGATE,
    IR_ABS,
    IR_MIN,
    IR_MAX,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_NOT,
    IR_SHL,
    IR_SHR,
    IR_COMPARE, /* dest = args[0] `relation` args[1] */
    IR_SELECT,  /* dest = args[0] ? args[1] : args[2] */
    IR_COMPUTE, /* any other function of its arguments alone */
    IR_PHI,     /* args[i] arrives along block->predecessors.at[i] */
    IR_CALL,
    IR_CLOBBER, /* dest's contents become undefined */
    IR_OPAQUE,  /* may do anything with its arguments: asm, va_arg, OpenMP, exception plumbing */
    /* Every block ends with exactly one of these. */
    IR_JUMP,   /* stands for no GIMPLE; has no normal edge after a call that does not return */
    IR_BRANCH, /* args[0] `relation` args[1]; successors.at[0] if true, else successors.at[1] */
    IR_SWITCH,
    IR_RETURN
} ir_op;

typedef enum { IR_EQ, IR_NE, IR_LT, IR_LE, IR_GT, IR_GE, IR_UNORDERED } ir_relation;

struct ir_stmt {
    uint32_t id; /* index in its function's stmts, which follow the order of blocks */
    ir_op op;
    ir_relation relation;
    ir_operand dest;
    VEC(ir_operand) args;
    ir_operand callee; /* IR_FUNCTION, or IR_VALUE when indirect */
    ir_operand chain;  /* a nested function's static chain */
    bool may_throw;
    bool lends_dest;    /* IR_CALL: the callee builds its result in dest itself, and so has its address */
    bool ends_lifetime; /* IR_CLOBBER: the object leaves scope */
    ir_block *block;
    ir_location location;
    ir_timing measured; /* IR_CALL */
    void *origin;
};

typedef enum { IR_NORMAL_EDGE, IR_EXCEPTION_EDGE, IR_ABNORMAL_EDGE } ir_edge_kind;

/* An exception edge leaves from the statement before its block's IR_JUMP. */
struct ir_edge {
    ir_block *from, *to;
    ir_edge_kind kind;
    float probability;
    void *origin;
};

struct ir_block {
    uint32_t id;    /* index in its function's blocks, which are in reverse postorder */
    ir_stmts stmts; /* PHIs first */
    ir_edges predecessors, successors;
    ir_function *function;
    ir_loop *loop;                        /* the innermost, or NULL */
    ir_block *dominator;                  /* the immediate one; NULL for the entry */
    uint32_t dominator_in, dominator_out; /* its interval in a walk of the dominator tree */
    int64_t count;                        /* executions in the .gcda profile, or -1 */
    void *origin;
};

struct ir_loop {
    uint32_t id; /* index in its function's loops, where outer ones come first */
    ir_block *header;
    ir_edge *entry, *latch; /* the header's only two predecessors; both NULL if it has more */
    ir_edges exits;
    ir_blocks blocks; /* inner loops' too, in reverse postorder */
    ir_loop *outer;
    ir_loops inner;
    ir_location location;
    ir_timing measured;
    ir_mined mined;
    bool is_independent;        /* a rule says that its iterations do not meet in memory */
    ir_values private_pointers; /* a rule says that each iteration may have its own copy of their memory */
};

typedef enum {
    IR_PARALLELISE = 1 << 0,
    IR_NO_PARALLELISE = 1 << 1,
    IR_INDEPENDENT = 1 << 2,
    IR_NO_RETURN = 1 << 3,
    IR_NO_THROW = 1 << 4,
    IR_RETURNS_TWICE = 1 << 5,
    IR_VARIADIC = 1 << 6,
    IR_VISIBLE = 1 << 7, /* code outside this unit may call it by name */
    IR_ADDRESS_TAKEN = 1 << 8,
    IR_BUILTIN = 1 << 9,       /* GCC knows it as the standard function of its name, or as its own */
    IR_FROM_SYSTEM = 1 << 10,  /* declared in a system header, or by the compiler */
    IR_IRREGULAR = 1 << 11,    /* has abnormal edges or an irreducible cycle */
    IR_UNCOPYABLE = 1 << 12,   /* a clone of it would not behave as it does */
    IR_FUSES = 1 << 13,        /* GCC may fuse its multiplies with its adds */
    IR_REASSOCIATES = 1 << 14, /* -fassociative-math */
    IR_COMDAT = 1 << 15,
    IR_BORROWED = 1 << 16, /* a copy of another unit's function, for tasks to clone; it holds no sites */
    IR_OPERATION = 1 << 17 /* a rule gives it an `operation` */
} ir_trait;

/* What a rule says that a function does to an abstract relation, whose key is its arguments. */
typedef struct {
    const char *relation; /* NULL if nothing was declared */
    enum { IR_LOOKS_UP, IR_SETS_CONSTANT, IR_SETS_ARGUMENT /* its last, which is no part of the key */ } kind;
    int64_t constant;
} ir_operation;

/* A function has blocks only if this body, or one that must behave like it, is the one that runs. */
struct ir_function {
    uint32_t id;        /* index in the unit's functions */
    const char *name;   /* as the user knows it */
    const char *module; /* its Fortran module, or its C++ namespaces joined by "::"; else NULL */
    const char *symbol; /* the linker's name; for a builtin, without "__builtin_" */
    ir_location location;
    uint32_t traits;  /* ir_trait */
    bool replaceable; /* weak or interposable: sites in it are fine, but a call may reach another body */
    ir_operation operation;
    ir_unit *unit;
    ir_type result;
    VEC(ir_operand) parameters; /* IR_VALUE, or IR_ADDRESS of the object that holds it */
    ir_value *chain;            /* the static chain that it receives */
    ir_value *result_slot;      /* points to its result, if that is returned by invisible reference */
    ir_blocks blocks;
    ir_stmts stmts;
    ir_values values;
    ir_objects locals;
    ir_loops loops;
    void *origin;
};

struct ir_unit {
    arena *memory;
    const char *file;
    ir_functions functions;
    ir_objects objects;
    bool is_timed; /* a profile of its durations was read */
    /* How the user would write this access, such as "img->rgb[i]". NULL without a compiler. */
    const char *(*spell)(const ir_unit *unit, const ir_ref *ref);
};

#endif
