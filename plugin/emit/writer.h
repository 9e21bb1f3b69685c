/* The state of writing one site, and the small phrases that all its functions use. */
#ifndef LIBPAR_EMIT_WRITER_H
#define LIBPAR_EMIT_WRITER_H

#include "emit/runtime.h"
#include "plan/plan.h"

typedef struct {
    ir_operand operand;
    uint32_t offset;
} site_input;

typedef struct clone_set clone_set;

typedef struct {
    draft *code;
    runtime_link *link;
    const plan *site;
    VEC(site_input) inputs; /* of the head and the body, after those of the footprint */
    uint32_t input_size;
    VEC(ir_operand) library;
    clone_set *clones;
    ir_operand head, body;
    ir_object *description;
    ir_value *run; /* in the user's function */
} site_writer;

typedef struct {
    ir_value *low, *size, *displacement;
} window_variables;

/* Writes one function, a statement at a time. */
typedef struct {
    site_writer *owner;
    draft_function *function;
    draft_block *block; /* where the next statement goes */
    frame *context;
    ir_operand task; /* IR_NONE in a clone that needs none */
    bool is_head;
    window_variables windows[PAR_MAX_REGIONS];
    window_variables bounds[PAR_MAX_BOUNDS]; /* they have no displacement */
    draft_block *bail;
} writer;

#define NO_OPERAND ((ir_operand){.kind = IR_NONE})
#define NO_TYPE ((ir_type){.kind = IR_VOID})
#define OPERANDS(...) (ir_operand[]){__VA_ARGS__}, sizeof((ir_operand[]){__VA_ARGS__}) / sizeof(ir_operand)
#define CALL_RUNTIME(out, name, result, ...)                                                                 \
    write_runtime_call(out, RUNTIME_ENTRY(name), result, OPERANDS(__VA_ARGS__))
#define TASK_FIELD(name) ((int64_t)offsetof(par_task, name))

ir_type word_type(void);
ir_operand word(int64_t number);
ir_operand null_pointer(void);
/* Bytes that a value takes among inputs and results. */
uint32_t slot_size(int64_t bytes);

writer writer_new(site_writer *owner, draft_function *function, frame *context);
draft_block *write_label(writer *out);
/* Ends the current block with a jump to a label, and goes on there. */
void write_at(writer *out, draft_block *label);
/* Goes to `target` if the relation holds, and otherwise goes on. */
void write_if(writer *out, ir_operand a, ir_relation relation, ir_operand b, draft_odds odds,
              draft_block *target);
/* Likewise if `size` bytes at an address lie within the `room` bytes at `low`, and are more than none. */
void write_if_inside(writer *out, ir_operand address, ir_operand size, ir_operand low, ir_operand room,
                     draft_block *target);
/* The most bytes of a library call's access, which must be fixed or have a size among its arguments. */
ir_operand write_extent(writer *out, const library_access *touch, const ir_operand *arguments);
/* Loads a word of the task into a variable, which it makes if that is NULL. */
void write_field_load(writer *out, ir_value **variable, int64_t offset);
ir_value *write_variable(writer *out, ir_operand initial);
/* Unsigned arithmetic on words. */
ir_operand write_word(writer *out, ir_op op, ir_operand a, ir_operand b);
/* Arithmetic in the type of `a` that wraps. */
ir_operand write_wrapping(writer *out, ir_op op, ir_operand a, ir_operand b);
ir_operand write_displaced(writer *out, ir_operand pointer, ir_operand bytes);
ir_operand write_runtime_call(writer *out, size_t entry, ir_type result, const ir_operand *arguments,
                              size_t count);
/* Takes one off a counter in memory, and goes to `skipped` unless that leaves it negative. */
void write_countdown(writer *out, ir_operand address, int64_t offset, draft_block *skipped);
draft_block *write_bail_label(writer *out);
/* Gives the PHIs at the end of an edge their arguments, all at once. `wanted` may be NULL for all. */
void write_phi_moves(writer *out, const ir_edge *edge, bool (*wanted)(const writer *, const ir_stmt *));
/* Ends the current block as `terminator` ends its own. `targets` parallel its successors; NULL ones are
   never taken. */
void write_terminator(writer *out, const ir_stmt *terminator, draft_block **targets);

#endif
