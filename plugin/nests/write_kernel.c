/* A statement's innermost loops. The outer ones step by blocks, whose iterations are jammed into one
   innermost loop as far as all of them run. The ragged ends, and blocks that are not full, run one iteration
   at a time:

       for (a0, b0 by blocks) {
           for (a, b in the block) for (v before the common range) S(a, b, v);
           for (v in the common range) { S(a0, b0, v); S(a0, b0 + 1, v); ... }
           for (a, b in the block) for (v after it) S(a, b, v);
       }

   GCC cannot know what the guard has shown, so elements are kept in variables here. */
#include "nests/writing.h"

#include "ir/query.h"

#include <stdlib.h>

/* An element, or the pointer to a row, that is held in a variable. */
typedef struct {
    reference at;
    bool is_row;
    ir_value *value;
    bool is_invariant, is_changed;
} holding;

typedef struct {
    nest_writer *to;
    const step *kernel;
    variables inner;     /* the innermost coordinate, if there is one */
    draft_block *before; /* the loop */
    VEC(holding *) held;
} body_writer;

static holding *hold(body_writer *body, reference at, bool is_row, ir_type type, bool needs_value);

/* What does not move comes first, for GCC to hoist. */
static ir_operand write_address(body_writer *body, reference at, bool is_row, int64_t *constant)
{
    nest_writer *to = body->to;
    arena *memory = to->model->memory;
    ir_operand address = at.in->kind == ARRAY_CELL ? cell_address(to, at.in) : to->values[at.in->base];
    if (at.in->kind == ARRAY_ROWS && !is_row)
        address = ir_use(
            hold(body, (reference){.in = at.in, .offset = at.row}, true, ir_pointer_type(), true)->value);
    *constant = poly_constant_part(at.offset);
    polynomial fixed = poly_without(memory, at.offset, body->inner);
    polynomial parts[] = {poly_offset(memory, fixed, -*constant), poly_add(memory, at.offset, -1, fixed)};
    for (int i = 0; i < 2; i++)
        address = draft_compute(to->out.block, IR_ADD, ir_pointer_type(), address,
                                write_polynomial(to, word_type(), parts[i]));
    return address;
}

static ir_operand write_load(body_writer *body, reference at, bool is_row, ir_type type)
{
    int64_t constant;
    ir_operand address = write_address(body, at, is_row, &constant);
    return draft_load(body->to->out.block, type, address, constant);
}

static void write_store(body_writer *body, reference at, ir_operand value)
{
    int64_t constant;
    ir_operand address = write_address(body, at, false, &constant);
    draft_store(body->to->out.block, address, constant, value);
}

static holding *hold(body_writer *body, reference at, bool is_row, ir_type type, bool needs_value)
{
    writer *out = &body->to->out;
    VEC_EACH(known, body->held)
        if (known->is_row == is_row && is_same_element(known->at, at))
            return known;
    holding *made = ARENA_NEW(body->to->model->memory, holding);
    *made = (holding){at, is_row, draft_variable(out->function, type), !(variables_moving(at) & body->inner),
                      false};
    draft_block *here = out->block;
    out->block = made->is_invariant ? body->before : here;
    if (needs_value)
        draft_assign(out->block, made->value, write_load(body, at, is_row, type));
    out->block = here;
    VEC_PUSH(body->to->model->memory, body->held, made);
    return made;
}

static void write_back(body_writer *body, bool invariants)
{
    VEC_EACH(known, body->held)
        if (known->is_changed && known->is_invariant == invariants)
            write_store(body, known->at, ir_use(known->value));
}

static ir_operand write_access(body_writer *body, const operation *done, reference at, ir_operand stored)
{
    bool is_store = done->kind == OPERATION_STORE;
    if (!body->kernel->is_plain && writes(body->kernel->performs, at.in)) {
        if (is_store)
            write_store(body, at, stored);
        return is_store ? NO_OPERAND : write_load(body, at, false, done->type);
    }
    holding *element = hold(body, at, false, done->type, !is_store);
    if (is_store)
        draft_assign(body->to->out.block, element->value, stored);
    element->is_changed |= is_store;
    return ir_use(write_variable(&body->to->out, ir_use(element->value)));
}

/* A copy reads and writes the original's own values, which are variables here. */
static void bind_arguments(writer *out, const ir_stmt *original, const ir_operand *operands)
{
    VEC_EACH(argument, original->args)
        if (argument.kind == IR_VALUE)
            draft_assign(out->block, argument.value, operands[argument_index]);
}

static ir_operand write_selection(writer *out, const operation *done, const ir_operand *operands)
{
    ir_value *chosen = draft_variable(out->function, done->type);
    draft_block *arms[] = {write_label(out), write_label(out)}, *join = write_label(out);
    bind_arguments(out, done->original, operands);
    draft_copy_branch(out->block, done->original, arms);
    for (int i = 0; i < 2; i++) {
        draft_assign(arms[i], chosen, operands[2 + i]);
        draft_jump(arms[i], join);
    }
    out->block = join;
    return ir_use(chosen);
}

static ir_operand write_operation(body_writer *body, const operation *done, const ir_operand *operands,
                                  const polynomial *iterators)
{
    writer *out = &body->to->out;
    arena *memory = body->to->model->memory;
    reference at = done->at;
    switch (done->kind) {
    case OPERATION_GIVEN:
        return done->given;
    case OPERATION_COUNTER:
        return draft_compute(out->block, IR_CONVERT, done->type,
                             write_polynomial(body->to, word_type(),
                                              poly_substitute(memory, done->number, ITERATORS, iterators)),
                             NO_OPERAND);
    case OPERATION_COPY:
        bind_arguments(out, done->original, operands);
        draft_copy(out->block, done->original);
        return ir_use(write_variable(out, done->original->dest));
    case OPERATION_SELECT:
        return write_selection(out, done, operands);
    default:
        at.offset = poly_substitute(memory, at.offset, ITERATORS, iterators);
        at.row = poly_substitute(memory, at.row, ITERATORS, iterators);
        return write_access(body, done, at, done->kind == OPERATION_STORE ? operands[0] : NO_OPERAND);
    }
}

/* `copy` counts through the block, with the innermost jammed loop fastest. */
static void write_instance(body_writer *body, uint32_t copy)
{
    arena *memory = body->to->model->memory;
    const step *kernel = body->kernel;
    polynomial iterators[MAX_DEPTH];
    EACH_VARIABLE(v, ITERATORS)
        iterators[v] = kernel->iterators[v];
    for (uint32_t i = kernel->axes.count; i-- > 0; copy /= kernel->axes.at[i].jam)
        EACH_VARIABLE(v, ITERATORS)
            iterators[v] = poly_offset(memory, iterators[v],
                                       poly_coefficient(iterators[v], kernel->axes.at[i].coordinate) *
                                           (copy % kernel->axes.at[i].jam));
    operations work = kernel->performs->work;
    ir_operand *results = ARENA_ARRAY(memory, ir_operand, work.count);
    VEC_EACH(done, work) {
        ir_operand *operands = ARENA_ARRAY(memory, ir_operand, done->operands.count);
        VEC_EACH(operand, done->operands)
            operands[operand_index] = results[place_in_work(kernel->performs, operand)];
        results[done_index] = write_operation(body, done, operands, iterators);
    }
}

/* GCC would gather such elements through the stack, which is slower than leaving them alone. */
static bool has_strided_load(arena *memory, const step *kernel, variable coordinate)
{
    VEC_EACH(done, kernel->performs->work) {
        polynomial offset = poly_substitute(memory, done->at.offset, ITERATORS, kernel->iterators);
        if (done->kind == OPERATION_LOAD && llabs(poly_coefficient(offset, coordinate)) > done->at.in->size)
            return true;
    }
    return false;
}

static void write_innermost(nest_writer *to, const step *kernel, limits range, uint32_t copies)
{
    writer *out = &to->out;
    variable coordinate = VEC_LAST(kernel->axes).coordinate;
    draft_block *after = write_label(out), *start = write_label(out), *again = write_label(out);
    write_if(out, range.first, IR_GT, range.last, DRAFT_UNLIKELY, after);
    body_writer body = {.to = to, .kernel = kernel, .inner = ONLY(coordinate), .before = out->block};
    out->block = start;
    ir_value *counter = write_variable(out, range.first);
    to->values[coordinate] = ir_use(counter);
    write_at(out, again);
    for (uint32_t copy = 0; copy < copies; copy++)
        write_instance(&body, copy);
    write_back(&body, false);
    draft_assign(out->block, counter, write_bound(to, IR_ADD, ir_use(counter), bound(1)));
    if (kernel->is_vector)
        draft_vectorise(out->block);
    else if (has_strided_load(to->model->memory, kernel, coordinate))
        draft_keep_scalar(out->block);
    write_if(out, ir_use(counter), IR_LE, range.last, DRAFT_LIKELY, again);
    write_back(&body, true);
    draft_jump(body.before, start);
    write_at(out, after);
}

static limits overlap(nest_writer *to, limits a, limits b)
{
    return (limits){write_bound(to, IR_MAX, a.first, b.first), write_bound(to, IR_MIN, a.last, b.last)};
}

/* The loops from `level` inwards, unjammed, within `windows` if there are any. */
static void write_singly(nest_writer *to, const step *kernel, uint32_t level, const limits *windows)
{
    axis along = kernel->axes.at[level];
    limits range = windows ? overlap(to, windows[level], write_axis(to, along)) : write_axis(to, along);
    ir_operand outside = to->values[along.coordinate];
    if (level + 1 == kernel->axes.count) {
        write_innermost(to, kernel, range, 1);
        return;
    }
    open_loop loop = write_loop_start(to, range);
    to->values[along.coordinate] = ir_use(loop.counter);
    write_singly(to, kernel, level + 1, windows);
    write_loop_end(to, loop, 1);
    to->values[along.coordinate] = outside;
}

/* A level's range as it is for every iteration of the first `blocks` levels' block, or else for any. */
static polyhedron over_block(const nest_writer *to, const step *kernel, uint32_t level, uint32_t blocks,
                             bool for_every)
{
    polyhedron moved = {0};
    VEC_EACH(constraint, kernel->axes.at[level].ranges.at[0]) {
        int64_t shift = 0;
        for (uint32_t i = 0; i < blocks; i++) {
            int64_t change =
                poly_coefficient(constraint, kernel->axes.at[i].coordinate) * (kernel->axes.at[i].jam - 1);
            shift += for_every ? MIN(change, 0) : MAX(change, 0);
        }
        VEC_PUSH(to->model->memory, moved, poly_offset(to->model->memory, constraint, shift));
    }
    return moved;
}

/* The ragged ends share one copy of the unjammed loops. */
static void write_block(nest_writer *to, const step *kernel, limits *windows, uint32_t copies)
{
    writer *out = &to->out;
    uint32_t last = kernel->axes.count - 1;
    variable coordinate = kernel->axes.at[last].coordinate;
    limits any = write_limits(to, over_block(to, kernel, last, last, false), coordinate);
    limits common = write_limits(to, over_block(to, kernel, last, last, true), coordinate);
    ir_value *first = write_variable(out, any.first), *end = write_variable(out, any.last),
             *is_due = write_variable(out, bound(0));
    draft_block *ragged = write_label(out), *jammed = write_label(out), *done = write_label(out);
    for (uint32_t level = 0; level < last; level++)
        write_test(to, over_block(to, kernel, level, level + 1, true), ragged);
    write_if(out, common.first, IR_GT, common.last, DRAFT_UNLIKELY, ragged);
    draft_assign(out->block, end, write_bound(to, IR_SUB, common.first, bound(1)));
    draft_assign(out->block, is_due, bound(1));
    write_at(out, ragged);
    write_if(out, ir_use(first), IR_GT, ir_use(end), DRAFT_EVEN, jammed);
    windows[last] = (limits){ir_use(first), ir_use(end)};
    write_singly(to, kernel, 0, windows);
    write_at(out, jammed);
    write_if(out, ir_use(is_due), IR_EQ, bound(0), DRAFT_EVEN, done);
    write_innermost(to, kernel, common, copies);
    draft_assign(out->block, first, write_bound(to, IR_ADD, common.last, bound(1)));
    draft_assign(out->block, end, any.last);
    draft_assign(out->block, is_due, bound(0));
    write_if(out, ir_use(first), IR_LE, ir_use(end), DRAFT_UNLIKELY, ragged);
    write_at(out, done);
}

static void write_blocks(nest_writer *to, const step *kernel, uint32_t level, limits *windows,
                         uint32_t copies)
{
    if (level + 1 == kernel->axes.count) {
        write_block(to, kernel, windows, copies);
        return;
    }
    axis along = kernel->axes.at[level];
    open_loop loop =
        write_loop_start(to, write_limits(to, over_block(to, kernel, level, level, false), along.coordinate));
    to->values[along.coordinate] = ir_use(loop.counter);
    windows[level] =
        (limits){ir_use(loop.counter), write_bound(to, IR_ADD, ir_use(loop.counter), bound(along.jam - 1))};
    write_blocks(to, kernel, level + 1, windows, copies);
    write_loop_end(to, loop, along.jam);
}

void write_kernel(nest_writer *to, const step *kernel)
{
    uint32_t copies = 1;
    VEC_EACH(along, kernel->axes)
        copies *= along.jam;
    if (copies > 1) {
        write_blocks(to, kernel, 0, (limits[KERNEL_LOOPS]){0}, copies);
    } else if (kernel->axes.count) {
        write_singly(to, kernel, 0, NULL);
    } else {
        body_writer body = {.to = to, .kernel = kernel, .before = to->out.block};
        draft_block *start = to->out.block = write_label(&to->out);
        write_instance(&body, 0);
        draft_jump(body.before, start);
    }
}
