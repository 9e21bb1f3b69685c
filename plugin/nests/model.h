/* An affine loop nest: its statements, the integer points at which they run, and what they touch there. */
#ifndef LIBPAR_NESTS_MODEL_H
#define LIBPAR_NESTS_MODEL_H

#include "graph/effects.h"
#include "graph/terms.h"
#include "nests/polyhedra.h"

typedef struct nest nest;
typedef struct step step;
typedef struct operation operation;

/* A number that is fixed while the nest runs, or the pointer to a row. */
typedef struct {
    const term *value;  /* NULL for a row that moves with the iterators */
    polynomial address; /* if it was loaded */
    bool is_pointer;
} atom;

typedef enum {
    ARRAY_FLAT, /* at the atom `base` */
    ARRAY_ROWS, /* wherever the pointers in the table at `base` lead */
    ARRAY_CELL  /* a scalar that passes between statements, or a scratch row */
} array_kind;

/* Different arrays share no byte that is written, and different subscripts mean different elements: the
   guard sees to both. */
typedef struct {
    array_kind kind;
    variable base;
    int64_t size; /* of an element */
    bool is_written;
    polynomial origin;              /* the offset at which all subscripts are 0 */
    uint32_t declared;              /* the first this many strides are not guesses */
    VEC(monomial) strides;          /* one for each subscript, in bytes */
    int64_t row_origin, row_stride; /* likewise within the table */
    uint8_t depth;                  /* a cell carries nothing along this many outer loops */
    int64_t length;                 /* elements of a cell */
    int64_t copies;                 /* of a cell that is private to a tile, or 0 */
} array;

typedef struct {
    array *in;
    polynomial offset;
    polynomial row;         /* where in the table its row's pointer is */
    polynomials subscripts; /* by stride; then that of the row, if it has one */
} reference;

typedef enum {
    OPERATION_GIVEN,   /* `given`: a constant, or a value from before the nest */
    OPERATION_COUNTER, /* `number` */
    OPERATION_LOAD,
    OPERATION_STORE,
    OPERATION_COPY,  /* of `original`, with an operand for each of its arguments */
    OPERATION_SELECT /* the branch `original` compares two operands, and picks the third or else the fourth */
} operation_kind;

typedef VEC(operation *) operations;

struct operation {
    operation_kind kind;
    ir_type type;
    operations operands;
    const ir_stmt *original;
    ir_operand given;
    polynomial number;
    reference at;
    int32_t position;  /* in the original order */
    bool is_free;      /* it gives the same wherever it is done, so each statement may do it for itself */
    operation *leader; /* towards the one that stands for its statement */
};

typedef struct {
    const ir_loop *loop; /* the innermost */
    uint8_t depth;
    polyhedron domain;
    operations work; /* in order */
    int32_t position;
} statement;

/* A value that must lie in the range of a type whenever a block runs, or at all if that is NULL. */
typedef struct {
    polynomial value;
    ir_type type;
    const ir_block *block;
} requirement;

/* What an integer or a pointer is, modulo the width of its type unless `is_exact`. */
typedef struct {
    enum { FORM_UNSEEN, FORM_NONE, FORM_KNOWN } state;
    bool is_exact;
    polynomial value;
} form;

struct nest {
    arena *memory;
    const unit_graph *graph;
    const ir_loop *loop;
    solver *sets;
    term_pool *pool;
    bool is_forced;

    form *forms;        /* by value id */
    polyhedra *domains; /* by block id */
    atom atoms[VARIABLE_COUNT];
    variable atom_end;
    VEC(requirement) requirements;
    polyhedron outer_range; /* of the outermost iterator */

    VEC(array *) arrays;
    array **cells; /* by value id */
    VEC(statement *) statements;

    step *schedule;
    const term *guarded_rows; /* the iterations of the footprint */
    VEC(uint16_t) atom_terms; /* for the runtime to evaluate and hand over */
};

static inline bool is_access(const operation *done)
{
    return done->kind == OPERATION_LOAD || done->kind == OPERATION_STORE;
}

static inline bool is_same_element(reference a, reference b)
{
    return a.in == b.in && poly_equal(a.offset, b.offset) && poly_equal(a.row, b.row);
}

static inline variables variables_moving(reference at)
{
    return poly_variables(at.offset) | poly_variables(at.row);
}

/* values.c */

/* The loops of the nest around a block. */
uint8_t depth_of(const nest *model, const ir_loop *loop);
uint8_t common_depth(const nest *model, const ir_loop *a, const ir_loop *b);
bool is_inside(const nest *model, const ir_stmt *stmt);
/* The one operand that all of a PHI's arguments are, or else the operand itself. */
ir_operand through_phis(const nest *model, ir_operand operand);
/* The number itself, if need be under a new requirement. */
bool exact_form(nest *model, ir_operand operand, const ir_block *user, polynomial *value);
bool address_form(nest *model, const ir_ref *ref, const ir_block *user, polynomial *address);
/* Gives each product of atoms an atom of its own. False unless the result may bound a loop. */
bool make_affine(nest *model, polynomial *value);
/* Gives the loop's counters their forms, and returns the first value of its iterator. */
polynomial find_counters(nest *model, const ir_loop *loop);
/* The atoms that are rows, whose values move with the iterators. */
variables moving_atoms(const nest *model);
/* For a polynomial of atoms alone. */
const term *term_of(const nest *model, polynomial value);

/* flow.c */

/* Straight-line code that runs at the same points. */
typedef struct {
    const ir_loop *loop;
    const ir_block *block; /* one of them */
    polyhedra domain;
    int32_t end;
    operation **known; /* by value id */
    operations roots;
} stretch_of_code;

typedef struct {
    stretch_of_code **of_block;     /* by block id */
    stretch_of_code *(*of_edge)[2]; /* by the id of its source, then its place among the successors */
    const ir_stmt **selectors;      /* by block id: the branch on data that its PHIs depend on, or NULL */
    int32_t *positions;             /* by statement id */
    VEC(stretch_of_code *) all;
} nest_flow;

/* Finds each block's domain. False unless the loops and branches are affine. */
bool follow_flow(nest *model, nest_flow *flow);

/* statements.c */
bool find_statements(nest *model, const nest_flow *flow);
uint32_t place_in_work(const statement *each, const operation *done);
bool touches(const statement *each, const array *in);
bool writes(const statement *each, const array *in);

/* arrays.c */

/* Names the array that an address lies in. All of the nest's addresses must have had their forms found. */
bool find_reference(nest *model, polynomial address, int64_t size, reference *found);
/* Prefers a stride that the source declares. */
void declare_stride(nest *model, array *in, int64_t bytes);
bool find_subscripts(nest *model);
uint32_t place_of_array(const nest *model, const array *in);

/* reshape.c */

/* Keeps a scalar in the element that it is bound for, where nothing else looks at that meanwhile. */
void borrow_elements(nest *model);
/* Splits statements around the iteration that writes what the others read. Says whether it did. */
bool split_statements(nest *model);

/* scratch_rows.c */
void privatise_scratch_row(nest *model);

/* dependences.c */

typedef struct {
    const statement *from, *to;
    const array *through;
    polyhedron pairs;
} dependence;

typedef VEC(dependence) dependence_list;

/* A function of iterators, for the later instance of a pair. */
polynomial for_later(arena *memory, polynomial value);
/* The pairs of instances in which two accesses touch one element, in either order. */
polyhedron meetings(const nest *model, const statement *a, const operation *first, const statement *b,
                    const operation *second);
dependence_list find_dependences(nest *model);

#endif
